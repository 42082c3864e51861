"""Vectors of WIDTH numbers, which a kernel computes with as it does with one, in the processor's own vectors.

A kernel whose arguments are `Numbers` serves for one number or for a vector. Arithmetic, comparisons, `&`,
`|`, `~` and `abs` go element by element, and give the same bits as they would one at a time. A choice is
written with `where`, and a branch needs `any_of`. Whole numbers in a vector have 32 bits.

In plain Python a vector is a NumPy array, so the functions here read as their own definitions.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.imputils import lower_builtin, lower_cast, lower_getattr_generic, lower_setattr_generic
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import intrinsic, models, register_model

from wargym.envs.core.fingerprint import source_digest
from wargym.envs.core.memory import on_stack
from wargym.envs.core.records import Record

WIDTH = 4

Numbers: TypeAlias = Any  # one number or flag, or a vector of them
Records: TypeAlias = Any  # one record, or WIDTH of them whose fields read and write as vectors


def elements() -> Numbers:
    """The vector 0, 1, 2 and so on."""
    return np.arange(WIDTH)


def like(model: Numbers, value: Any) -> Numbers:
    """`value`, as a vector if `model` is one."""
    return np.full(np.shape(model), value)[()]


def where(flags: Numbers, chosen: Numbers, otherwise: Numbers) -> Numbers:
    return np.asarray(np.where(flags, chosen, otherwise))[()]


def lesser(first: Numbers, second: Numbers) -> Numbers:
    return where(first < second, first, second)


def greater(first: Numbers, second: Numbers) -> Numbers:
    return where(first > second, first, second)


def any_of(flags: Numbers) -> bool:
    return bool(np.any(flags))


def whole(numbers: Numbers) -> Numbers:
    """`int`: rounded towards zero."""
    return np.asarray(numbers).astype(np.int64)[()]


def root(numbers: Numbers) -> Numbers:
    return np.sqrt(numbers)


def with_sign(size: Numbers, sign: Numbers) -> Numbers:
    return np.copysign(size, sign)


def at(array: Any, indices: Numbers) -> Any:
    """The numbers or records at these places of an array of one dimension. No index may be negative."""
    return _PlainRecords(array, indices) if array.dtype.names and np.ndim(indices) else array[indices]


def vector_of(kind: type[Record]) -> Records:
    """Like `local`, but WIDTH blank records, with each field's values side by side."""
    return _PlainRecords(np.zeros(WIDTH, kind.dtype), elements())


def copy_each(target: Records, source: Records) -> None:
    """Copy WIDTH records, or one record into them all."""
    target._rows[target._indices] = source._rows[source._indices] if hasattr(source, "_rows") else source


class _PlainRecords:
    _rows: Any
    _indices: Any

    def __init__(self, rows: Any, indices: Any) -> None:
        vars(self).update(_rows=np.asarray(rows), _indices=indices)

    def __getitem__(self, key: str | int) -> Any:
        part = self._part(key)
        nested = part.dtype.names or part.ndim > 1
        return _PlainRecords(part, self._indices) if nested else part[self._indices]

    def __setitem__(self, key: str | int, value: Any) -> None:
        self._part(key)[self._indices] = value

    def _part(self, key: str | int) -> Any:
        return self._rows[key] if isinstance(key, str) else self._rows[:, key]

    __getattr__, __setattr__ = __getitem__, __setitem__


# The same for Numba. A type's name is part of the cache's key, so it changes with this file.

_VERSION = source_digest(__name__)[:8]
_FLAG, _WHOLE, _REAL = _ITEMS = ir.IntType(1), ir.IntType(32), ir.DoubleType()
_ADDRESS = cgutils.voidptr_t


class _Vector(types.Type):
    """`rank` is its items' place in `_ITEMS`. Operands of two ranks are both raised to the higher."""

    def __init__(self, rank: int) -> None:
        self.rank = rank
        super().__init__(f"vector_{_VERSION}({('flag', 'whole', 'real')[rank]})")

    def can_convert_from(self, _typing: Any, other: Any) -> Any:
        return Conversion.safe if _rank(other) in range(self.rank + 1) else None


class _Fields(types.Type):
    """WIDTH records or arrays: the address of each, or if they are `packed`, of their vectors."""

    def __init__(self, shape: Any, packed: bool) -> None:
        self.shape, self.packed = shape, packed
        super().__init__(f"{'packed' if packed else 'scattered'}_{_VERSION}({shape})")

    def part(self, shape: Any) -> Any:
        return _Fields(shape, self.packed) if _rank(shape) is None else _Vector(_rank(shape))


def _rank(kind: Any) -> Any:
    ranks = (types.Boolean, types.Integer, types.Float)
    found = (rank for rank, family in enumerate(ranks) if isinstance(kind, family))
    return kind.rank if isinstance(kind, _Vector) else next(found, None)


def _common(*kinds: Any, least: int = 0) -> Any:
    """The type in which these operands meet."""
    rank = max(least, *map(_rank, kinds))
    is_vector = any(isinstance(kind, _Vector) for kind in kinds)
    return _Vector(rank) if is_vector else (types.boolean, types.int64, types.float64)[rank]


def _wide(item: Any) -> Any:
    return ir.VectorType(item, WIDTH)


register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, _wide(_ITEMS[kind.rank])))
register_model(_Fields)(
    lambda manager, kind: models.PrimitiveModel(
        manager, kind, ir.ArrayType(_ADDRESS, 1 if kind.packed else WIDTH)
    )
)


def _joined(builder: Any, items: list[Any]) -> Any:
    vector = _wide(items[0].type)(None)
    for index, item in enumerate(items):
        vector = builder.insert_element(vector, item, _WHOLE(index))
    return vector


def _converted(builder: Any, vector: Any, item: Any, signed: bool = True) -> Any:
    """A vector with items of another type. Only a flag, which is 0 or 1, is made narrower than 8 bits."""
    old, new = vector.type.element, _wide(item)
    if old == item:
        return vector
    if not isinstance(old, ir.IntType):
        return (builder.fpext if item == _REAL else builder.fptrunc)(vector, new)
    signed &= old != _FLAG
    if not isinstance(item, ir.IntType):
        return (builder.sitofp if signed else builder.uitofp)(vector, new)
    return (builder.trunc if item.width < old.width else builder.sext if signed else builder.zext)(
        vector, new
    )


@lower_cast(types.Number, _Vector)
@lower_cast(types.Boolean, _Vector)
def _spread(context: Any, builder: Any, old: Any, new: Any, value: Any) -> Any:
    item = (types.boolean, types.int32, types.float64)[new.rank]
    return _joined(builder, [context.cast(builder, value, old, item)] * WIDTH)


@lower_cast(_Vector, _Vector)
def _raise(_context: Any, builder: Any, _old: Any, new: Any, value: Any) -> Any:
    return _converted(builder, value, _ITEMS[new.rank])


def _call(builder: Any, name: str, *args: Any) -> Any:
    kind = args[0].type
    name = f"llvm.{name}.{f'v{WIDTH}' if isinstance(kind, ir.VectorType) else ''}f64"
    shape = ir.FunctionType(kind, [kind] * len(args))
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)


def _compare(builder: Any, symbol: str, rank: int, first: Any, second: Any) -> Any:
    on_reals = builder.fcmp_unordered if symbol == "!=" else builder.fcmp_ordered
    return (on_reals if _ITEMS[rank] == _REAL else builder.icmp_signed)(symbol, first, second)


def _typed(function: Any, signature: Callable[..., Any]) -> None:
    """Have Numba ask `signature` about calls of `function`. It answers None to those that are not for it."""

    class Template(AbstractTemplate):
        def generic(self, args: Any, _named: Any) -> Any:
            return signature(*args)

    infer_global(function)(Template)


def _operator(name: str, least: int, emit: Callable[..., Any], gives_flags: bool = False) -> None:
    def signature(*kinds: Any) -> Any:
        if not any(isinstance(kind, _Vector) for kind in kinds) or None in map(_rank, kinds):
            return None
        kind = _common(*kinds, least=least)
        return (_Vector(0) if gives_flags else kind)(*[kind] * len(kinds))

    def lower(_context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, signature.args[0].rank, *args)

    spellings = (name, f"i{name.rstrip('_')}")
    for function in [abs] if name == "abs" else filter(None, map(vars(operator).get, spellings)):
        _typed(function, signature)
        lower_builtin(function, *[_Vector] * (1 if name in ("abs", "neg", "invert") else 2))(lower)


def _instruction(on_wholes: str, on_reals: str = "") -> Callable[..., Any]:
    return lambda builder, rank, *args: getattr(builder, on_reals if rank == 2 else on_wholes)(*args)


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, *args: _compare(builder, symbol, *args)


for _name in ("add", "sub", "mul"):
    _operator(_name, 1, _instruction(_name, f"f{_name}"))
for _name, _symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _operator(_name, 1, _comparison(_symbol), gives_flags=True)
_operator("truediv", 2, _instruction("", "fdiv"))
_operator("neg", 2, _instruction("", "fneg"))
_operator("abs", 2, lambda builder, _rank, vector: _call(builder, "fabs", vector))
_operator("and_", 0, _instruction("and_"))
_operator("or_", 0, _instruction("or_"))
_operator("invert", 0, _instruction("not_"))
_operator("rshift", 1, _instruction("ashr"))


def _addresses(builder: Any, kind: _Fields, value: Any, offset: Any) -> list[Any]:
    """Of a part that begins `offset` bytes into a record. In packed ones all is WIDTH times as large."""
    offset = cgutils.intp_t(offset) if isinstance(offset, int) else offset
    offset = builder.mul(offset, offset.type(WIDTH)) if kind.packed else offset
    return [builder.gep(address, [offset]) for address in cgutils.unpack_tuple(builder, value)]


def _read(context: Any, builder: Any, kind: _Fields, value: Any, offset: Any, shape: Any) -> Any:
    addresses = _addresses(builder, kind, value, offset)
    if _rank(shape) is None:
        return cgutils.pack_array(builder, addresses)
    item = context.get_data_type(shape)
    if kind.packed:
        vector = _load(builder, addresses[0], _wide(item))
    elif item == _REAL and isinstance(offset, int) and offset | 8 < kind.shape.size - 7:
        vector = _half_of_pairs(builder, _addresses(builder, kind, value, offset & ~8), offset >> 3 & 1)
    else:
        vector = _joined(builder, [_load(builder, address, item) for address in addresses])
    return _converted(builder, vector, _ITEMS[_rank(shape)], getattr(shape, "signed", False))


def _half_of_pairs(builder: Any, addresses: list[Any], half: int) -> Any:
    """Two neighbouring fields, such as x and y, then share their loads, which halves a gather's cost."""

    def shuffled(first: Any, second: Any, places: list[int]) -> Any:
        return builder.shuffle_vector(first, second, ir.VectorType(_WHOLE, len(places))(places))

    def end_to_end(parts: list[Any]) -> Any:
        middle = len(parts) // 2
        if not middle:
            return parts[0]
        return shuffled(end_to_end(parts[:middle]), end_to_end(parts[middle:]), [*range(2 * len(parts))])

    pairs = [_load(builder, address, ir.VectorType(_REAL, 2)) for address in addresses]
    places = [index % 2 * WIDTH + index // 2 * 2 + half for index in range(WIDTH)]
    return shuffled(end_to_end(pairs[::2]), end_to_end(pairs[1::2]), places)


def _load(builder: Any, address: Any, kind: Any) -> Any:
    return builder.load(builder.bitcast(address, kind.as_pointer()), align=1)


def _write(context: Any, builder: Any, kind: _Fields, value: Any, offset: Any, shape: Any, new: Any) -> None:
    new = _converted(builder, new, context.get_data_type(shape))
    for index, address in enumerate(_addresses(builder, kind, value, offset)):
        part = new if kind.packed else builder.extract_element(new, _WHOLE(index))
        builder.store(part, builder.bitcast(address, part.type.as_pointer()), align=1)


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = _Fields

    def generic_resolve(self, kind: _Fields, name: str) -> Any:
        return kind.part(kind.shape.typeof(name))


@lower_getattr_generic(_Fields)
def _get_field(context: Any, builder: Any, kind: _Fields, value: Any, name: str) -> Any:
    return _read(context, builder, kind, value, kind.shape.offset(name), kind.shape.typeof(name))


@lower_setattr_generic(_Fields)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    kind, given = signature.args
    shape = kind.shape.typeof(name)
    new = context.cast(builder, args[1], given, kind.part(shape))
    _write(context, builder, kind, args[0], kind.shape.offset(name), shape, new)


def _item_signature(kind: Any, _index: Any, *given: Any) -> Any:
    if isinstance(kind, _Vector) and not given:
        return (types.boolean, types.int64, types.float64)[kind.rank](kind, types.intp)
    if not isinstance(kind, _Fields):
        return None
    item = kind.part(kind.shape.dtype)
    return types.none(kind, types.intp, item) if given else item(kind, types.intp)


_typed(operator.getitem, _item_signature)
_typed(operator.setitem, _item_signature)


@lower_builtin(operator.getitem, _Vector, types.Integer)
def _get_element(_context: Any, builder: Any, signature: Any, args: Any) -> Any:
    item = builder.extract_element(*args)
    return builder.sext(item, cgutils.intp_t) if item.type == _WHOLE else item


@lower_builtin(operator.getitem, _Fields, types.Integer)
@lower_builtin(operator.setitem, _Fields, types.Integer, _Vector)
def _item_of_each(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind, (value, index, *new) = signature.args[0], args
    offset = builder.mul(index, index.type(_size(context, kind.shape.dtype)))
    return (_write if new else _read)(context, builder, kind, value, offset, kind.shape.dtype, *new)


def _size(context: Any, shape: Any) -> int:
    return context.get_abi_sizeof(context.get_data_type(shape))


def _compiled(signature: Any, emit: Callable[..., Any]) -> Any:
    return signature, lambda _context, builder, _signature, args: emit(builder, *args)


@intrinsic
def _elements(_typing: Any) -> Any:
    return _compiled(_Vector(1)(), lambda _builder: _wide(_WHOLE)([*range(WIDTH)]))


@intrinsic
def _like(_typing: Any, model: Any, value: Any) -> Any:
    kind = _Vector(_rank(value)) if isinstance(model, _Vector) else _common(value)
    return _compiled(kind(model, kind), lambda _builder, _model, value: value)


@intrinsic
def _where(_typing: Any, flags: Any, chosen: Any, otherwise: Any) -> Any:
    kind = _common(flags, chosen, otherwise)
    return _compiled(kind(_common(flags), kind, kind), ir.IRBuilder.select)


def _extreme(symbol: str, kind: Any) -> Any:
    def emit(builder: Any, *args: Any) -> Any:
        return builder.select(_compare(builder, symbol, _rank(kind), *args), *args)

    return _compiled(kind(kind, kind), emit)


@intrinsic
def _lesser(_typing: Any, first: Any, second: Any) -> Any:
    return _extreme("<", _common(first, second))


@intrinsic
def _greater(_typing: Any, first: Any, second: Any) -> Any:
    return _extreme(">", _common(first, second))


@intrinsic
def _any_of(_typing: Any, flags: Any) -> Any:
    bits = ir.IntType(WIDTH if isinstance(flags, _Vector) else 1)
    return _compiled(
        types.boolean(_common(flags)),
        lambda builder, flags: builder.icmp_unsigned("!=", builder.bitcast(flags, bits), bits(0)),
    )


@intrinsic
def _whole(_typing: Any, numbers: Any) -> Any:
    kind, made = (_Vector(1), _wide(_WHOLE)) if isinstance(numbers, _Vector) else (types.intp, cgutils.intp_t)
    return _compiled(kind(_common(numbers, least=2)), lambda builder, reals: builder.fptosi(reals, made))


@intrinsic
def _root(_typing: Any, numbers: Any) -> Any:
    kind = _common(numbers, least=2)
    return _compiled(kind(kind), lambda builder, reals: _call(builder, "sqrt", reals))


@intrinsic
def _with_sign(_typing: Any, size: Any, sign: Any) -> Any:
    kind = _common(size, sign, least=2)
    return _compiled(kind(kind, kind), lambda builder, *args: _call(builder, "copysign", *args))


@intrinsic
def _at(_typing: Any, array: Any, indices: Any) -> Any:
    rows = _Fields(array, packed=False)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if not isinstance(indices, _Vector):
            return context.get_function(operator.getitem, signature)(builder, args)
        made = context.make_array(array)(context, builder, args[0])
        start, addresses = builder.bitcast(made.data, _ADDRESS), []
        offsets = builder.mul(args[1], _wide(_WHOLE)([_size(context, array.dtype)] * WIDTH))
        for element in range(WIDTH):
            if context.enable_boundscheck:
                index = builder.sext(builder.extract_element(args[1], _WHOLE(element)), cgutils.intp_t)
                cgutils.do_boundscheck(context, builder, index, builder.extract_value(made.shape, 0), 0)
            offset = builder.zext(builder.extract_element(offsets, _WHOLE(element)), cgutils.intp_t)
            addresses.append(builder.gep(start, [offset]))
        return _read(
            context, builder, rows, cgutils.pack_array(builder, addresses), cgutils.intp_t(0), array.dtype
        )

    if array.ndim != 1 or array.layout != "C":
        return None
    if isinstance(indices, _Vector):
        return rows.part(array.dtype)(array, _Vector(1)), lower
    return array.dtype(array, types.uintp), lower


@intrinsic
def _vector_of(_typing: Any, kind: Any) -> Any:
    def emit(builder: Any, _kind: Any) -> Any:
        memory = on_stack(builder, kind.dtype.size * WIDTH, blank=True)
        memory.align = 8 * WIDTH
        return cgutils.pack_array(builder, [builder.bitcast(memory, _ADDRESS)])

    return _compiled(_Fields(kind.dtype, packed=True)(kind), emit)


@intrinsic
def _copy_each(_typing: Any, target: Any, source: Any) -> Any:
    is_one = not isinstance(source, _Fields)

    def lower(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        kind = _Fields(source, packed=False) if is_one else source
        value = (
            cgutils.pack_array(builder, [builder.bitcast(args[1], _ADDRESS)] * WIDTH) if is_one else args[1]
        )
        for offset, shape in _leaves(context, target.shape, 0):
            vector = _read(context, builder, kind, value, cgutils.intp_t(offset), shape)
            _write(context, builder, target, args[0], offset, shape, vector)
        return context.get_dummy_value()

    return (
        (types.none(target, source), lower) if target.shape == (source if is_one else source.shape) else None
    )


def _leaves(context: Any, shape: Any, start: int) -> list[tuple[int, Any]]:
    """The offset and type of each single number."""
    if isinstance(shape, types.Record):
        parts = [(shape.offset(name), shape.typeof(name)) for name in shape.fields]
    elif isinstance(shape, types.NestedArray):
        parts = [(index * _size(context, shape.dtype), shape.dtype) for index in range(shape.nitems)]
    else:
        return [(start, shape)]
    return [leaf for offset, part in parts for leaf in _leaves(context, part, start + offset)]


if not config.DISABLE_JIT:
    elements, like, where, lesser, greater, any_of = _elements, _like, _where, _lesser, _greater, _any_of
    whole, root, with_sign = _whole, _root, _with_sign
    at, vector_of, copy_each = _at, _vector_of, _copy_each
