"""Numba's compiler, made quicker for programs of hundreds of small kernels."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import FunctionType
from typing import Any

from llvmlite import binding as llvm
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.targetconfig import ConfigStack

from wargym.envs.core.kernel_errors import plain_errors


class Unfinished(JITCodeLibrary):
    """LLVM code that is only ever linked into a whole program."""

    parts: list[bytes]  # the bitcode of all that it calls, each before its callers, and then its own

    def _optimize_functions(self, module: Any) -> None:
        """Only takes out Numba's many loads and stores of locals, which every caller would have to link."""
        module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, self._codegen._pass_builder())

    def finalize(self) -> None:
        self._finalized = True
        self.parts = [*_parts_of(self._linking_libraries), self._get_module_for_linking().as_bitcode()]


class Whole(JITCodeLibrary):
    """A whole program. Its helpers are private, so LLVM may reshape them and no other code can bind them."""

    _linking_libraries: list[Any]

    def finalize(self) -> None:
        if parts := _parts_of(self._linking_libraries):
            self._final_module.link_in(_linked(parts))
        self._linking_libraries = []
        super().finalize()

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.weak_odr and function.name.startswith("_ZN"):
                function.linkage = llvm.Linkage.internal
        passes, builder = self._codegen._module_pass_manager()  # Numba would run them twice
        passes.run(self._final_module, builder)


def _linked(parts: list[bytes]) -> Any:
    """By halves, since each link reads the whole of its target."""
    if half := len(parts) // 2:
        (module := _linked(parts[:half])).link_in(_linked(parts[half:]))
        return module
    module = llvm.parse_bitcode(parts[0])
    for function in module.functions:
        if function.linkage == llvm.Linkage.linkonce_odr:  # which would be dropped before its caller came
            function.linkage = llvm.Linkage.weak_odr
    return module


def _parts_of(libraries: list[Any]) -> list[bytes]:
    for library in libraries:
        if not hasattr(library, "parts"):  # one of Numba's own
            library.parts = [library._get_module_for_linking().as_bitcode()]
    return list(dict.fromkeys(part for library in libraries for part in library.parts))


_call_type = types.Function.get_call_type
_call_types: dict[Any, Any] = {}


def _remembered_call_type(function: Any, context: Any, args: Any, named: Any) -> Any:
    """Numba would try every meaning of `+` or `min` afresh, several times for each use."""
    flags = ConfigStack.top_or_none()
    if named or flags is None:
        return _call_type(function, context, args, named)
    key = function, tuple(args), flags.nrt, bool(flags.fastmath), flags.error_model
    if key not in _call_types:
        signature = _call_type(function, context, args, named)
        _call_types[key] = signature, function._impl_keys[signature.args]
    signature, function._impl_keys[signature.args] = _call_types[key]
    return signature


@contextmanager
def _compiling(function: FunctionType) -> Iterator[None]:
    """Numba makes millions of small objects, and the collector would go through them again and again."""
    was_collecting, typing = gc.isenabled(), types.Function.get_call_type
    gc.disable()
    types.Function.get_call_type = _remembered_call_type
    try:
        with plain_errors(function):
            yield
    finally:
        types.Function.get_call_type = typing
        if was_collecting:
            gc.enable()


def pipeline(library: type[JITCodeLibrary]) -> type[Compiler]:
    class Pipeline(Compiler):
        def compile_extra(self, function: Any) -> Any:
            self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
            self.state.library.enable_object_caching()
            self.state.flags.no_compile = library is Unfinished
            with _compiling(function):
                return super().compile_extra(function)

    return Pipeline


# Numba spells out a kernel's records for a log at each of its passes, which took a tenth of the time.
types.Record.__repr__ = lru_cache(types.Record.__repr__)
