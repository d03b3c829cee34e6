"""What a search hands back each time it pauses."""

from collections.abc import Sequence
from typing import NamedTuple

from construct_search.search.assembly import Sketch


class Progress(NamedTuple):
    """The outcome of one round of work."""

    figures: int
    work: float  # about the seconds that it takes one core, by counting and not by the clock
    sketches: Sequence[Sketch] = ()
    overflowed: bool = False  # a figure outgrew its arrays, so the search is not complete
