"""What a search has found so far. It needs no JAX, so that what only reports it starts quickly."""

from dataclasses import dataclass

from construct_search.model.proof import Proof
from construct_search.model.steps import Step, count_moves


@dataclass(frozen=True)
class Finding:
    """The best construction so far, and how much has been ruled out."""

    steps: tuple[Step, ...] | None
    searched: int  # no construction has this many moves or fewer,
    free_points: int  # with at most this many free points
    figures: int
    members_solved: tuple[int, int] | None = None
    doubt: str = ""  # why the shortest construction that was turned down is no answer
    beyond: str = ""  # the limit at which the algebra gave up
    finished: bool = False  # there was nothing left to search
    interrupted: bool = False
    uses: int = 0  # of named tools, where those are what is counted
    proof: Proof | None = None  # that there is no construction at all

    @property
    def shortest(self) -> bool:
        return self.steps is not None and count_moves(self.steps) <= self.searched + 1
