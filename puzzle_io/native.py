"""The one way to compile a loop with numba."""

from collections.abc import Callable
from typing import Any, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from puzzle_io import clock
from puzzle_io.cache import announce_compilation, cache_folder


class _Listener(event.Listener):
    def __init__(self, start: Callable[[], None], end: Callable[[], None] = lambda: None) -> None:
        self._start, self._end = start, end

    def on_start(self, _: event.Event) -> None:
        self._start()

    def on_end(self, _: event.Event) -> None:
        self._end()


event.register("numba:compiler_lock", _Listener(clock.pause, clock.resume))
event.register("numba:compile", _Listener(announce_compilation))


def compiled[Function: Callable[..., object]](function: Function, **options: Any) -> Function:
    """`numba.njit` without the GIL or checks for division by zero, and cached wherever possible."""
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    try:
        dispatcher.enable_caching()
    except RuntimeError:  # neither the install nor the home folder can be written to
        if folder := cache_folder():
            vars(numba.config)["CACHE_DIR"] = str(folder / "numba")
            dispatcher.enable_caching()
    return cast(Function, dispatcher)


def subroutine[Function: Callable[..., object]](function: Function) -> Function:
    """A function for compiled ones to call. It must not allocate, so it counts no references.

    It has no entry from Python and no cache of its own, which halves the time to compile it.
    """
    return cast(Function, register_jitable(error_model="numpy", _nrt=False)(function))
