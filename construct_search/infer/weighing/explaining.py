"""Finds the simplest relations that fix the goal, and any rival to them."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from construct_search.infer.candidates import lengths
from construct_search.infer.candidates.common import candidates
from construct_search.infer.candidates.marks import marked
from construct_search.infer.candidates.scene import Scene
from construct_search.infer.equations import (
    Equation,
    Relation,
    System,
    joints,
    mentioned,
)
from construct_search.infer.layout import Layout, Vector
from construct_search.infer.weighing.belief import MARK_SLACK, Belief
from construct_search.infer.weighing.choosing import (
    Chooser,
    Footing,
    Mask,
    belief_on,
    joined,
    settled,
)
from construct_search.infer.weighing.evidence import (
    Account,
    account_of,
    dependence,
    evidence,
    fixes,
    needed_turns,
)
from construct_search.infer.weighing.givens import Givens
from construct_search.infer.weighing.simplifying import definitions, without_repeats

Rivals = tuple[Relation, Relation]  # one that was assumed, and one that does as well

MARGIN = np.log(10)  # by which an explanation must beat its rival
THREAT = MARGIN + 1  # a relation that comes this close at its turn is followed up
MAX_RIVALS = 4
SAME_GOAL = 1e-10  # of the figure's size: ten times what Newton's method leaves


class Explanation(NamedTuple):
    vector: Vector
    of_givens: list[Relation]
    of_goal: list[Relation]
    defining: int  # how many of those, at the start, each give a point outright
    equations: tuple[Equation, ...]  # all those of the goal and its helpers
    is_fixed: Mask
    fixes_goal: bool
    rivals: Rivals | None


class _Goal:
    """The goal, on one reading of the givens."""

    def __init__(self, layout: Layout, givens: Footing) -> None:
        self.layout, self.givens = layout, givens
        self.movable = layout.parameters_of("goal", "helper")
        self.wanted = layout.parameters_of("goal")
        self.start = joined(layout, givens, joints(layout), self.movable)
        self.belief = belief_on(layout, self.start, self.movable)

    def _scene(self, footing: Footing, belief: Belief) -> Scene:
        return Scene(self.layout, range(len(self.layout.items)), footing.vector, belief.play)

    def _alternatives(self, chooser: Chooser, account: Account) -> Iterator[Account]:
        """What comes of taking, at some turn, a relation that was nearly as good."""
        needed, threats = needed_turns(account, self.wanted), []
        for k in range(len(account.turns) - 1) if needed is None else needed:
            turn = account.turns[k]
            others = np.where(account.holds[turn.scores.live], -np.inf, turn.merits)
            if (lead := turn.merits[turn.pick] - others.max()) < THREAT:
                threats.append((lead, k, turn.picking(others)))
        for _, k, turn in sorted(threats)[:MAX_RIVALS]:
            yield account_of(chooser, chooser.run(self.belief, [*account.turns[:k], turn]))

    def _best(self, relations: list[Relation]) -> tuple[Account, Rivals | None]:
        chooser = Chooser(self.layout, self.start, relations, self.movable)
        first = account_of(chooser, chooser.run(self.belief))
        accounts = [first, *self._alternatives(chooser, first)]
        weights = [evidence(account, self.start.odds, self.wanted) for account in accounts]
        best = accounts[int(np.argmax(weights))]
        for other, weight in zip(accounts, weights, strict=True):
            apart = np.abs(other.footing.vector - best.footing.vector)[self.wanted].max()
            if weight > max(weights) - MARGIN and apart > SAME_GOAL:
                mine = [t.relation for t in best.turns[:-1] if not other.holds[t.relation]]
                theirs = [t.relation for t in other.turns[:-1] if not best.holds[t.relation]]
                if mine and theirs:
                    return best, (relations[mine[0]], relations[theirs[0]])
        return best, None

    def _kept(self, account: Account) -> tuple[list[Relation], set[int], Mask]:
        """The relations that fix the goal, its ends and what they mention, and those items."""
        is_fixed, needs = dependence(account.slopes, account.is_sound)
        items, owner = self.layout.items, self.layout.owner
        goal = {k for k, thing in enumerate(items) if thing.role == "goal"}
        reached, seen, kept = goal.union(*(items[k].ends for k in goal)), set[int](), []
        while reached != seen:
            seen = reached
            is_needed = needs[np.isin(owner, list(seen)) & is_fixed].any(0)
            kept = [account.footing.equations[k].relation for k in np.flatnonzero(is_needed)]
            reached = seen.union(*map(mentioned, kept))
        fixed = {k for k in reached if items[k].is_known or is_fixed[owner == k].all()}
        return list(dict.fromkeys(kept)), fixed, is_fixed

    def _explanation(
        self, account: Account, relations: list[Relation], rivals: Rivals | None
    ) -> Explanation:
        layout, vector = self.layout, account.footing.vector
        kept, fixed, is_fixed = self._kept(account)
        defining = definitions(layout, list(itertools.compress(relations, account.holds)), fixed)
        return Explanation(
            vector,
            without_repeats(layout, self.givens.relations, vector, ~self.movable),
            without_repeats(layout, defining + kept, vector, self.movable, len(defining)),
            len(defining),
            account.sound_equations()[len(self.givens.equations) :],
            is_fixed,
            fixes(account, self.wanted),
            rivals,
        )

    def explained(self) -> Explanation:
        scene = self._scene(self.start, self.belief)
        relations = candidates(scene) + marked(self.layout.diagram)
        account, rivals = self._best(relations)
        if not fixes(account, self.wanted):
            sound = self.start._replace(equations=account.sound_equations())
            sound = settled(self.layout, sound, self.movable)
            scene = self._scene(sound, belief_on(self.layout, sound, self.movable))
            if rare := list(lengths.sums(scene)):
                account, rivals = self._best(relations := relations + rare)
        return self._explanation(account, relations, rivals)


def explain_goal(layout: Layout, givens: Footing) -> Explanation:
    """The best explanation of the goal, on one reading of the givens."""
    return _Goal(layout, givens).explained()


def explain(layout: Layout) -> Explanation:
    """The best explanation of a diagram that assumes least of its givens."""
    tried: list[Explanation] = []
    seen: list[Vector] = []
    for givens in Givens(layout).readings():
        if any(np.abs(vector - givens.vector).max() < SAME_GOAL for vector in seen):
            continue
        seen.append(givens.vector)
        explanation = explain_goal(layout, givens)
        if explanation.fixes_goal and not explanation.rivals:
            # Rivals that a coincidence would make one are no reason to assume it.
            for earlier in (e for e in tried if e.fixes_goal and e.rivals):
                if System(layout, earlier.rivals or ()).holds(explanation.vector).all():
                    return earlier._replace(rivals=None)
            return explanation
        tried.append(explanation)
    return max(tried, key=lambda explanation: explanation.fixes_goal)


def contradicted(layout: Layout, vector: Vector) -> Relation | None:
    """A relation that the marks state and that a figure is far from."""
    marks = marked(layout.diagram)
    residuals, slopes = System(layout, marks).linearised(vector)
    is_far = np.abs(residuals) > MARK_SLACK * np.linalg.norm(slopes, axis=1)
    return marks[int(is_far.argmax())] if is_far.any() else None
