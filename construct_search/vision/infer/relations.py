"""The relations that a figure may show, each with the odds that a diagram would intend it."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from construct_search.vision.infer.quantities import Kind, Model, Quantity, Vector
from construct_search.vision.infer.scene import (
    HIDDEN,
    MEASURED,
    PARALLEL,
    PLAIN,
    ROUGHLY,
    Names,
    Relation,
    Scene,
    Terms,
)

CROWDING = 0.75  # how fast a relation's odds fall with the number of its kind on offer
RATIOS = {"": (1, 0.7), "2·": (2, 0.06), "√2·": (2**0.5, 0.05), "√3·": (3**0.5, 0.03),
          "3·": (3, 0.02), "φ·": ((1 + 5**0.5) / 2, 0.01), "√5·": (5**0.5, 0.005)}  # fmt: skip
DEGREES = {0: 0.4, 90: 0.4, 60: 0.08, 45: 0.06, 30: 0.05, 15: 0.02, 75: 0.01,
           72: 0.006, 36: 0.006, 54: 0.003, 18: 0.003, 22.5: 0.003}  # fmt: skip


_IN_WORDS: dict[float, str] = {0: "are parallel", 90: "are perpendicular"}
_AXES: tuple[Kind, ...] = ("x", "y")


class _Measure(NamedTuple):
    """A length or a direction, and how much it draws the eye."""

    name: str
    quantity: Quantity
    weight: float
    spots: frozenset[int] = frozenset()


def _share(count: float) -> float:
    return max(count, 1.0) ** -CROWDING


def _joints(scene: Scene) -> Iterator[Relation]:
    model = scene.model
    pairs = {
        (p, k) for p, spot in enumerate(model.spots) if spot.role != "centre" for k in spot.curves
    }
    pairs |= {
        (p, k) for k, trace in enumerate(model.figure.traces) for p in trace.ends if p is not None
    }
    for p, k in sorted(pairs):
        is_circle = model.figure.traces[k].stroke.carrier.radius
        yield (scene.on_circle if is_circle else scene.on_line)(p, model.slot[k], math.inf)


def _contacts(scene: Scene) -> Iterator[Relation]:
    model, names = scene.model, scene.names
    odds = 2 * _share(len(model.spots) * (len(model.lines) + len(model.circles)))
    for p, line in np.argwhere(np.abs(scene.offset) < ROUGHLY):
        is_drawn = np.abs(model.lines[line].support - model.spots[p].at).min() < 0.3 * model.size
        yield scene.on_line(p, line, odds if is_drawn else odds / 10)
    for k, centre in enumerate(model.centres):
        radius: Quantity = ("radius", k, 0, 0)
        for p in np.flatnonzero(
            np.abs(np.abs(scene.at - scene.at[centre]) - scene.radius[k]) < ROUGHLY
        ).tolist():
            yield scene.on_circle(p, k, odds)
        for line, offset in enumerate(scene.offset[centre]):
            terms: Terms = ((np.sign(offset), ("offset", centre, line, 0)), (-1, radius))
            yield Relation(
                f"{names.lines[line]} touches {names.circles[k]}", 0.3, (terms,), salience=PLAIN
            )
        for other, (mine, theirs) in itertools.product(range(k), ((1, 1), (1, -1), (-1, 1))):
            apart: Quantity = ("apart", centre, model.centres[other], 0)
            terms = ((1, apart), (-mine, radius), (-theirs, ("radius", other, 0, 0)))
            if centre != model.centres[other]:
                yield Relation(
                    f"{names.circles[other]} touches {names.circles[k]}",
                    0.2,
                    (terms,),
                    salience=PLAIN,
                )


def _pairings(measures: Sequence[_Measure], bonus: float) -> np.ndarray:
    """The odds of picking each two measures. Those that share a point are likelier."""
    weight = np.array([measure.weight for measure in measures])
    share = np.array([[bool(a.spots & b.spots) for a in measures] for b in measures])
    odds = np.outer(weight, weight) * np.where(share, bonus, 1) * (1 - np.eye(len(weight)))
    return odds * _share(odds.sum() / 2)


def _salience(first: _Measure, second: _Measure) -> int:
    return MEASURED if min(first.weight, second.weight) >= 1 else HIDDEN


def _lengths(scene: Scene) -> Iterator[Relation]:
    model, names, measures = scene.model, scene.names, []
    for p, q in itertools.combinations(range(len(model.spots)), 2):
        ends, is_marked = frozenset((p, q)), p in scene.marked and q in scene.marked
        weight = (
            1
            if ends in scene.segments
            else 0.4
            if (scene.on[p] & scene.on[q]).any()
            else 0.25 * is_marked
        )
        measures += [_Measure(scene.word(p, q), ("apart", p, q, 0), weight, ends)] if weight else []
    measures += [
        _Measure(f"the radius of {name}", ("radius", k, 0, 0), 1)
        for k, name in enumerate(names.circles)
    ]
    measures += [
        _Measure(
            f"the distance from {names.spots[p]} to {name}",
            ("offset", p, k, 0),
            0.1,
            frozenset([p]),
        )
        for p in scene.marked
        for k, name in enumerate(names.lines)
        if model.spots[p].role == "dot" and not scene.on[p, k]
    ]
    if len(measures) < 2:
        return
    signed, odds = scene.values([m.quantity for m in measures]), _pairings(measures, 3)
    length = np.abs(signed)
    for symbol, (ratio, liking) in RATIOS.items():
        for a, b in np.argwhere(
            (np.abs(length[:, None] - ratio * length) < ROUGHLY) & (length > 3 * ROUGHLY)
        ):
            if a < b or (a > b and ratio != 1):
                terms = (
                    (np.sign(signed[a]), measures[a].quantity),
                    (-ratio * np.sign(signed[b]), measures[b].quantity),
                )
                yield Relation(
                    f"{measures[a].name} = {symbol}{measures[b].name}",
                    liking * odds[a, b],
                    (terms,),
                    0.0,
                    _salience(measures[a], measures[b]) if ratio == 1 else HIDDEN,
                )


def _turned(
    text: str, odds: float, terms: Terms, now: float, wanted: float, size: float
) -> Relation:
    """The relation that brings a sum of angles to `wanted`, give or take half turns."""
    return Relation(
        text, odds, (terms,), size * (wanted + math.pi * round((now - wanted) / math.pi))
    )


def _angles(scene: Scene) -> Iterator[Relation]:
    size, lines = scene.model.size, scene.names.lines
    measures = [_Measure(name, ("angle", k, 0, 0), 1) for k, name in enumerate(lines)]
    measures += [
        _Measure(scene.word(p, q), ("heading", p, q, 0), 0.2, frozenset((p, q)))
        for p, q in itertools.combinations(scene.marked, 2)
        if not (scene.on[p] & scene.on[q]).any()
    ]
    if len(measures) < 2:
        return
    heading, odds = scene.values([m.quantity for m in measures]) / size, _pairings(measures, 1)
    between = heading[:, None] - heading
    for degrees, liking in DEGREES.items():
        off = (between - math.radians(degrees) + math.pi / 2) % math.pi - math.pi / 2
        for a, b in np.argwhere(np.abs(off) < math.radians(1.5)):
            if a < b or (a > b and degrees % 90):
                how = _IN_WORDS.get(degrees, f"make {degrees}°")
                terms = (1, measures[a].quantity), (-1, measures[b].quantity)
                text = f"{measures[a].name} and {measures[b].name} {how}"
                relation = _turned(
                    text, liking * odds[a, b], terms, between[a, b], math.radians(degrees), size
                )
                yield relation._replace(
                    salience=PARALLEL
                    if degrees == 0 and b < len(lines)
                    else _salience(measures[a], measures[b])
                )


def _mirrored_lines(scene: Scene) -> Iterator[Relation]:
    """Equal angles at one point, and the line midway between two parallels."""
    names, angle = scene.names.lines, scene.angle
    fans = [np.flatnonzero(row)[:8] for row in scene.on if row.sum() > 2]
    choices = [
        (a, d, b, c)
        for fan in fans
        for a, d in itertools.combinations(fan, 2)
        for b, c in itertools.combinations_with_replacement(sorted({*fan} - {a, d}), 2)
        if b == c or a < b
    ]
    for a, d, b, c in choices:
        terms: Terms = tuple(
            (sign, ("angle", k, 0, 0)) for sign, k in ((1, a), (1, d), (-1, b), (-1, c))
        )
        text = f"the angle from {names[a]} to {names[b]} equals that from {names[c]} to {names[d]}"
        now = angle[a] + angle[d] - angle[b] - angle[c]
        yield _turned(
            text, (0.5 if b == c else 0.2) * _share(len(choices)), terms, now, 0, scene.model.size
        )
    cosine = np.cos(angle[:, None] - angle)
    for middle, row in enumerate(cosine):
        for a, b in itertools.combinations({*np.flatnonzero(np.abs(row) > 0.9999)} - {middle}, 2):
            terms = tuple(
                (w, ("level", k, 0, 0))
                for w, k in ((round(row[a]) / 2, a), (round(row[b]) / 2, b), (-1, middle))
            )
            yield Relation(
                f"{names[middle]} is midway between {names[a]} and {names[b]}", 0.1, (terms,)
            )


def _bisecting_points(scene: Scene) -> Iterator[Relation]:
    """A dot that halves the angle at a corner, though no line joins them."""
    dots = [p for p in scene.marked if scene.model.spots[p].role == "dot"]
    choices = [
        (corner, a, b, p)
        for corner in scene.marked
        for a, b in itertools.combinations(np.flatnonzero(scene.on[corner]).tolist(), 2)
        for p in dots
        if not (scene.on[p] & scene.on[corner]).any()
    ]
    for corner, a, b, p in choices:
        terms: Terms = (
            (1, ("angle", a, 0, 0)),
            (1, ("angle", b, 0, 0)),
            (-2, ("heading", corner, p, 0)),
        )
        now = scene.angle[a] + scene.angle[b] - 2 * np.angle(scene.at[p] - scene.at[corner])
        arms = f"{scene.names.lines[a]} and {scene.names.lines[b]}"
        text = f"{scene.word(corner, p)} halves the angle of {arms}"
        if abs(math.sin(now)) < 0.05:
            yield _turned(text, 0.15 * _share(len(choices)), terms, now, 0, scene.model.size)


def _balanced(text: str, odds: float, weights: Sequence[tuple[float, int]]) -> Relation:
    sums: tuple[Terms, ...] = tuple(
        tuple((w, (axis, p, 0, 0)) for w, p in weights) for axis in _AXES
    )
    return Relation(text, odds, sums, salience=PLAIN)  # two fits at once are no accident


def _middles(scene: Scene) -> Iterator[Relation]:
    model, names, at = scene.model, scene.names, scene.at
    for count, liking, what in ((2, 0.5, "midpoint"), (3, 0.05, "centroid"), (4, 0.03, "centroid")):
        groups = list(
            itertools.combinations(range(len(at)) if count == 2 else scene.marked[:10], count)
        )
        means = at[np.array(groups, int).reshape(-1, count)].mean(1)
        for g, p in np.argwhere(np.abs(means[:, None] - at) < ROUGHLY):
            text = f"{names.spots[p]} is the {what} of {scene.word(*groups[g])}"
            odds = liking * _share(len(groups) * (len(at) - count))
            if p not in groups[g]:
                yield _balanced(text, odds, [(-1, p), *((1 / count, q) for q in groups[g])])
    pairs = list(
        itertools.combinations([p for p in scene.marked if model.spots[p].role == "dot"], 2)
    )
    odds = 0.2 * _share(len(pairs))
    for p, q in pairs:
        middle = f"the midpoint of {scene.word(p, q)}"
        for k in np.flatnonzero(
            ~scene.on[p] & (np.abs(scene.offset[p] + scene.offset[q]) < 2 * ROUGHLY)
        ).tolist():
            terms: Terms = ((0.5, ("offset", p, k, 0)), (0.5, ("offset", q, k, 0)))
            yield Relation(f"{middle} is on {names.lines[k]}", odds, (terms,))
        for k, centre in enumerate(model.centres):
            terms = ((1, ("to_middle", p, q, centre)), (-1, ("radius", k, 0, 0)))
            yield Relation(f"{middle} is on {names.circles[k]}", odds, (terms,))


def candidates(model: Model, vector: Vector, names: Names) -> list[Relation]:
    """The figure's joints, and the relations that may hold in it."""
    scene = Scene(model, vector, names)
    kinds = (_joints, _contacts, _lengths, _angles, _mirrored_lines, _bisecting_points, _middles)
    return [relation for kind in kinds for relation in kind(scene)]
