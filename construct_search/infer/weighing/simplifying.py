"""Restates an explanation with few unknowns and no repeats, for people and solvers alike."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from construct_search.infer.equations import RANK_CUTOFF, WEAKEST, Relation, System
from construct_search.infer.layout import Layout, Vector
from construct_search.infer.terms import Term, item, items_in
from construct_search.infer.weighing.choosing import Mask


def _solved_forms(relation: Relation) -> Iterator[Relation]:
    """The ways to write a relation of positions as one point in terms of others."""
    ways: list[tuple[str, tuple[Term | str, ...]]] = []
    match relation.form, relation.operands:
        case "same", (p, q):
            ways = [("same", (p, q)), ("same", (q, p))]
        case "midpoint", (p, a, b):
            ways = [("midpoint", (p, a, b)), ("opposite", (a, b, p)), ("opposite", (b, a, p))]
        case "divides", (p, a, b, share):
            ways = [("divides", (p, a, b, share)), ("divides", (b, a, p, f"1 / ({share})"))]
        case "rotated", (p, q, pivot, turn):
            ways = [("rotated", (p, q, pivot, turn)), ("rotated", (q, p, pivot, f"-{turn}"))]
    yield from (relation._replace(form=form, operands=operands) for form, operands in ways)


def definitions(layout: Layout, holding: Sequence[Relation], sought: set[int]) -> list[Relation]:
    """Relations that each give one of the sought points outright, in an order that works.

    Where none will do, the next point is left to be found by conditions.
    """
    points = [k for k in sorted(sought) if not (layout.is_line[k] or layout.is_circle[k])]
    ready = {k for k, thing in enumerate(layout.items) if thing.role == "given"}
    ready |= {k for k in points if layout.items[k].is_known}
    ways = []
    for way in (way for r in sorted(holding, key=lambda r: -r.odds) for way in _solved_forms(r)):
        needs = set().union(*(items_in(o) for o in way.operands[1:] if isinstance(o, Term)))
        ways.append((way, needs))
    found: list[Relation] = []
    while open_points := {item(k): k for k in points if k not in ready}:
        usable = (way for way, needs in ways if way.operands[0] in open_points and needs <= ready)
        if chosen := next(usable, None):
            found.append(chosen)
        defined = [k for point, k in open_points.items() if chosen and point == chosen.operands[0]]
        ready.add(min(defined or open_points.values()))
    return found


def without_repeats(
    layout: Layout, relations: Sequence[Relation], vector: Vector, movable: Mask, spared: int = 0
) -> list[Relation]:
    """Without those that the rest imply, but for the first few, and for the ends of curves."""
    slopes = System(layout, relations).linearised(vector)[1][:, movable]
    slopes /= np.maximum(np.linalg.norm(slopes, axis=1, keepdims=True), RANK_CUTOFF)
    ends = {(item(p), item(k)) for k, thing in enumerate(layout.items) for p in thing.ends}
    is_kept = np.ones(len(relations), bool)

    def rank() -> int:
        rows = np.vstack([slopes[is_kept].real, slopes[is_kept].imag, np.zeros(movable.sum())])
        return int(np.linalg.matrix_rank(rows, WEAKEST))

    full = rank()
    if np.count_nonzero(slopes.imag.any(1)) + len(relations) > full:
        for k in reversed(range(spared, len(relations))):
            is_kept[k] = False
            is_kept[k] = relations[k].operands in ends or rank() < full
    return list(itertools.compress(relations, is_kept))
