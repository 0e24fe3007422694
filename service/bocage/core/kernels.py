"""The decorators that turn functions into machine code. This is the only module that sets numba up.

A `kernel` is called from Python, and is kept on disk. A `helper` or an `inlined` function is called only from compiled
code, and is kept as a part of its callers. None of them allocates or counts references: Python hands them every array,
which makes them quick to compile, and makes it cheap to pass arrays around in named tuples. Avoid `:=` in them, which
numba may fail to give a type.
"""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import compiler_lock, config, types

from bocage.core.kernel_cache import folder_for, held

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_folders_held: set[Path] = set()


def kernel(function: Function, *, owner: str | None = None) -> Function:
    """`owner` names the module whose imports cover all that the function calls, where that is not its own."""
    folder = folder_for(
        owner or function.__module__, f"{numba.__version__} {sys.version} {vars(config)['BOUNDSCHECK']}"
    )
    dispatcher = _dispatcher(function)
    usual = vars(config)["CACHE_DIR"]
    vars(config)["CACHE_DIR"] = str(folder)
    try:
        dispatcher.enable_caching()
    finally:
        vars(config)["CACHE_DIR"] = usual
    _take_turns(dispatcher, folder)
    _show_progress(dispatcher)
    return cast(Function, dispatcher)


def helper(function: Function) -> Function:
    return cast(Function, _dispatcher(function, no_cpython_wrapper=True))


def inlined(function: Function) -> Function:
    """For a function that is small, or that takes so many arrays that a call would cost more than its work."""
    return cast(Function, _dispatcher(function, no_cpython_wrapper=True, forceinline=True))


def implement(stub: Callable[..., Any], owner: type, function: Callable[..., Any]) -> None:
    """Makes compiled calls of `stub` run `function` when their first argument is an `owner`, a named tuple.

    Passing the function as an argument would do the same, but would defeat the disk cache.
    """

    def choose(first: Any, *others: Any) -> Callable[..., Any] | None:
        if getattr(first, "instance_class", None) is not owner:
            return None
        return lambda first, *others: function(first, *others)

    extending: Any = numba.extending
    extending.overload(stub, jit_options=_OPTIONS | {"forceinline": True}, strict=False)(choose)


def _dispatcher(function: Callable[..., Any], **options: bool) -> Any:
    compiler: Any = numba.njit
    dispatcher = compiler(**_OPTIONS, **options)(function)
    # Left alone, numba compiles a function again for each constant that a caller passes to it.
    template, general = dispatcher.get_call_template, vars(types)["unliteral"]
    dispatcher.get_call_template = lambda arguments, named: template(tuple(map(general, arguments)), named)
    return dispatcher


def _take_turns(dispatcher: Any, folder: Path) -> None:
    load_or_compile = dispatcher.compile

    def in_turn(signature: Any) -> Any:
        with compiler_lock.global_compiler_lock:
            nested = folder in _folders_held
            with nullcontext() if nested or dispatcher.overloads.get(signature) else held(folder):
                _folders_held.add(folder)
                try:
                    return load_or_compile(signature)
                finally:
                    if not nested:
                        _folders_held.remove(folder)

    dispatcher.compile = in_turn


def _show_progress(dispatcher: Any) -> None:
    compile_afresh, function = dispatcher._compiler.compile, dispatcher.py_func

    def announced(*arguments: Any) -> Any:
        name = f"{function.__module__.removeprefix('bocage.')}.{function.__name__}"
        print(f"bocage: compiling {name}, for this first start only", file=sys.stderr, flush=True)
        return compile_afresh(*arguments)

    dispatcher._compiler.compile = announced
