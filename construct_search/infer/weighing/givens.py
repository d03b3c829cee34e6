"""Finds the relations among the givens themselves."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from construct_search.infer.candidates.common import candidates
from construct_search.infer.candidates.marks import marked
from construct_search.infer.candidates.scene import Scene
from construct_search.infer.equations import (
    Relation,
    Salience,
    joints,
    mentioned,
)
from construct_search.infer.layout import Layout
from construct_search.infer.weighing.choosing import Chooser, Footing, belief_on, joined, settled
from construct_search.infer.weighing.evidence import (
    account_of,
)

# What is left of a hidden coincidence's odds. A missed one costs a move or two, and a false one
# the answer, so it is least where they are assumed whether or not the goal needs them.
UNSEEN = {"meant": 0.02, "if needed": 0.1, "chance": 0.1}
FOUR_SIDED = 3  # the relations that make a rectangle or a rhombus


def _of_givens(layout: Layout, relations: Sequence[Relation]) -> list[Relation]:
    return [r for r in relations if all(layout.items[k].is_known for k in mentioned(r))]


def _is_measured(relation: Relation) -> bool:
    return relation.salience >= Salience.MEASURED


def _is_evident(relation: Relation) -> bool:
    return relation.salience >= Salience.PLAIN or (
        _is_measured(relation) and relation.form == "parallel"
    )


def _is_squared_off(relation: Relation) -> bool:
    """Of the kinds that make rectangles, rhombuses and regular polygons."""
    is_regular = relation.form in ("perpendicular", "ratio", "rotated")
    return _is_evident(relation) or (_is_measured(relation) and is_regular)


class Givens:
    """The givens alone, with more or fewer of their coincidences assumed."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.movable = layout, layout.parameters_of("given", "implied")
        odds = np.array([accuracy.log_odds for accuracy in layout.diagram.accuracies])
        nothing = Footing((), np.zeros(layout.count), odds)
        self.start = joined(layout, nothing, _of_givens(layout, joints(layout)), self.movable)
        self._belief = belief_on(layout, self.start, self.movable)
        shown = [k for k, thing in enumerate(layout.items) if thing.is_known]
        scene = Scene(layout, shown, self.start.vector, self._belief.play)
        unseen = UNSEEN[layout.diagram.coincidences]
        self._candidates = [
            r._replace(odds=unseen * r.odds) if r.salience == Salience.HIDDEN else r
            for r in candidates(scene)
        ]
        self._candidates += _of_givens(layout, marked(layout.diagram))

    def assuming(self, is_allowed: Callable[[Relation], bool] = lambda _: True) -> Footing:
        allowed = list(filter(is_allowed, self._candidates))
        chooser = Chooser(self.layout, self.start, allowed, self.movable)
        account = account_of(chooser, chooser.run(self._belief))
        if account.is_exact and account.is_sound.all():
            return account.footing
        footing = Footing(account.sound_equations(), self.start.vector, account.footing.odds)
        return settled(self.layout, footing, self.movable)

    def readings(self) -> Iterator[Footing]:
        """From the most cautious on.

        A coincidence in a sketch may be chance, and a construction that leant on it would be
        wrong. So a lone or hidden one is assumed only if the goal is unexplained without it.
        """
        coincidences = self.layout.diagram.coincidences
        if coincidences == "chance":
            yield self._without_lone(_is_squared_off, FOUR_SIDED)
            return
        if coincidences == "if needed":
            yield self._without_lone(_is_measured, 2)
            yield self.assuming(_is_measured)
        yield self.assuming()

    def _without_lone(self, is_allowed: Callable[[Relation], bool], fewest: int) -> Footing:
        """Coincidences that come together make a known shape. Else only the evident are meant."""
        footing = self.assuming(is_allowed)
        faint = [r for r, _ in footing.equations if r.salience == Salience.MEASURED]
        is_shape = len(faint) >= fewest or any(r.form == "rotated" for r in faint)
        return footing if is_shape or all(map(_is_evident, faint)) else self.assuming(_is_evident)
