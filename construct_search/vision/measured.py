"""A figure as measured: all that a picture shows, before any relation is taken to be exact.

Positions and errors are in the pixels that were measured, with y downwards. An error is one
standard deviation of the measurement, and leaves out how badly the figure was drawn.
"""

from fractions import Fraction
from typing import Literal, NamedTuple

from construct_search.vision.carriers import Carrier, Positions


class Stroke(NamedTuple):
    """A whole line or circle, as fitted. Several traces may share one."""

    carrier: Carrier
    support: Positions  # where it was measured
    error: float


class Spot(NamedTuple):
    """A point, and how it shows. Where a line or a ray merely stops, there is none."""

    at: complex
    error: float
    role: Literal["dot", "end", "crossing", "centre"]
    is_goal: bool
    curves: tuple[int, ...] = ()  # the traces that it is on, or the centre of, by its nature
    is_helper: bool = False  # neither given nor goal: it only serves to state relations
    label: str = ""  # the picture's own name for it

    @property
    def is_given(self) -> bool:
        return self.role in ("dot", "end") and not (self.is_goal or self.is_helper)


class Trace(NamedTuple):
    """A line or a circle. `ends` holds a line's end spots, with None where it runs on."""

    stroke: Stroke
    is_goal: bool
    ends: tuple[int | None, int | None] = (None, None)  # in the carrier's direction
    is_helper: bool = False
    label: str = ""

    @property
    def is_given(self) -> bool:
        return not (self.is_goal or self.is_helper)


class LengthMark(NamedTuple):
    """Lengths with as many ticks are equal, and those with numbers are in their ratio."""

    ends: tuple[int, int]  # spots
    ticks: int = 0
    value: Fraction | None = None


class AngleMark(NamedTuple):
    """An angle under 180°. Those with as many arcs are equal; a square gives `degrees` 90."""

    vertex: int  # a spot
    sides: tuple[int, int]  # traces
    headings: tuple[complex, complex]  # unit vectors from the vertex along the sides
    arcs: int = 0
    degrees: Fraction | None = None


class Measured(NamedTuple):
    spots: list[Spot]
    traces: list[Trace]
    lengths: tuple[LengthMark, ...] = ()
    angles: tuple[AngleMark, ...] = ()
    captions: tuple[str, ...] = ()  # other text, without spaces: "BD=DM=ME", "3:2", "S1=S2", "54°"
    size: tuple[float, float] = (0, 0)  # of the input
    scale: float = 1.0  # input pixels to one of these
    has_hollow_dots: bool = False
    is_photographed: bool = False
    ignored: tuple[complex, ...] = ()  # where ink was taken for writing or a scribble
    doubt: str = ""  # why the figure may be incomplete, so that it must not be solved
