"""The decorators that turn functions into machine code. This is the only module that sets numba up.

A `kernel` is called from Python, and is kept on disk. A `helper` or an `inlined` function is called only from compiled
code, and is kept as a part of its callers. None of them allocates or counts references: Python hands them every array,
which makes them quick to compile, and makes it cheap to pass arrays around in named tuples. Avoid `:=` in them, which
numba may fail to give a type.

numba does not document the option `_nrt`, `get_call_template`, `entry_point`, `_shared_module` or its compiler's lock.
So its version has a cap, and tests hold what each of them does.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import compiler_lock, config, event, types

from bocage.core.collector import no_full_collections
from bocage.core.kernel_cache import PROGRESS, folder_for, held

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Announcer(event.Listener):
    """numba sends this event only when its cache has no such kernel."""

    def on_start(self, compiling: Any) -> None:
        if name := getattr(compiling.data["dispatcher"], "announced_as", None):
            PROGRESS.has_compiled = True
            PROGRESS.on_compile()
            PROGRESS.say(f"compiling {name}, for this first start only")

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


def kernel(function: Function, *, owner: str | None = None) -> Function:
    """`owner` names the module whose imports cover all that the function calls, where that is not its own."""
    variety = f"{numba.__version__} {sys.version} {vars(config)['BOUNDSCHECK']}"
    folder = folder_for(owner or function.__module__, variety)
    dispatcher = _dispatcher(function)
    usual = vars(config)["CACHE_DIR"]
    vars(config)["CACHE_DIR"] = str(folder)
    try:
        dispatcher.enable_caching()
    finally:
        vars(config)["CACHE_DIR"] = usual
    _take_turns(dispatcher, folder / f"{function.__name__}.lock")
    dispatcher.announced_as = f"{function.__module__.removeprefix('bocage.')}.{function.__name__}"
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


def for_same_types(kernel: Any) -> Callable[..., Any]:
    """A kernel that has just been called, for more calls whose arguments have exactly the same types.

    numba works the types out at every call, which takes 8 microseconds for named tuples of many arrays. This does not,
    so an argument of another type would be misread.
    """
    first, *others = dict.values(kernel.overloads)  # An OrderedDict's own would hash each signature.
    again: Callable[..., Any] = kernel if others else first.entry_point
    return again


def drop_bitcode(kernel: Any) -> None:
    """Frees what numba keeps of a loaded kernel in case another calls it. None may, after this."""
    for compiled in dict.values(kernel.overloads):
        compiled.library._shared_module = None


def _dispatcher(function: Callable[..., Any], **options: bool) -> Any:
    compiler: Any = numba.njit
    dispatcher = compiler(**_OPTIONS, **options)(function)
    # Left alone, numba compiles a function again for each constant that a caller passes to it.
    template, general = dispatcher.get_call_template, vars(types)["unliteral"]
    dispatcher.get_call_template = lambda arguments, named: template(tuple(map(general, arguments)), named)
    return dispatcher


def _take_turns(dispatcher: Any, lock: Path) -> None:
    """Each kernel has a lock of its own, so that no process waits for one that it does not need."""
    load_or_compile = dispatcher.compile

    def in_turn(signature: Any) -> Any:
        if dispatcher.overloads.get(signature):
            return load_or_compile(signature)
        # numba's lock comes first, or two threads could each hold one and wait for the other.
        with PROGRESS.fetching(), compiler_lock.global_compiler_lock, held(lock), no_full_collections():
            return load_or_compile(signature)

    dispatcher.compile = in_turn
