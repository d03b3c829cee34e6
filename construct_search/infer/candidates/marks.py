"""The relations that a diagram's marks state."""

import itertools
from collections.abc import Iterator

from construct_search.infer.candidates.angles import angle_times, at_angle
from construct_search.infer.candidates.lengths import in_ratio
from construct_search.infer.candidates.odds import Number
from construct_search.infer.diagram import Diagram, MarkedAngle
from construct_search.infer.equations import Relation, Salience
from construct_search.infer.terms import Term, item, term

MARKED_ODDS = 1000.0  # enough to outrank the best fit that chance is likely to offer


def _anticlockwise(angle: MarkedAngle) -> tuple[Term, Term]:
    first, second = map(item, angle.sides)
    return (first, second) if (angle.headings[0] / angle.headings[1]).imag > 0 else (second, first)


def _stated(diagram: Diagram) -> Iterator[Relation]:
    for pair in itertools.combinations(diagram.lengths, 2):
        longer, shorter = sorted(pair, key=lambda mark: -mark.value)
        if longer.group == shorter.group:
            first, second = (term("length", *map(item, m.ends)) for m in (longer, shorter))
            ratio = longer.value / shorter.value
            yield in_ratio(first, second, Number(str(ratio), float(ratio), 1))
    for angle in diagram.angles:
        if (degrees := angle.degrees) is not None:
            yield at_angle(*_anticlockwise(angle), Number(str(degrees), float(degrees), 1))
    for one, other in itertools.combinations(diagram.angles, 2):
        if one.group and one.group == other.group:
            yield angle_times(_anticlockwise(one), _anticlockwise(other), 1)


def marked(diagram: Diagram) -> list[Relation]:
    return [r._replace(odds=MARKED_ODDS, salience=Salience.MARKED) for r in _stated(diagram)]
