"""Names the coincidences among exact givens without which a construction would fail."""

from collections.abc import Iterator

import numpy as np

from construct_search.geometry.crossings import covers
from construct_search.infer.equations import Salience, solved
from construct_search.infer.layout import Layout, Vector
from construct_search.infer.numbers import explained_goals
from construct_search.infer.rounding import Rounding
from construct_search.infer.weighing.choosing import Footing, made_exact
from construct_search.infer.wording import in_words
from construct_search.model.construction import Construction
from construct_search.model.problem import Problem
from construct_search.model.replay import BrokenStep, replay

BREAK = 1e-4  # of the figure's size: far beyond rounding, yet every crossing keeps its place


def _reaches_goal(construction: Construction, layout: Layout, vector: Vector) -> bool:
    shapes = list(zip(layout.items, layout.shapes(vector), strict=True))
    given = {thing.name: shape for thing, shape in shapes if thing.role == "given"}
    try:
        made = replay(given, construction.steps, layout.size).values()
    except BrokenStep:
        return False
    wanted = (shape for thing, shape in shapes if thing.role == "goal")
    return all(any(covers(have, want, layout.size) for have in made) for want in wanted)


def leant_on(problem: Problem, goal: int, construction: Construction) -> Iterator[str]:
    """Breaks each coincidence in turn, lets the goal follow, and carries the steps out again."""
    for givens, (layout, explanation) in explained_goals(problem, Rounding(), [goal]):
        known, sought = (
            layout.parameters_of("given", "implied"),
            layout.parameters_of("goal", "helper"),
        )
        slopes = made_exact(layout, givens, known).slopes
        moves = np.linalg.pinv(slopes).T
        for k, (relation, _) in enumerate(givens.equations if explanation.fixes_goal else ()):
            if relation.salience >= Salience.PLAIN:
                continue
            others = givens.equations[:k] + givens.equations[k + 1 :]
            start = explanation.vector + BREAK * moves[k] / np.linalg.norm(moves[k])
            broken = made_exact(layout, Footing(others, start, givens.odds), known).vector
            followed = solved(layout, explanation.equations, broken, np.diag(sought * 1.0))
            if not _reaches_goal(construction, layout, followed.vector):
                yield in_words(relation, [thing.name for thing in layout.items])
