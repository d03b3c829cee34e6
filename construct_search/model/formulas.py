"""A statement as formulas in its handles, which work out many figures at once."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from jaxtyping import Complex, Float

from construct_search.geometry.shapes import Shape, mapped
from construct_search.geometry.tracing import Tape
from construct_search.model.relations import Measure
from construct_search.model.statement import Figure, Statement, evaluate

Placings = Complex[np.ndarray, "handles *figures"]  # in the order of a statement's `places`
Rows = Float[np.ndarray, "rows *figures"]


class Figures(NamedTuple):
    """Many figures of one statement. Each shape holds arrays."""

    given: Mapping[str, Shape]
    unknowns: Mapping[str, Shape]
    goals: tuple[tuple[Shape, ...], ...]
    equalities: Rows  # of the assumptions, and then of the conditions
    margins: Rows  # those too, and whatever else must be positive for the objects to exist


@dataclass(frozen=True, eq=False)
class Formulas:
    """They hold wherever the statement's comparisons come out as in the usual figure."""

    statement: Statement
    tape: Tape
    variables: Sequence[tuple[int, int]]  # the rows of each handle's x and y
    figure: Figure  # of traced numbers
    equalities: Sequence[int]
    margins: Sequence[int]
    assumed: int  # how many of the equalities are assumptions

    @property
    def usual(self) -> Placings:
        return np.array([*self.statement.places.values()], complex)

    def handles(self, names: Sequence[str] | frozenset[str]) -> np.ndarray:
        """Marks some handles among all."""
        return np.array([name in names for name in self.statement.places], bool)

    def _values(self, placings: Placings) -> list[np.ndarray]:
        coordinates = {}
        for (x, y), at in zip(self.variables, placings, strict=True):
            coordinates[x], coordinates[y] = at.real.copy(), at.imag.copy()
        return self.tape.evaluated(coordinates)

    def residuals(self, placings: Placings) -> Rows:
        """The equalities alone."""
        return _stacked(self._values(placings), self.equalities, placings.shape[1:])

    def figures(self, placings: Placings) -> Figures:
        """Everything, for each placing."""
        values, batch = self._values(placings), placings.shape[1:]

        def number(traced: complex) -> complex:
            x, y = (
                part if isinstance(part, float) else values[part.place]
                for part in self.tape.parts_of(traced)
            )
            return np.broadcast_to(x + 1j * y, batch)  # type: ignore[return-value]

        given, values_by_name = self.figure.given, self.figure.values
        return Figures(
            {name: mapped(shape, number) for name, shape in given.items()},
            {name: mapped(values_by_name[name], number) for name in self.statement.unknowns},  # type: ignore[arg-type]
            tuple(tuple(mapped(shape, number) for shape in goal) for goal in self.figure.goals),
            _stacked(values, self.equalities, batch),
            _stacked(values, self.margins, batch),
        )


def _stacked(values: Sequence[np.ndarray], rows: Sequence[int], batch: tuple[int, ...]) -> Rows:
    stacked = np.empty((len(rows), *batch))
    for k, row in enumerate(rows):
        stacked[k] = values[row]
    return stacked


@functools.lru_cache(maxsize=8)
def formulas_of(statement: Statement) -> Formulas:
    """Traces a statement at its usual places."""
    tape = Tape()
    handles = {name: tape.variable(at) for name, at in statement.places.items()}
    figure = evaluate(statement, handles)
    measures: Sequence[Measure] = (*figure.assumptions, *figure.conditions)

    def rows(numbers: Sequence[float]) -> list[int]:
        return [tape.place_of(tape.parts_of(number)[0]) for number in numbers]

    return Formulas(
        statement=statement,
        tape=tape,
        variables=[(at.x.place, at.y.place) for at in handles.values()],
        figure=figure,
        equalities=rows([x for measure in measures for x in measure.equalities]),
        margins=[*tape.conditions, *rows([x for measure in measures for x in measure.margins])],
        assumed=sum(len(measure.equalities) for measure in figure.assumptions),
    )
