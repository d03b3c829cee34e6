"""Lets compiled loops call the kernel's formulas, with points and curves as tuples of floats."""

import math
from collections.abc import Callable
from typing import Any

from numba.extending import overload, register_jitable

from construct_search.kernel import curves as geometry
from construct_search.search.native.compiling import OPTIONS, inlined

Point = tuple[float, float]
Curve = tuple[float, float, float, float, float, float]
_INLINED = OPTIONS | {"forceinline": True}


def _on_floats(function: Callable[..., Any], implementation: Callable[..., Any]) -> None:
    overload(function, jit_options=_INLINED, strict=False)(lambda *_: implementation)


def _shared(formula: Callable[..., Any]) -> Callable[..., Any]:
    """A formula for compiled code to call."""
    register_jitable(**_INLINED)(formula)  # for the other formulas
    return inlined(formula)


_on_floats(geometry._where, lambda condition, a, b: a if condition else b)
_on_floats(geometry._sqrt, lambda x: math.sqrt(x))
_on_floats(geometry._minimum, lambda a, b: min(a, b))
_on_floats(geometry._pack, lambda x, y, size, kind, low, high: (x, y, size, kind, low, high))
_shared(geometry._within_extent)
_shared(geometry.same_carrier)

chord = _shared(geometry.chord)
chord_end = _shared(geometry.chord_end)
circle_through = _shared(geometry.circle_through)
covers = _shared(geometry.covers)
is_circle = _shared(geometry.is_circle)
is_whole = _shared(geometry.is_whole)
lies_on = _shared(geometry.lies_on)
line_through = _shared(geometry.line_through)
same_point = _shared(geometry.same_point)
