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

Lanes = NDArray[Any]  # of floats, or of truths after a comparison
Set = tuple[int, int]


def lanes(numbers: Any, first: int) -> Lanes:
    """Eight numbers of an array, which must have that many from `first` on."""
    return np.asarray(numbers[first : first + LANES], np.float32)


def wide(numbers: Any, first: int) -> Lanes:
    """The same in 64 bits, which gives what plain arithmetic does, to the last bit."""
    return np.asarray(numbers[first : first + LANES], np.float64)


def root(squares: Lanes) -> Lanes:
    return np.sqrt(squares)


def least(first: Lanes, second: Lanes | float) -> Lanes:
    return np.minimum(first, second)


def most(first: Lanes, second: Lanes | float) -> Lanes:
    return np.maximum(first, second)


def smallest(numbers: Lanes) -> float:
    return float(numbers.min())


def as_bits(truths: Lanes) -> int:
    return int(np.packbits(truths, bitorder="little")[0])


def equal(numbers: Any, first: int, value: int) -> int:
    """A bit for each of HALF_SET one-byte numbers, from `first` on, that has a value."""
    truths = numbers[first : first + HALF_SET] == value
    return int.from_bytes(np.packbits(truths, bitorder="little").tobytes(), "little")


def members(bits: Set) -> Iterator[int]:
    """From the lowest up."""
    whole = int(bits[0]) | int(bits[1]) << HALF_SET
    return (member for member in range(whole.bit_length()) if whole >> member & 1)


def lowest_bit(bits: int) -> int:
    return int(bits & -bits).bit_length() - 1


def count_bits(bits: int) -> int:
    return int(bits).bit_count()


class _LanesType(types.Type):
    def __init__(self, number: Any, lane: Any) -> None:
        self.number, self.vector = number, ir.VectorType(lane, LANES)
        super().__init__(f"{number}_lanes")


class _MembersType(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("members", types.int64)


_floats, _doubles = _LanesType(types.float32, ir.FloatType()), _LanesType(types.float64, ir.DoubleType())
_truths, _NUMBERS = _LanesType(types.boolean, ir.IntType(1)), (_floats, _doubles)


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, kind.vector)


@register_model(_MembersType)
class _MembersModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _MembersType) -> None:
        super().__init__(manager, kind, ir.IntType(128).as_pointer())


def _spread(context: Any, builder: Any, into: _LanesType, kind: Any, value: Any) -> Any:
    """A plain number stands for itself in every lane."""
    if kind == into:
        return value
    return _repeat(builder, into.vector, context.cast(builder, value, kind, into.number))


def _repeat(builder: Any, vector: Any, number: Any) -> Any:
    word = ir.IntType(32)
    first = builder.insert_element(vector(None), number, word(0))
    return builder.shuffle_vector(first, first, ir.VectorType(word, vector.count)(None))


def _define(function: Any, takes: tuple[_LanesType, ...], build: Any, gives: Any = None) -> None:
    """Give a function of two arguments its meaning when either is lanes."""

    def typer(first: Any, second: Any) -> Any:
        kinds = {kind for kind in (first, second) if not isinstance(kind, types.Number)}
        return gives or kinds.pop() if len(kinds) == 1 and kinds.issubset(takes) else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        into = next(kind for kind in signature.args if kind in takes)
        pairs = zip(signature.args, args, strict=True)
        return build(builder, *(_spread(context, builder, into, *pair) for pair in pairs))

    type_callable(function)(lambda _context: typer)
    for kinds in ((_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType)):
        lower_builtin(function, *kinds)(lower)


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, first, second: builder.fcmp_ordered(sign, first, second)


def _choice(sign: str) -> Callable[..., Any]:
    return lambda builder, first, second: builder.select(
        builder.fcmp_ordered(sign, first, second), first, second
    )


_define(operator.add, _NUMBERS, ir.IRBuilder.fadd)
_define(operator.sub, _NUMBERS, ir.IRBuilder.fsub)
_define(operator.mul, _NUMBERS, ir.IRBuilder.fmul)
_define(operator.lt, _NUMBERS, _comparison("<"), _truths)
_define(operator.le, _NUMBERS, _comparison("<="), _truths)
_define(operator.gt, _NUMBERS, _comparison(">"), _truths)
_define(operator.ge, _NUMBERS, _comparison(">="), _truths)
_define(operator.ne, _NUMBERS, _comparison("!="), _truths)
_define(operator.and_, (_truths,), ir.IRBuilder.and_)
_define(operator.or_, (_truths,), ir.IRBuilder.or_)
_define(least, _NUMBERS, _choice("<"))
_define(most, _NUMBERS, _choice(">"))


def _loader(into: _LanesType) -> Any:
    @intrinsic
    def load(_typing: Any, numbers: Any, first: Any) -> Any:
        def lower(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            start = builder.gep(context.make_array(numbers)(context, builder, args[0]).data, [args[1]])
            vector = ir.VectorType(context.get_data_type(numbers.dtype), LANES)
            loaded = builder.load(builder.bitcast(start, vector.as_pointer()), align=1)
            convert = builder.fpext if isinstance(numbers.dtype, types.Float) else builder.sitofp
            return loaded if numbers.dtype == into.number else convert(loaded, into.vector)

        return into(numbers, types.intp), lower

    return load


@intrinsic
def _root(_typing: Any, squares: Any) -> Any:
    def lower(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        shape = ir.FunctionType(squares.vector, [squares.vector])
        name = f"llvm.sqrt.v{LANES}f{squares.number.bitwidth}"
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)

    return squares(squares), lower


@intrinsic
def _smallest(_typing: Any, numbers: Any) -> Any:
    def lower(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        word, (vector,) = ir.IntType(32), args
        for step in (4, 2, 1):
            swapped = ir.VectorType(word, LANES)([lane ^ step for lane in range(LANES)])
            vector = _choice("<")(builder, vector, builder.shuffle_vector(vector, vector, swapped))
        return builder.extract_element(vector, word(0))

    return numbers.number(numbers), lower


@intrinsic
def _count_bits(_typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _context, builder, _signature, args: builder.ctpop(args[0])


@intrinsic
def _as_bits(_typing: Any, truths: Any) -> Any:
    def lower(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(LANES)), ir.IntType(64))

    return types.int64(truths), lower


@intrinsic
def _equal(_typing: Any, numbers: Any, first: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        start, word = context.make_array(numbers)(context, builder, args[0]).data, ir.IntType(64)
        vector, bits = ir.VectorType(ir.IntType(8), 32), word(0)
        wanted = _repeat(builder, vector, builder.trunc(args[2], vector.element))
        for offset in (0, HALF_SET - vector.count):  # two loads that overlap, so as not to read past the end
            place = builder.gep(start, [builder.add(args[1], word(offset))])
            loaded = builder.load(builder.bitcast(place, vector.as_pointer()), align=1)
            part = builder.bitcast(builder.icmp_signed("==", loaded, wanted), ir.IntType(vector.count))
            bits = builder.or_(bits, builder.shl(builder.zext(part, word), word(offset)))
        return bits

    return types.int64(numbers, types.int64, types.int64), lower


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
    lanes, wide, root, smallest, as_bits = _loader(_floats), _loader(_doubles), _root, _smallest, _as_bits
    equal, members, lowest_bit, count_bits = _equal, _members, trailing_zeros, _count_bits
