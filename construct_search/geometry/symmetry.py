"""The turns and reflections that map the givens onto themselves."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from construct_search.geometry.shapes import Circle, Point, Shape, Straight, anchors, moved

Motion = Callable[[complex], complex]
DECIMALS = 10


def _rounded(p: complex) -> tuple[float, float]:
    return round(p.real, DECIMALS), round(p.imag, DECIMALS)


def signature(shape: Shape) -> Hashable:
    """Equal for shapes that are the same set of points."""
    match shape:
        case Point(at):
            return _rounded(at)
        case Circle(center, radius):
            return _rounded(center), round(radius, DECIMALS)
        case Straight("segment", a, b):
            return frozenset([_rounded(a), _rounded(b)])
        case Straight("ray", a, _):
            return "ray", _rounded(a), _rounded(shape.direction)
    return "line", _rounded(shape.foot(0j)), _rounded(shape.direction**2)


def image(shapes: Iterable[Shape], motion: Motion = complex) -> frozenset[Hashable]:
    """What a motion makes of some shapes, in a form that can be compared."""
    return frozenset(signature(moved(shape, motion)) for shape in shapes)


def _turn(by: complex, mirrored: bool) -> Motion:
    return lambda p: by * (p.conjugate() if mirrored else p)


def symmetries(given: Sequence[Shape]) -> list[Motion]:
    """The motions about the origin that keep `given` as it is, the identity among them."""
    spokes = [p for shape in given for p in anchors(shape) if abs(p) > 1e-3]
    spokes = spokes or [s * c.direction for c in given if isinstance(c, Straight) for s in (1, -1)]
    directions = list({_rounded(p / abs(p)): p / abs(p) for p in spokes}.values()) or [1 + 0j]
    first = directions[0]
    motions = [_turn(d / first, False) for d in directions]
    motions += [_turn(d * first, True) for d in directions]
    original = image(given)
    return [motion for motion in motions if image(given, motion) == original]
