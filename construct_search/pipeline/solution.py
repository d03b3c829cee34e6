"""The outcome for one problem, in Python and as JSON."""

from dataclasses import dataclass
from typing import Any

from construct_search.formats.answers import construction_to_json
from construct_search.formats.problems import FORMAT_VERSION, problem_to_json
from construct_search.formats.proofs import proof_to_json
from construct_search.model.construction import Construction
from construct_search.model.problem import Problem
from construct_search.model.proof import Proof
from construct_search.model.statement import Statement
from construct_search.model.steps import Part, Step, count_moves
from puzzle_io import Status


@dataclass(frozen=True)
class Solution:
    """Only a `solved` one has a `construction`, and that is verified."""

    status: Status
    statement: Statement | None  # None where time ran out while reading
    message: str = ""
    construction: Construction | None = None
    goal: int = 0  # which of the problem's alternatives the steps reach
    shortest: bool = False
    searched: int = -1  # no construction has this many moves or fewer,
    free_points: int = 0  # with at most this many free points
    members_solved: tuple[int, int] | None = None  # of a text's other figures, and of how many
    interrupted: bool = False
    solutions: tuple[Construction, ...] = ()  # with `find_all`, one for each solution
    proof: Proof | None = None  # of an `impossible` one

    @property
    def problem(self) -> Problem | None:
        return self.statement.problem if self.statement else None

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self.construction.steps) if self.construction else ()

    @property
    def parts(self) -> tuple[Part, ...]:
        """The named steps of a textbook's construction."""
        return tuple(self.construction.parts) if self.construction else ()

    @property
    def moves(self) -> int:
        return count_moves(self.steps)

    @property
    def found(self) -> dict[str, str]:
        """The step that makes each unknown."""
        return self.construction.found if self.construction else {}

    @property
    def relations(self) -> tuple[str, ...]:
        """What was assumed of a picture or of rounded numbers."""
        if self.construction:
            return tuple(self.construction.assumed)
        return self.statement.assumed if self.statement else ()

    @property
    def solution_count(self) -> int:
        """How many solutions were found for the usual figure's conditions, if any were sought."""
        statement = self.statement
        if (
            not statement
            or statement.flaw
            or statement.pinned.issuperset(statement.unknown_handles)
        ):
            return 0
        return 1 + len(statement.other_solutions)


def scope(free_points: int) -> str:
    """What a search of every construction took in."""
    if not free_points:
        return "with no free points"
    return f"with up to {free_points} free point{'s' * (free_points > 1)}"


def solution_to_json(solution: Solution) -> dict[str, Any]:
    """An answer's fields."""
    fields: dict[str, Any] = {"version": FORMAT_VERSION}
    if solution.problem:
        fields["given"] = problem_to_json(solution.problem)["given"]
        fields |= {"none_within": solution.searched, "free_points": solution.free_points}
    optional = {
        "message": solution.message,
        "relations": list(solution.relations),
        "solution_count": solution.solution_count,
        "solutions": [construction_to_json(other) for other in solution.solutions],
        "members_solved": list(solution.members_solved or ()),
        "certificate": solution.proof and proof_to_json(solution.proof),
    }
    fields |= {key: value for key, value in optional.items() if value}
    if solution.construction:
        fields |= {"shortest": solution.shortest, **construction_to_json(solution.construction)}
    return fields
