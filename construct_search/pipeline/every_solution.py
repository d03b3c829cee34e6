"""Constructs each solution of a problem's conditions, from the first where it can."""

from collections.abc import Callable
from dataclasses import replace

from construct_search.model.construction import Construction
from construct_search.model.replay import BrokenStep
from construct_search.model.statement import Statement
from construct_search.pipeline.finishing import finished
from construct_search.pipeline.solution import Solution
from construct_search.verification.applying import towards_solution
from construct_search.verification.verdict import verify
from puzzle_io.clock import Deadline


def _by_other_crossings(statement: Statement, known: Construction) -> Construction | None:
    """A known construction with other choices, which lead to this statement's solution."""
    try:
        verdict = verify(statement, towards_solution(statement, known), mend=True)
    except BrokenStep:
        return None
    return None if verdict.fault else finished(statement, verdict.steps, known.parts)


def every_solution(
    statement: Statement, solved: Callable[[Statement, Deadline], Solution], deadline: Deadline
) -> Solution:
    """The first solution, with a construction for each of the others in its `solutions`."""
    first = solved(statement, deadline.share(1 / 2))
    if not first.construction:
        return first if first.status != "timeout" else solved(statement, deadline)
    count, found = first.solution_count, [first.construction]
    others = [k for k in range(count) if k != first.goal // len(statement.goals)]
    for done, other in enumerate(map(statement.solution, others)):
        if deadline.passed:
            break
        variants = filter(None, (_by_other_crossings(other, known) for known in found))
        share = deadline.share(1 / (len(others) - done))
        found += filter(None, [next(variants, None) or solved(other, share).construction])
    message = f"only {len(found)} of the {count} solutions were constructed" * (len(found) < count)
    return replace(first, solutions=tuple(found), message=message)
