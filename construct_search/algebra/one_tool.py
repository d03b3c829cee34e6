"""Constructions for the compass alone or the ruler alone, from one that uses both."""

import contextlib
from collections.abc import Iterator, Sequence

from construct_search.algebra.compass_alone import Compass
from construct_search.algebra.ruler_alone import Ruler
from construct_search.algebra.translation import translated
from construct_search.drafting.pen import Pen
from construct_search.model.construction import Construction
from construct_search.model.replay import BrokenStep
from construct_search.model.steps import Step

DOUBLINGS = (0, 3, 5, 7, 9, 11)  # each holds for more figures than the last, in more moves


def translations(construction: Construction, tools: Sequence[str]) -> Iterator[tuple[Step, ...]]:
    """Steps with the one tool, shortest first, and not yet verified."""
    last = None
    for doublings in DOUBLINGS if "circle" in tools else DOUBLINGS[:1]:
        pen = Pen(construction.given, construction.scale)
        with contextlib.suppress(BrokenStep):
            steps = translated(
                construction, Compass(pen, doublings) if "circle" in tools else Ruler(pen)
            )
            if steps == last:
                return
            yield (last := steps)
