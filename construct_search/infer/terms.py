"""The points, lines and measures that relations speak of, and their values on many figures."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Complex

Table = Complex[np.ndarray, "figures terms"]


class Term(NamedTuple):
    """One of the diagram's items, or a function of other terms."""

    kind: str
    parts: tuple["Term", ...] = ()
    item: int = -1


class Values(NamedTuple):
    """A point, a measure, or a curve's origin in `at`; a line's direction or a radius in `way`."""

    at: Table
    way: Table


def item(index: int) -> Term:
    return Term("item", item=index)


def term(kind: str, *parts: Term) -> Term:
    return Term(kind, parts)


def items_in(root: Term) -> set[int]:
    """The items that a term depends on."""
    return set().union(*map(items_in, root.parts)) if root.parts else {root.item}


def _local(point: Values, line: Values) -> Table:
    return (point.at - line.at) * line.way.conj()


def _crossing(first: Values, second: Values) -> Table:
    return first.at - first.way * _local(first, second).imag / (first.way / second.way).imag


def _area(*corners: Values) -> Table:
    spokes = [corner.at - corners[0].at for corner in corners[1:]]
    return np.abs(sum((u.conj() * v).imag for u, v in itertools.pairwise(spokes))) / 2


_FORMULAS: dict[str, Callable[..., Table]] = {
    "center": lambda circle: circle.at,
    "anchor": lambda line: line.at,
    "crossing": _crossing,
    "midpoint": lambda p, q: (p.at + q.at) / 2,
    "centroid": lambda *points: np.mean([p.at for p in points], 0),
    "foot": lambda p, line: line.at + _local(p, line).real * line.way,
    "reflect": lambda p, line: line.at + _local(p, line).conj() * line.way,
    "join": lambda p, _: p.at,
    "length": lambda p, q: np.abs(p.at - q.at),
    "radius": lambda circle: circle.way,
    "offset": lambda p, line: _local(p, line).imag,
    "distance": lambda p, line: np.abs(_local(p, line).imag),
    "clearance": lambda p, circle: np.abs(np.abs(p.at - circle.at) - circle.way),
    "area": _area,
    "heading": lambda line: np.angle(line.way),
}


class Program:
    """Evaluates some terms, with one array operation for all of a kind and depth."""

    def __init__(self, terms: Sequence[Term], items: int) -> None:
        self._columns = {item(k): (k, 0) for k in range(items)}
        self._rows: dict[tuple[int, str, int], list[list[int]]] = defaultdict(list)
        self._wanted = np.array([self._place(root)[0] for root in terms], int)
        self._steps = [(key[1], np.array(self._rows[key]).T) for key in sorted(self._rows)]

    def _place(self, root: Term) -> tuple[int, int]:
        """A term's column in the table, and its depth."""
        if (known := self._columns.get(root)) is None:
            columns, depths = zip(*map(self._place, root.parts), strict=True)
            known = self._columns[root] = len(self._columns), 1 + max(depths)
            self._rows[known[1], root.kind, len(columns)].append([known[0], *columns])
        return known

    def __call__(self, items: Values) -> Values:
        at, way = np.zeros((2, len(items.at), len(self._columns)), complex)
        at[:, : items.at.shape[1]], way[:, : items.at.shape[1]] = items
        with np.errstate(divide="ignore", invalid="ignore"):  # parallels have no crossing
            for kind, (target, *sources) in self._steps:
                parts = [Values(at[:, source], way[:, source]) for source in sources]
                at[:, target] = _FORMULAS[kind](*parts)
                if kind == "join":
                    step = parts[1].at - parts[0].at
                    way[:, target] = step / np.abs(step)
        return Values(at[:, self._wanted], way[:, self._wanted])
