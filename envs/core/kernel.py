"""The `@kernel` decorator: a Numba function that allocates nothing, holds no GIL and is cached on disk.

Plain `numba.njit` optimises every helper to machine code, again inside each of its callers, and once
more for each constant passed to it. A game has hundreds of helpers, so here one that is called from
another kernel stays as unoptimised LLVM code, for one signature, and only what Python calls is finished.

This leans on Numba's internals, which is why `pyproject.toml` pins its minor version.
Set NUMBA_DISABLE_JIT=1 to run the rules as plain Python, under a debugger or with prints.
"""

import inspect
import itertools
import os
import secrets
from collections.abc import Callable
from functools import cached_property, partial
from types import FunctionType
from typing import Any, TypeVar, cast, overload

import numpy as np
from numba import config, types
from numba.core.bytecode import FunctionIdentity
from numba.core.compiler import CompileResult, compile_result
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import TypingError
from numba.core.registry import CPUDispatcher

from wargym.envs.core import cache
from wargym.envs.core.compiling import Unfinished, Whole, pipeline
from wargym.envs.core.fingerprint import digest, fingerprint, source_digest

Function = TypeVar("Function", bound=Callable[..., Any])

_WIDE_TYPES = {int: types.int64, float: types.float64, bool: types.boolean}


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(*, allocates: bool = False, fastmath: bool = False) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, *, allocates: bool = False, fastmath: bool = False) -> Any:
    """Compile `function` on first use. Arguments annotated `int`, `float` or `bool` are made 64-bit.

    `allocates` lets it create arrays, which rules never need. `fastmath` lets LLVM reorder arithmetic,
    so results may differ between processors: never use it in a rule.
    """
    if function is None:
        return partial(kernel, allocates=allocates, fastmath=fastmath)
    if config.DISABLE_JIT:
        return np.errstate(over="ignore")(function)  # the dice wrap around on purpose
    options = {"nopython": True, "error_model": "numpy", "_nrt": allocates, "fastmath": fastmath}
    return _Kernel(function, options)


def specialise(template: Function, **names: Any) -> Function:
    """A copy of a kernel in which the given global names mean something else.

    Kernels passed as arguments can be neither inlined nor cached, so shared code names them instead.
    """
    function = inspect.unwrap(template)
    copy = FunctionType(function.__code__, {**function.__globals__, **names}, argdefs=function.__defaults__)
    copy.__annotations__ = function.__annotations__
    return cast(Function, kernel(copy))


def is_ready(function: Callable[..., Any], *args: Any) -> bool:
    """Whether calling a kernel with these arguments would need no compiling."""
    return not isinstance(function, _Kernel) or function.entry.is_ready(args)


def _cache_key(dispatcher: CPUDispatcher, args: tuple[Any, ...]) -> str:
    processor = dispatcher.targetctx.codegen().magic_tuple()
    options = sorted(dispatcher.targetoptions.items())
    compiler = source_digest(__name__), source_digest(pipeline.__module__)
    return digest(compiler, fingerprint(dispatcher.py_func), str(args), options, processor)


class _Kernel(CPUDispatcher):
    """A kernel as other kernels see it. A call from Python goes to its `entry`."""

    def __init__(self, function: FunctionType, options: dict[str, Any]) -> None:
        self._options = options
        unfinished = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
        super().__init__(function, targetoptions=options | unfinished, pipeline_class=pipeline(Unfinished))

    @cached_property
    def entry(self) -> "_Entry":
        return _Entry(self.py_func, self._options)

    def __call__(self, *args: Any, **named: Any) -> Any:
        return self.entry(*args, **named)

    def __reduce__(self) -> str:
        return self.py_func.__qualname__

    def get_call_template(self, args: Any, named: Any) -> Any:
        signature, args = self._compiler.fold_argument_types(args, named)
        hints = [parameter.annotation for parameter in signature.parameters.values()]
        widened = tuple(self._widen(kind, hint) for kind, hint in zip(args, hints, strict=True))
        return super().get_call_template(widened, {})

    def _widen(self, kind: Any, hint: Any) -> Any:
        if hint not in _WIDE_TYPES or isinstance(kind, types.Omitted):
            return types.unliteral(kind)
        if hint is not float and isinstance(kind, types.Float):
            raise TypingError(f"{self.__name__} was given a float where it takes {hint.__name__}")
        return _WIDE_TYPES[hint]

    def compile(self, args: Any) -> Any:
        with global_compiler_lock, self._compiling_counter:
            if args not in self.overloads:
                key = _cache_key(self, args)
                if (stored := cache.load(key)) is None:
                    built = self._compiler.compile(args, None)
                    built.library._ensure_finalized()
                    built.fndesc.typemap = built.fndesc.calltypes = None  # large, and no longer needed
                    stored = (built.library.parts, built.fndesc, built.signature)
                    cache.store(key, stored)
                self._adopt(args, *stored)
            return self.overloads[args].entry_point

    def _adopt(self, args: Any, parts: list[bytes], descriptor: Any, signature: Any) -> None:
        self.targetctx.refresh()
        library = Unfinished(self.targetctx.codegen(), self.__name__)
        library.parts, library._finalized = parts, True
        self.targetctx.insert_user_function(library, descriptor, [library])
        self.overloads[args] = compile_result(
            target_context=self.targetctx,
            entry_point=library,
            library=library,
            fndesc=descriptor,
            signature=signature,
        )

    def _make_finalizer(self) -> Callable[[], None]:
        return lambda: None


class _Entry(CPUDispatcher):
    """A kernel as Python calls it: machine code, with all its helpers inside. It is its own cache."""

    def __init__(self, function: FunctionType, options: dict[str, Any]) -> None:
        callable_from_python = options | {"nogil": True, "no_cfunc_wrapper": True}
        super().__init__(function, targetoptions=callable_from_python, pipeline_class=pipeline(Whole))
        self._cache = self

    def is_ready(self, values: tuple[Any, ...]) -> bool:
        args = tuple(self.typeof_pyval(value) for value in values)
        return args in self.overloads or cache.load(_cache_key(self, args)) is not None

    def load_overload(self, args: Any, context: Any) -> Any:
        if (stored := cache.load(_cache_key(self, tuple(args)))) is None:
            return None
        context.refresh()
        return CompileResult._rebuild(context, *stored)

    def save_overload(self, args: Any, built: Any) -> None:
        if not built.library.has_dynamic_globals:
            cache.store(_cache_key(self, tuple(args)), built._reduce())


def _start_symbols_at_random() -> None:
    """Numba numbers its symbols from 1 in each process, so code cached by two processes could clash."""
    FunctionIdentity._unique_ids = itertools.count(secrets.randbits(56))


_start_symbols_at_random()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_symbols_at_random)
