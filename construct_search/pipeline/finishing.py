"""Turns what a search found into a `Solution`, with the user's names and plain words."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from construct_search.model.construction import Construction, construction_of, nearest_goal
from construct_search.model.naming import with_users_names
from construct_search.model.statement import Statement
from construct_search.model.steps import Part, Step
from construct_search.pipeline.solution import Solution, scope
from construct_search.verification.generality import with_plain_words

if TYPE_CHECKING:
    from construct_search.search.finding import Finding


def _how_deep(finding: "Finding") -> str:
    remarks = [] if finding.finished else ["interrupted" if finding.interrupted else "time ran out"]
    if finding.searched >= 0:
        remarks.append(f"none within {finding.searched} moves, {scope(finding.free_points)}")
    if finding.doubt:
        remarks.append(finding.doubt)
    if finding.beyond:
        remarks.append(f"the algebra could not settle it, as {finding.beyond}")
    return "; ".join(remarks) or "none found"


def finished(statement: Statement, steps: Sequence[Step], parts: Sequence[Part]) -> Construction:
    """Verified steps as they are shown."""
    return with_users_names(with_plain_words(statement, construction_of(statement, steps, parts)))


def solution_of(statement: Statement, finding: "Finding", parts: Sequence[Part]) -> Solution:
    """The outcome of a search that has ended."""
    if finding.proof:
        return Solution("impossible", statement, finding.proof.reason, proof=finding.proof)
    ended = Solution(
        "no_solution" if finding.finished else "timeout",
        statement,
        searched=finding.searched,
        free_points=finding.free_points,
        interrupted=finding.interrupted,
    )
    if finding.steps is None:
        return replace(ended, message=_how_deep(finding))
    construction = finished(statement, finding.steps, parts)
    return replace(
        ended,
        status="solved",
        construction=construction,
        goal=nearest_goal(statement, construction.objects),
        shortest=finding.shortest,
        members_solved=finding.members_solved,
    )
