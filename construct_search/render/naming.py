"""Finds room for the names in a picture."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Complex, Float

from construct_search.geometry.shapes import Circle, Shape, Straight

FONT = 15
_AROUND = np.exp(2j * np.pi * np.arange(16) / 16)
Places = Complex[np.ndarray, "n"]


def _spots(path: Places, reach: float, corner: complex) -> Places:
    """Where a name's middle could go: beside its object, and inside the picture."""
    spots = path[::8, None] + 0.85 * FONT * _AROUND + reach * _AROUND.real
    off = spots - corner / 2
    is_inside = np.abs(off.real) < corner.real / 2 - reach - 0.6 * FONT
    return spots[is_inside & (np.abs(off.imag) < corner.imag / 2 - FONT)]


def _distances(
    shapes: Sequence[Shape], paths: Sequence[Places], at: Places
) -> Float[np.ndarray, "n shapes"]:
    """Each shape is a stretch of line, of no length unless it is straight, and a radius."""
    rows = [
        (s.center, s.center, s.radius) if isinstance(s, Circle) else (path[0], path[-1], 0)
        for s, path in zip(shapes, paths, strict=True)
    ]
    start, end, radius = np.array(rows).T
    offset, span = at[:, None] - start, end - start
    share = (offset * span.conj()).real / np.maximum(np.abs(span) ** 2, 1e-9)
    return np.abs(np.abs(offset - share.clip(0, 1) * span) - radius.real)


def name_places(
    names: Sequence[str], shapes: Sequence[Shape], paths: Sequence[Places], corner: complex
) -> dict[str, complex]:
    """Puts each name, points' first, where it has most room."""
    places: dict[str, complex] = {}
    reaches: list[float] = []  # of the names placed: from the middle to that of an end letter
    for k in sorted(range(len(names)), key=lambda k: isinstance(shapes[k], Straight | Circle)):
        reach = 0.3 * FONT * (len(names[k]) - 1)
        if not names[k] or not len(spots := _spots(paths[k], reach, corner)):
            continue
        room = np.minimum.reduce([_distances(shapes, paths, spots + x) for x in {-reach, 0, reach}])
        own, room[:, k] = room[:, k].copy(), np.inf
        apart = spots[:, None] - np.array([*places.values()])
        sideways = np.abs(apart.real) - reach - np.array(reaches) - 0.3 * FONT
        clear = np.hypot(sideways.clip(0), (np.abs(apart.imag) - FONT / 2).clip(0))
        merit = np.hstack([room, clear]).min(1).clip(max=2.5 * FONT)
        merit += 3 * own.clip(max=0.8 * FONT) - np.abs(spots - corner / 2) / 200
        places[names[k]] = complex(spots[merit.argmax()])
        reaches.append(reach)
    return places
