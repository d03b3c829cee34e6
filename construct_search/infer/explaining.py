"""Finds the relations among the givens, and then the simplest ones that fix the goal."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from construct_search.infer import angles, contacts, lengths, polygons
from construct_search.infer.belief import MARK_SLACK
from construct_search.infer.choosing import Chooser, Footing, Mask, belief_on, joined, made_exact
from construct_search.infer.equations import (
    Equation,
    Relation,
    Salience,
    System,
    joints,
    without_repeats,
)
from construct_search.infer.evidence import (
    Account,
    account_of,
    dependence,
    evidence,
    fixes,
    needed_turns,
)
from construct_search.infer.layout import Layout, Vector
from construct_search.infer.marks import marked
from construct_search.infer.scene import Scene
from construct_search.infer.terms import items_in

Family = Callable[[Scene], Iterator[Relation]]
COMMON: tuple[Family, ...] = (
    contacts.on_lines,
    contacts.on_circles,
    contacts.touching_lines,
    contacts.touching_circles,
    contacts.centred,
    contacts.special_points,
    polygons.regular_polygons,
    polygons.inscribed_sides,
    lengths.divisions,
    lengths.ratios,
    angles.simple_angles,
    angles.equal_angles,
)
MARGIN = np.log(10)  # by which an explanation must beat its rival
THREAT = MARGIN + 1  # a relation that comes this close at its turn is followed up
MAX_RIVALS = 4
SAME_GOAL = 1e-10  # of the figure's size: ten times what Newton's method leaves


class Explanation(NamedTuple):
    vector: Vector
    of_givens: list[Relation]
    of_goal: list[Relation]
    equations: tuple[Equation, ...]  # all those of the goal and its helpers
    is_fixed: Mask
    fixes_goal: bool
    rivals: tuple[Relation, Relation] | None = None  # one that was assumed, and one as good


def mentioned(relation: Relation) -> set[int]:
    return set().union(*map(items_in, relation.terms))


def _relations(footing: Footing) -> list[Relation]:
    return list(dict.fromkeys(equation.relation for equation in footing.equations))


def _of_givens(layout: Layout, relations: Sequence[Relation]) -> list[Relation]:
    return [r for r in relations if all(layout.items[k].is_known for k in mentioned(r))]


def _settled(layout: Layout, footing: Footing, movable: Mask) -> Footing:
    return footing._replace(vector=made_exact(layout, footing, movable).vector)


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
        self._candidates = [relation for family in COMMON for relation in family(scene)]
        self._candidates += _of_givens(layout, marked(layout.diagram))

    def assuming(self, is_allowed: Callable[[Relation], bool] = lambda _: True) -> Footing:
        allowed = list(filter(is_allowed, self._candidates))
        chooser = Chooser(self.layout, self.start, allowed, self.movable)
        account = account_of(chooser, chooser.run(self._belief))
        if account.is_exact and account.is_sound.all():
            return account.footing
        footing = Footing(account.sound_equations(), self.start.vector, account.footing.odds)
        return _settled(self.layout, footing, self.movable)

    def readings(self) -> Iterator[Footing]:
        """From the most cautious on.

        A coincidence in a sketch may be chance, and a construction that leant on it would be
        wrong. So a lone or hidden one is assumed only if the goal is unexplained without it.
        """
        coincidences = self.layout.diagram.coincidences
        if coincidences != "meant":
            usual = self.assuming(lambda r: r.salience >= Salience.MEASURED)
            faint = [r for r, _ in usual.equations if r.salience == Salience.MEASURED]
            is_lone = len(faint) == 1 and faint[0].form != "parallel"
            yield self.assuming(lambda r: r.salience >= Salience.PLAIN) if is_lone else usual
            if coincidences == "chance":
                return
            yield usual
        yield self.assuming()


class _Goal:
    """The goal, on one reading of the givens."""

    def __init__(self, layout: Layout, givens: Footing) -> None:
        self.layout, self.givens = layout, givens
        self.movable, self.wanted = (
            layout.parameters_of("goal", "helper"),
            layout.parameters_of("goal"),
        )
        self.start = joined(layout, givens, joints(layout), self.movable)
        self.belief = belief_on(layout, self.start, self.movable)

    def _scene(self, footing: Footing) -> Scene:
        play = (
            self.belief if footing is self.start else belief_on(self.layout, footing, self.movable)
        ).play
        return Scene(self.layout, range(len(self.layout.items)), footing.vector, play)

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

    def _best(self, relations: list[Relation]) -> tuple[Account, tuple[Relation, Relation] | None]:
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

    def _kept(self, account: Account) -> tuple[list[Relation], Mask]:
        """The relations that fix the goal, its ends, and whatever those relations mention."""
        is_fixed, needs = dependence(account.slopes, account.is_sound)
        items, owner = self.layout.items, self.layout.owner
        goal = {k for k, thing in enumerate(items) if thing.role == "goal"}
        reached, seen, kept = goal.union(*(items[k].ends for k in goal)), set[int](), []
        while reached != seen:
            seen = reached
            is_needed = needs[np.isin(owner, list(seen)) & is_fixed].any(0)
            kept = [account.footing.equations[k].relation for k in np.flatnonzero(is_needed)]
            reached = seen.union(*map(mentioned, kept))
        kept = list(dict.fromkeys(kept))
        return without_repeats(self.layout, kept, account.footing.vector, self.movable), is_fixed

    def explained(self) -> Explanation:
        scene = self._scene(self.start)
        relations = [relation for family in COMMON for relation in family(scene)]
        relations += marked(self.layout.diagram)
        account, rivals = self._best(relations)
        if not fixes(account, self.wanted):
            sound = self.start._replace(equations=account.sound_equations())
            scene = self._scene(_settled(self.layout, sound, self.movable))
            if rare := list(lengths.sums(scene)):
                account, rivals = self._best(relations + rare)
        kept, is_fixed = self._kept(account)
        vector, fixes_goal = account.footing.vector, fixes(account, self.wanted)
        equations = account.sound_equations()[len(self.givens.equations) :]
        of_givens = without_repeats(self.layout, _relations(self.givens), vector, ~self.movable)
        return Explanation(vector, of_givens, kept, equations, is_fixed, fixes_goal, rivals)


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
