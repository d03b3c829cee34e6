"""Three kinds of function that only compiled code may call. None of them may allocate.

Numba optimises a function again as part of each caller, so deep calls are slow to compile.
"""

from collections.abc import Callable
from typing import Any, cast

import numba

# Some are missing from numba's own annotations.
OPTIONS: Any = {"error_model": "numpy", "_nrt": False}


def _inner[Function: Callable[..., object]](function: Function, **options: object) -> Function:
    no_entry = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(**OPTIONS | no_entry | options)(function))


def called[Function: Callable[..., object]](function: Function) -> Function:
    """One that is compiled once, however many compiled functions call it."""
    return _inner(function, forceinline=False)


def inlined[Function: Callable[..., object]](function: Function) -> Function:
    """A small one, which must be inlined for a loop around it to be vectorised."""
    return _inner(function, forceinline=True)


def pasted[Function: Callable[..., object]](function: Function) -> Function:
    """One that is compiled only as part of its caller, which saves a level of calls."""
    return _inner(function, inline="always")
