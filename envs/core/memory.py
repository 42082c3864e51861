"""What a kernel, which may not allocate, can do with whole records."""

import ctypes
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic

from wargym.envs.core.records import Record, named

AnyRecord = TypeVar("AnyRecord", bound=Record)

_CACHE_LINE = 64


def local(kind: type[AnyRecord]) -> AnyRecord:
    """A blank record on the stack. It dies with the calling kernel, so never return it."""
    return kind.blank()


def unset(kind: type[AnyRecord]) -> AnyRecord:
    """Like `local`, but not blanked, for a large record whose fields are written before they are read."""
    return kind.blank()


def size_of(record: Record) -> int:
    """In bytes."""
    return len(_bytes_of(record))


def clear(record: Record) -> None:
    """Set every field to zero."""
    _bytes_of(record)[:] = 0


def copy_into(target: AnyRecord, source: AnyRecord) -> None:
    _bytes_of(target)[:] = _bytes_of(source)


def prefetch(record: Record, size: int) -> None:
    """Have the processor begin to fetch `size` bytes from the start of a record."""


def record_at(kind: type[AnyRecord], address: int) -> AnyRecord:
    """The record at an address, which the caller keeps alive."""
    memory = (ctypes.c_char * kind.dtype.itemsize).from_address(int(address))
    return named(np.frombuffer(memoryview(memory), kind.dtype))[0]


def _bytes_of(record: Any) -> Any:
    return np.asarray(record).reshape(1).view(np.uint8)


def _zero(builder: Any, pointer: Any, size: int) -> None:
    cgutils.memset(builder, pointer, cgutils.intp_t(size), 0)


def on_stack(builder: Any, size: int, blank: bool) -> Any:
    """Numba's own would be blanked on entry to the kernel, whether or not it is reached."""
    with builder.goto_entry_block():
        words = builder.alloca(ir.ArrayType(ir.IntType(64), -(-size // 8)))
    if blank:
        _zero(builder, words, size)
    return words


def _new_record(kind: Any, blank: bool) -> Any:
    def lower(context: Any, builder: Any, signature: Any, _args: Any) -> Any:
        words = on_stack(builder, kind.dtype.size, blank)
        return builder.bitcast(words, context.get_value_type(signature.return_type))

    return kind.dtype(kind), lower


@intrinsic
def _local(_typing: Any, kind: Any) -> Any:
    return _new_record(kind, blank=True)


@intrinsic
def _unset(_typing: Any, kind: Any) -> Any:
    return _new_record(kind, blank=False)


@intrinsic
def _size_of(_typing: Any, record: Any) -> Any:
    return types.intp(record), lambda *_: cgutils.intp_t(record.size)


@intrinsic
def _clear(_typing: Any, record: Any) -> Any:
    def lower(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        _zero(builder, args[0], record.size)
        return context.get_dummy_value()

    return types.none(record), lower


@intrinsic
def _copy_into(_typing: Any, target: Any, source: Any) -> Any:
    def lower(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        cgutils.raw_memmove(builder, args[0], args[1], cgutils.intp_t(target.size), 1)
        return context.get_dummy_value()

    return (types.none(target, source), lower) if target == source else None


@intrinsic
def _prefetch(_typing: Any, record: Any, size: Any) -> Any:
    def lower(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        word = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        fetch = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        start = builder.bitcast(args[0], cgutils.voidptr_t)
        to_read, into_level_2, as_data = word(0), word(2), word(1)
        with cgutils.for_range_slice(builder, cgutils.intp_t(0), args[1], cgutils.intp_t(_CACHE_LINE)) as (
            at,
            _,
        ):
            builder.call(fetch, [builder.gep(start, [at]), to_read, into_level_2, as_data])
        return context.get_dummy_value()

    return types.none(record, types.intp), lower


@intrinsic
def _record_at(_typing: Any, kind: Any, address: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[1], context.get_value_type(signature.return_type))

    return kind.dtype(kind, types.uint64), lower


if not config.DISABLE_JIT:
    # Compiled in place, which `local` needs: its memory belongs to the caller's frame.
    local, clear, copy_into, prefetch, record_at = _local, _clear, _copy_into, _prefetch, _record_at
    unset, size_of = _unset, _size_of
