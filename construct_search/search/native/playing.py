"""Plays moves in a workspace and takes them back, and keeps its survey of the targets true."""

import numpy as np

from construct_search.search import moves
from construct_search.search.instance import MAX_POINTS
from construct_search.search.native.compiling import called, inlined
from construct_search.search.native.formulas import (
    Curve,
    Point,
    chord,
    chord_end,
    circle_through,
    covers,
    is_circle,
    is_whole,
    lies_on,
    line_through,
    same_point,
)
from construct_search.search.native.tables import column
from construct_search.search.native.workspace import (
    ABSENT,
    CURVE_BLOCK,
    POINT_BLOCK,
    FreePoints,
    Workspace,
)

# Work is counted, not timed. These are about what each part takes on one core.
NANOSECONDS_PER_CROSSING, NANOSECONDS_PER_TARGET, NANOSECONDS_PER_CHECK = 40, 15, 50

Index = int | np.int64  # a literal is cast, or numba would compile the function once more for it

pack, unpack = inlined(moves.pack), inlined(moves.unpack)


@inlined
def blocks(count: int, size: int) -> int:
    """How many blocks hold so many objects."""
    return (count + size - 1) // size


@inlined
def slot(block: int, size: int, lane: int) -> int:
    """An index that is unsigned, so that numba adds no code for a negative one."""
    return np.uint64(block * size + lane)  # type: ignore[return-value]


@inlined
def point(w: Workspace, k: int) -> Point:
    """One of the figure's points."""
    return w.x[k], w.y[k]


@inlined
def target_point(w: Workspace, k: int) -> Point:
    """One of the wanted points."""
    return w.target_points[0, k], w.target_points[1, k]


@inlined
def curve_of(w: Workspace, code: int) -> Curve:
    """The line or circle that a move draws."""
    later, earlier, which = unpack(code)
    if which == moves.LINE_THROUGH:
        return line_through(point(w, later), point(w, earlier))
    if which == moves.ABOUT_LATER:
        return circle_through(point(w, later), point(w, earlier))
    return circle_through(point(w, earlier), point(w, later))


@called
def is_candidate(w: Workspace, code: int) -> bool:
    """Whether a move is allowed, draws a new curve, and uses the earliest points that define it."""
    later, earlier, which = unpack(code)
    if not (w.has_lines if which == moves.LINE_THROUGH else w.has_circles):
        return False
    w.nanoseconds += NANOSECONDS_PER_CHECK
    curve = curve_of(w, code)
    before = earlier if which == moves.ABOUT_LATER else later
    has_rival = False
    for block in range(blocks(before, POINT_BLOCK)):
        for lane in range(POINT_BLOCK):
            k = block * POINT_BLOCK + lane
            is_on = lies_on(point(w, slot(block, POINT_BLOCK, lane)), curve)
            has_rival |= is_on & (k < before) & (k != earlier)
    if has_rival:
        return False
    for k in range(w.curve_count):  # noqa: SIM110
        if covers(column(w.curves, k), curve):
            return False
    return True


@called
def index_of(w: Workspace, x: float, y: float) -> int:
    """Which of the figure's points is at a place, or ABSENT."""
    found = ABSENT
    for block in range(blocks(w.point_count, POINT_BLOCK)):
        for lane in range(POINT_BLOCK):
            is_same = same_point(point(w, slot(block, POINT_BLOCK, lane)), (x, y))
            found = min(found, block * POINT_BLOCK + lane if is_same else ABSENT)
    return found if found < w.point_count else ABSENT


@called
def find_crossings(w: Workspace, curve: Curve) -> None:
    """Fills `crossings` with the two places, or NaN, where a curve meets each of the figure's."""
    w.nanoseconds += NANOSECONDS_PER_CROSSING * w.curve_count
    for block in range(blocks(w.curve_count, CURVE_BLOCK)):
        for lane in range(CURVE_BLOCK):
            k = slot(block, CURVE_BLOCK, lane)
            other = column(w.curves, k)
            common = chord(curve, other)
            w.crossings[0, k], w.crossings[1, k] = chord_end(curve, other, common, 1.0)
            w.crossings[2, k], w.crossings[3, k] = chord_end(curve, other, common, -1.0)


@inlined
def _bit(w: Workspace, k: int) -> int:
    return (1 << k) * is_whole(column(w.curves, k))


@called
def _mark(w: Workspace, k: int) -> None:
    """Notes which points lie on a curve and which is its centre, and forgets all later curves."""
    curve, earlier, bit = column(w.curves, k), (1 << k) - 1, _bit(w, k)
    centre_bit = bit if is_circle(curve) else 0
    for block in range(blocks(w.point_count, POINT_BLOCK)):
        for lane in range(POINT_BLOCK):
            j = slot(block, POINT_BLOCK, lane)
            w.on[j] = w.on[j] & earlier | (bit if lies_on(point(w, j), curve) else 0)
            w.about[j] = w.about[j] & earlier | (
                centre_bit if same_point(point(w, j), curve) else 0
            )


@inlined
def _note(earliest_two: np.ndarray, k: int, index: int) -> None:
    if earliest_two[k, 0] == ABSENT:
        earliest_two[k, 0] = index
    elif earliest_two[k, 1] == ABSENT:
        earliest_two[k, 1] = index


@inlined
def _unless_gone(index: int, count: Index) -> int:
    return index if index < count else ABSENT


@called
def _survey(w: Workspace, old_points: Index, old_curves: Index) -> None:
    """Compares the targets with the points and curves that came after the old ones."""
    w.nanoseconds += NANOSECONDS_PER_TARGET * (w.target_point_count + w.target_curve_count)
    for k in range(w.target_point_count):
        wanted = target_point(w, k)
        for n in range(2):
            w.curves_through[k, n] = _unless_gone(w.curves_through[k, n], old_curves)
        for c in range(old_curves, w.curve_count):
            if lies_on(wanted, column(w.curves, c)):
                _note(w.curves_through, k, c)
        if w.point_at[k] >= old_points:
            w.point_at[k] = index_of(w, wanted[0], wanted[1])
    for k in range(w.target_curve_count):
        curve = column(w.target_curves, k)
        for n in range(2):
            w.points_on[k, n] = _unless_gone(w.points_on[k, n], old_points)
        for j in range(old_points, w.point_count):
            if lies_on(point(w, j), curve):
                _note(w.points_on, k, j)
        w.drawn_as[k] = _unless_gone(w.drawn_as[k], old_curves)
        for c in range(old_curves, w.curve_count):
            if covers(column(w.curves, c), curve):
                w.drawn_as[k] = min(w.drawn_as[k], c)


@inlined
def _add_point(w: Workspace, x: float, y: float, on: int) -> None:
    k = index_of(w, x, y)
    if k != ABSENT:
        w.on[k] |= on
    elif w.point_count < MAX_POINTS:
        k = w.point_count
        w.x[k], w.y[k], w.on[k], w.about[k] = x, y, on, 0
        w.point_count += 1


@called
def start(w: Workspace, free_points: FreePoints, root: int) -> None:
    """Goes back to the givens, with one set of free points."""
    w.point_count, w.curve_count = w.given_points, w.given_curves
    for k in range(w.point_count):
        w.on[k] = w.about[k] = 0
    for k in range(free_points.shape[1]):
        if not np.isnan(free_points[root, k, 0]):
            _add_point(w, free_points[root, k, 0], free_points[root, k, 1], 0)
    for k in range(w.curve_count):
        _mark(w, k)
    _survey(w, np.int64(0), np.int64(0))


@called
def play(w: Workspace, code: int) -> None:
    """Adds a move's curve, and the new points where it meets the others."""
    curve, new, old_points = curve_of(w, code), w.curve_count, w.point_count
    find_crossings(w, curve)
    for component in range(len(curve)):
        w.curves[component, new] = curve[component]
    _mark(w, new)
    for k in range(new):
        for row in (0, 2):
            if not np.isnan(w.crossings[row, k]):
                _add_point(w, w.crossings[row, k], w.crossings[row + 1, k], 1 << new | _bit(w, k))
    w.points_before[new] = old_points
    w.curve_count += 1
    _survey(w, old_points, new)


@inlined
def take_back(w: Workspace) -> None:
    """Undoes the last move."""
    w.curve_count -= 1
    w.point_count = w.points_before[w.curve_count]
