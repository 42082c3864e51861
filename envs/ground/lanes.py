"""Eight numbers at a time, and sets held as bits.

Most of geometry's time goes on branches that the processor guesses wrong. A kernel that tests eight edges or
bodies at once has none. `Lanes` behave as NumPy arrays do, which is what they are when nothing is compiled.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

LANES = 8
HALF_SET = 7 * LANES  # members in each word of a `Set`

Lanes = NDArray[Any]  # of 32-bit floats, or of truths after a comparison
Set = tuple[int, int]


def lanes(numbers: Any, first: int) -> Lanes:
    """Eight numbers of an array, which must have that many from `first` on."""
    return np.asarray(numbers[first : first + LANES], np.float32)


def least(first: Lanes, second: Lanes | float) -> Lanes:
    return np.minimum(first, second)


def most(first: Lanes, second: Lanes | float) -> Lanes:
    return np.maximum(first, second)


def as_bits(truths: Lanes) -> int:
    return int(np.packbits(truths, bitorder="little")[0])


def members(bits: Set) -> Iterator[int]:
    """From the lowest up."""
    whole = int(bits[0]) | int(bits[1]) << HALF_SET
    return (member for member in range(whole.bit_length()) if whole >> member & 1)


def lowest_bit(bits: int) -> int:
    return int(bits & -bits).bit_length() - 1


_FLOATS, _TRUTHS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(1), LANES)


class _LanesType(types.Type):
    def __init__(self, truths: bool) -> None:
        self.truths = truths
        super().__init__("truth_lanes" if truths else "float_lanes")


class _MembersType(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("members", types.int64)


_floats, _truths = _LanesType(truths=False), _LanesType(truths=True)


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, _TRUTHS if kind.truths else _FLOATS)


@register_model(_MembersType)
class _MembersModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _MembersType) -> None:
        super().__init__(manager, kind, ir.IntType(128).as_pointer())


def _spread(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """A plain number stands for itself in every lane."""
    if isinstance(kind, _LanesType):
        return value
    number, word = context.cast(builder, value, kind, types.float32), ir.IntType(32)
    first = builder.insert_element(_FLOATS(None), number, word(0))
    return builder.shuffle_vector(first, first, ir.VectorType(word, LANES)(None))


def _define(function: Any, takes: _LanesType, gives: _LanesType, build: Callable[..., Any]) -> None:
    """Give a function of two arguments its meaning when either is lanes."""

    def typer(first: Any, second: Any) -> Any:
        fitting = all(kind == takes or isinstance(kind, types.Number) for kind in (first, second))
        return gives if fitting and takes in (first, second) else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return build(
            builder, *(_spread(context, builder, *arg) for arg in zip(signature.args, args, strict=True))
        )

    type_callable(function)(lambda _context: typer)
    for kinds in ((_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType)):
        lower_builtin(function, *kinds)(lower)


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, first, second: builder.fcmp_ordered(sign, first, second)


def _choice(sign: str) -> Callable[..., Any]:
    return lambda builder, first, second: builder.select(
        builder.fcmp_ordered(sign, first, second), first, second
    )


_define(operator.add, _floats, _floats, ir.IRBuilder.fadd)
_define(operator.sub, _floats, _floats, ir.IRBuilder.fsub)
_define(operator.mul, _floats, _floats, ir.IRBuilder.fmul)
_define(operator.lt, _floats, _truths, _comparison("<"))
_define(operator.gt, _floats, _truths, _comparison(">"))
_define(operator.ne, _floats, _truths, _comparison("!="))
_define(operator.and_, _truths, _truths, ir.IRBuilder.and_)
_define(operator.or_, _truths, _truths, ir.IRBuilder.or_)
_define(least, _floats, _floats, _choice("<"))
_define(most, _floats, _floats, _choice(">"))


@intrinsic
def _lanes(_typing: Any, numbers: Any, first: Any) -> Any:
    def lower(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        start = builder.gep(context.make_array(numbers)(context, builder, args[0]).data, [args[1]])
        vector = ir.VectorType(context.get_data_type(numbers.dtype), LANES)
        loaded = builder.load(builder.bitcast(start, vector.as_pointer()), align=1)
        return loaded if numbers.dtype == types.float32 else builder.sitofp(loaded, _FLOATS)

    return _floats(numbers, types.intp), lower


@intrinsic
def _as_bits(_typing: Any, truths: Any) -> Any:
    def lower(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(LANES)), ir.IntType(64))

    return types.int64(truths), lower


@intrinsic
def _members(_typing: Any, bits: Any) -> Any:
    def lower(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        low, high = (builder.zext(word, wide) for word in cgutils.unpack_tuple(builder, args[0]))
        return cgutils.alloca_once_value(builder, builder.or_(low, builder.shl(high, wide(HALF_SET))))

    return _MembersType()(bits), lower


@lower_builtin("iternext", _MembersType)
@iternext_impl(RefType.UNTRACKED)
def _next_member(_context: Any, builder: Any, _signature: Any, args: Any, result: Any) -> None:
    bits = builder.load(args[0])
    result.set_valid(builder.icmp_unsigned("!=", bits, bits.type(0)))
    result.yield_(builder.trunc(builder.cttz(bits, cgutils.false_bit), ir.IntType(64)))
    builder.store(builder.and_(bits, builder.sub(bits, bits.type(1))), args[0])


if not config.DISABLE_JIT:
    lanes, as_bits, members, lowest_bit = _lanes, _as_bits, _members, trailing_zeros
