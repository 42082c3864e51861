"""Fixed-size records and named codes, declared as classes that mypy, NumPy and Numba all understand.

    class Chariot(Record):
        x: Float32
        wounds: Array[Int8] = sized(6)

The class is never instantiated. It types a kernel's arguments, and its `dtype` lays out the memory.
"""

import inspect
from collections.abc import Iterator
from enum import EnumType, IntEnum
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar, get_args, get_origin

import numpy as np
from numba import types
from numba.extending import typeof_impl
from numba.np.numpy_support import from_dtype
from numpy.typing import NDArray

Bool = Annotated[bool, np.bool_]
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Int64 = Annotated[int, np.int64]
UInt8 = Annotated[int, np.uint8]
UInt16 = Annotated[int, np.uint16]
UInt32 = Annotated[int, np.uint32]
UInt64 = Annotated[int, np.uint64]
Float32 = Annotated[float, np.float32]
Float64 = Annotated[float, np.float64]

Item = TypeVar("Item")


class Array(Generic[Item]):
    """The type of an array field or argument. At run time it is a NumPy array."""

    shape: tuple[int, ...]

    def __getitem__(self, index: int | tuple[int, ...]) -> Item:
        raise NotImplementedError

    def __setitem__(self, index: int | tuple[int, ...] | slice, value: Item) -> None:
        raise NotImplementedError

    def __len__(self) -> int:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Item]:
        raise NotImplementedError


def sized(*shape: int) -> Any:
    """The shape of an `Array` field."""
    return shape


class _RecordType(type):
    """Lets a kernel name a record class, as in `local(Pose)`."""


class Record(metaclass=_RecordType):
    """A record. Inherited fields come first; a comment at the end of a field's line goes to the manual."""

    dtype: ClassVar[np.dtype[np.void]] = np.dtype([])
    fields: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        own = inspect.get_annotations(cls, eval_str=True)
        for name in own:
            if hasattr(np.record, name) or hasattr(np.recarray, name) or hasattr(Record, name):
                raise TypeError(f"{cls.__name__}.{name}: NumPy's attribute of that name would hide the field")
        cls.fields = {**cls.fields, **own}
        layout = [(name, _dtype_of(kind), getattr(cls, name, ())) for name, kind in cls.fields.items()]
        cls.dtype = record_dtype(layout)

    @classmethod
    def zeros(cls, count: int) -> Any:
        """An array of blank records whose fields read as attributes."""
        return named(np.zeros(count, cls.dtype))

    @classmethod
    def blank(cls) -> Self:
        """One blank record, for Python code. Kernels use `local`."""
        return cls.zeros(1)[0]


def record_dtype(layout: list[Any]) -> np.dtype[np.void]:
    """A structured dtype whose items read their fields as attributes, as they do in a kernel."""
    packed = np.dtype(layout)
    aligned = _aligned(packed)  # `align` alone would not do: NumPy takes a nested np.record to need none
    fields: Any = {
        "names": packed.names,
        "formats": [packed[name] for name in packed.names or ()],
        "offsets": [field[1] for field in (aligned.fields or {}).values()],
        "itemsize": aligned.itemsize,
    }
    return np.dtype((np.record, np.dtype(fields, align=True)))


def _aligned(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The same fields as a C compiler would lay them out."""
    if dtype.subdtype:
        return np.dtype((_aligned(dtype.base), dtype.shape))
    if dtype.names is None:
        return dtype
    return np.dtype([(name, _aligned(dtype[name])) for name in dtype.names], align=True)


def named(records: NDArray[Any]) -> Any:
    """A view whose fields read as attributes: `named(states).chariots.x`."""
    return records.view(np.recarray)


def _dtype_of(kind: Any) -> np.dtype[Any]:
    if get_origin(kind) is Array:
        kind = get_args(kind)[0]
    return np.dtype(kind.__metadata__[0]) if get_origin(kind) is Annotated else kind.dtype


class _CodesType(EnumType):
    """Lets a kernel read `Phase.MOVE` as a plain integer."""


class Codes(IntEnum, metaclass=_CodesType):
    """Integers from 0, each declared with the words that explain it: `TOO_FAR = "the spot is too far"`.

    Stored games hold the numbers, so add members at the end.
    """

    text: str

    def __new__(cls, text: str) -> Self:
        number = len(cls.__members__)
        member = int.__new__(cls, number)
        member._value_ = number
        member.text = text
        return member

    @classmethod
    def of(cls, number: int) -> Self:
        return list(cls)[number]


types.Boolean.bitwidth = 8  # without it Numba cannot lay out an array of booleans inside a record
typeof_impl.register(_RecordType, lambda record, _: types.DType(from_dtype(record.dtype)))
typeof_impl.register(_CodesType, lambda codes, _: types.Module(codes))
typeof_impl.register(Codes, lambda _member, _: types.int64)
