"""One attempt at a task, round by round.

A round lists what the tools would draw from the points in focus, looks for two such curves
through each subgoal, and plans the cheapest. Only what the goal comes to rest on is kept.
"""

import contextlib
from collections.abc import Sequence

import numpy as np

from construct_search.drafting.pen import Node, Pen
from construct_search.geometry.shapes import Point, Shape
from construct_search.model.replay import BrokenStep
from construct_search.search.planner import subgoals
from construct_search.search.planner.candidates import KNOWN
from construct_search.search.planner.routes import Router
from construct_search.search.planner.start import Start
from construct_search.search.planner.style import Style
from construct_search.search.planner.subgoals import some_of
from construct_search.search.planner.task import Task
from construct_search.search.planner.view import View
from construct_search.search.planner.ways import add_reached, ways_to

SUBGOALS = 32  # of the solved figure's, that one round looks for
AUXILIARY, SEARCHED = 360, 120  # points that one round derives from it, and that it looks hard for
ADOPTED = 3  # subgoals in one round, not counting those that cost next to nothing
NEWEST = 2  # of those, that stay in focus
GUESSES, LIKELY = 3, 40  # points that are guessed at a time, and from how many of the cheapest
LEADS = 3
SHARING, SLACK = 1.3, 3  # an estimate may be so many times too high, and so many moves more
CHANCE = 0.3  # of each of the rarer things that a round may try
SHARED = 0.6  # the chance that an attempt looks at a second solution too
IMAGE_PATIENCE = 2  # rounds that gain nothing, before another similar figure is tried


def _shapes(nodes: Sequence[Node]) -> list[Shape]:
    return [node.shape for node in nodes]


class Attempt:
    """It has succeeded when nothing is `missing`, and the goal is then in `results`."""

    def __init__(self, task: Task, style: Style, pen: Pen, rng: np.random.Generator) -> None:
        self.task, self.style, self.pen, self.rng = task, style, pen, rng
        self.start = Start(task, style, pen, rng)
        self.missing, self.subgoals = list(task.goal), list(task.subgoals)
        if task.shared and rng.random() < SHARED:
            self.subgoals += task.shared[rng.integers(len(task.shared))]
        self.images: list[Shape] = []  # a similar figure, which may be easier to draw
        self.leads: list[Shape] = []  # unknown points that have one locus within reach
        self.results: list[Node] = []
        self.adopted: list[Node] = []  # subgoals that were reached, the latest first
        self.guesses: list[Node] = []
        self.idle = 0

    @property
    def _known(self) -> list[Node]:
        return [*self.start.objects, *self.results, *self.adopted]

    def _view(self) -> View:
        style, rng = self.style, self.rng
        points = [node for node in self._known if node.is_point]
        first = [*self.guesses, *self.adopted[:NEWEST], *some_of(points, len(points), rng)]
        if self.guesses and self.guesses == self.start.landmarks:
            settings = style.landmark_round(len(self.guesses), rng)
        elif self.idle or (not style.is_hasty and rng.random() < CHANCE):
            settings = style.unusual_round(len(self.guesses), rng)
        else:
            settings = style.usual_round(bool(self.adopted), rng)
        return View(
            self.pen, [*dict.fromkeys(first + self._known)], self.start.measured, settings, rng
        )

    def _adopt(self, aim: Shape, node: Node) -> None:
        if aim in self.missing:
            self.results.append(self.pen.draw(node))
        else:
            self.adopted.insert(0, node)
        for aims in (self.missing, self.subgoals, self.images, self.leads):
            aims[:] = [other for other in aims if other != aim]

    def _adopt_reached(self, view: View, router: Router) -> bool:
        """Plans the cheapest aims in reach, and says whether there was one."""
        style, required, before = self.style, len(self.missing), len(self._known)
        optional = [*some_of(self.subgoals, SUBGOALS, self.rng), *self.images, *self.leads]
        aims = [*self.missing, *optional]
        ways = ways_to(router, np.array([subgoals.probe(aim, self.rng) for aim in aims]))
        is_point = [isinstance(aim, Point) for aim in aims]
        costs = np.where(is_point, ways.pair_costs[:, 0], ways.curve_costs[:, 0])
        ranks = costs + style.noise * self.rng.random(len(aims))
        ranks[:required] -= style.eagerness
        room, order, gains = style.limit - self.pen.drawn.bit_count(), np.argsort(ranks), 0
        for k in order[costs[order] <= SHARING * room + SLACK]:
            if gains >= ADOPTED or (gains and k < required and not style.is_hasty):
                break  # what was just adopted may give a cheaper way
            with contextlib.suppress(BrokenStep):
                if (cost := self.pen.cost(node := view.reach(aims[k], ways, k))) <= room:
                    self._adopt(aims[k], node)
                    gains += k < required or cost > 1
                    if k < required and not (style.is_hasty and self.missing):
                        break
        return len(self._known) > before

    def _analyse(self, view: View, router: Router) -> tuple[list[int], list[int]]:
        """Adds the auxiliary points in reach to the library. It returns them, and some loci."""
        rng = self.rng
        known = _shapes([*self.guesses[GUESSES:], *self._known])
        unknown = [*self.leads, *self.missing, *self.images, *self.subgoals]
        aims, is_unknown = subgoals.auxiliary_points(known, unknown, AUXILIARY, rng)
        ways = ways_to(router, aims, SEARCHED)
        is_lead = is_unknown & (ways.curves[:, 0] >= 0) & ~ways.is_reached
        leads = some_of(np.flatnonzero(is_lead).tolist(), LEADS - 1, rng) if self.idle else []
        self.leads = [*(Point(complex(aims[k])) for k in leads), *self.leads][:LEADS]
        return add_reached(view.library, aims, ways).tolist(), ways.curves[leads, 0].tolist()

    def _guess(self, view: View, bridges: Sequence[int], loci: Sequence[int]) -> None:
        """Brings into focus some bridges, the landmarks, or just points that are cheap."""
        library, rng = view.library, self.rng
        if (self.idle == 1 or rng.random() < CHANCE) and self.start.landmarks:
            self.guesses = [*self.start.landmarks]
            return
        cheap = library.points[library.all.tool[library.points] != KNOWN][:LIKELY]
        picks = some_of(bridges, rng.integers(GUESSES), rng)
        picks += some_of(cheap.tolist(), GUESSES - len(picks), rng)
        self.guesses = self.guesses[: rng.integers(GUESSES)]
        for candidate in (*loci, *reversed(picks)):
            with contextlib.suppress(BrokenStep):
                self.guesses.insert(0, view.planned(candidate))

    def _imagine(self, router: Router) -> None:
        """Now and then, takes a similar figure's points as subgoals."""
        has_lengths = bool(self.start.measured)
        is_stuck = self.idle > IMAGE_PATIENCE * bool(self.images)
        if is_stuck and self.rng.random() < CHANCE * (1 + has_lengths):
            known = _shapes([node for node in self._known if node.op != "free_point"])
            is_movable = has_lengths and self.rng.random() > CHANCE
            unknown = [*self.missing, *self.subgoals]
            self.images = subgoals.similar_figure(router, known, unknown, is_movable)

    def advance(self) -> bool:
        """One round. It says whether another is worth while."""
        view = self._view()
        router = Router(view.library, view.spans, bool(self.idle or self.start.measured))
        if self.style.is_hasty and not self.idle and self._adopt_reached(view, router):
            return True
        bridges, loci = self._analyse(view, router)
        self._imagine(router)
        self.idle = 0 if self._adopt_reached(view, router) else self.idle + 1
        if self.idle:
            self._guess(view, bridges, loci)
        return self.idle <= self.style.patience
