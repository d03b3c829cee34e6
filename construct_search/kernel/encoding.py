"""From shapes to the kernel's arrays, and back. This part runs on the host."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from jaxtyping import Float

from construct_search.geometry.shapes import Circle, Point, Shape, Straight, StraightKind
from construct_search.kernel.state import Targets

Points = Float[np.ndarray, "2 n"]
Curves = Float[np.ndarray, "6 n"]


def points_of(shapes: Iterable[Shape]) -> Points:
    """The points among `shapes`, in the kernel's form."""
    return from_complex([shape.at for shape in shapes if isinstance(shape, Point)])


def from_complex(positions: Iterable[complex]) -> Points:
    """Positions in the kernel's form."""
    array = np.array(list(positions), complex)
    return np.stack([array.real, array.imag])


def curves_of(shapes: Iterable[Shape]) -> Curves:
    """The curves among `shapes`, in the kernel's form."""
    rows = []
    for shape in shapes:
        if isinstance(shape, Circle):
            rows.append((shape.center.real, shape.center.imag, shape.radius, 1, -np.inf, np.inf))
        elif isinstance(shape, Straight):
            normal = shape.direction / 1j
            start = shape.a / normal
            low, high = (start.imag + reach for reach in shape.extent)
            rows.append((normal.real, normal.imag, start.real, 0, low, high))
    return np.array(rows, float).reshape(-1, 6).T


def shapes_of(curves: Curves) -> Iterator[Shape]:
    """The inverse of `curves_of`."""
    for x, y, size, is_circle, low, high in curves.T.tolist():
        if is_circle:
            yield Circle(complex(x, y), size)
            continue
        start = low if np.isfinite(low) else 0.0
        kind: StraightKind = (
            "segment" if np.isfinite(high) else "ray" if np.isfinite(low) else "line"
        )
        ends = (
            complex(x, y) * complex(size, t)
            for t in (start, high if kind == "segment" else start + 1)
        )
        yield Straight(kind, *ends)


def padded(array: np.ndarray, size: int, axis: int = -1, fill: float = np.nan) -> np.ndarray:
    """`array` cut or filled to `size` along an axis, since each new shape costs a compilation."""
    kept = (slice(None),) * (axis % array.ndim) + (slice(min(size, array.shape[axis])),)
    if array.shape[axis] >= size:
        return array[kept]
    shape = list(array.shape)
    shape[axis] = size
    result = np.full(shape, fill, array.dtype)
    result[kept] = array
    return result


def padded_targets(points: Points, curves: Curves, capacity: int) -> Targets:
    """Wanted points and curves, with room for `capacity` of each."""
    counts = np.int32(points.shape[1]), np.int32(curves.shape[1])
    if max(counts) > capacity:
        raise ValueError(f"{max(counts)} targets do not fit a capacity of {capacity}")
    return Targets._make([padded(points, capacity), padded(curves, capacity), *counts])


def targets_of(shapes: Sequence[Shape], capacity: int | None = None) -> Targets:
    """The targets for one goal, such as `problem.goals[0]`, in the shapes' own coordinates."""
    return padded_targets(points_of(shapes), curves_of(shapes), capacity or len(shapes))
