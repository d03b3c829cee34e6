"""A measured figure as one vector, and the lengths and angles that follow from it.

The vector holds each spot's x and y, then each line's angle and offset, then each circle's
radius. A circle's centre is a spot. Angles are scaled by the figure's size, so that every
quantity, and every error, is in pixels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from jaxtyping import Bool, Float

from construct_search.vision.carriers import Carrier
from construct_search.vision.measured import Measured, Spot, Stroke

Kind = Literal["x", "y", "apart", "heading", "offset", "angle", "radius", "level", "to_middle"]
Quantity = tuple[Kind, int, int, int]
Vector = Float[np.ndarray, "*batch parameters"]


@dataclass(frozen=True)
class Model:
    """Lines and circles are indexed apart from each other; `slot` gives each trace's index."""

    figure: Measured
    lines: list[Stroke]
    circles: list[Stroke]
    centres: list[int]
    slot: list[int]
    middle: complex
    size: float

    @property
    def spots(self) -> list[Spot]:
        return self.figure.spots

    def split(self, vector: Vector) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The spots, the lines' angles and offsets, and the radii."""
        cuts = np.cumsum([len(self.spots)] * 2 + [len(self.lines)] * 2)
        x, y, angle, offset, radius = np.split(vector, cuts, -1)
        return x + 1j * y, angle / self.size, offset, radius

    @property
    def pivots(self) -> np.ndarray:
        """The points that the lines turn about: the middles of what was measured."""
        feet = [line.carrier.at(line.carrier.place(line.support).mean()) for line in self.lines]
        return np.array(feet, complex) - self.middle

    def carriers(self, vector: Vector) -> tuple[list[Carrier], list[Carrier]]:
        """The lines and the circles, in the picture's coordinates."""
        at, angle, offset, radius = self.split(vector)
        directions = np.exp(1j * angle)
        origins = self.pivots + 1j * directions * offset + self.middle
        circles = [
            Carrier(at[k] + self.middle, 1, r) for k, r in zip(self.centres, radius, strict=True)
        ]
        return list(map(Carrier, origins, directions)), circles


def model_of(figure: Measured) -> Model:
    """The layout of a figure's vector."""
    lines: list[Stroke] = []
    circles: list[Stroke] = []
    slot = []
    for trace in figure.traces:
        strokes = circles if trace.stroke.carrier.radius else lines
        if not strokes or strokes[-1] is not trace.stroke:
            strokes.append(trace.stroke)
        slot.append(len(strokes) - 1)
    at = np.array([spot.at for spot in figure.spots], complex)
    centres = [int(np.abs(at - circle.carrier.origin).argmin()) for circle in circles]
    seen = np.concatenate(
        [at[[s.role == "dot" for s in figure.spots]], *(s.support for s in lines + circles)]
    )
    middle = seen.mean()
    return Model(
        figure, lines, circles, centres, slot, middle, float(np.abs(seen - middle).max()) or 1.0
    )


def measurements(model: Model, floor: float) -> tuple[Vector, Float[np.ndarray, "n n"]]:
    """The measured vector and its covariance, where no mark is surer than `floor` pixels."""
    count, lines = len(model.spots), len(model.lines)
    at = np.array([spot.at for spot in model.spots], complex) - model.middle
    angles = [np.angle(line.carrier.direction) * model.size for line in model.lines]
    values = np.r_[at.real, at.imag, angles, np.zeros(lines + len(model.circles))]
    across = [np.hypot(line.error, floor) for line in model.lines]
    levers = [model.size / np.std(line.carrier.place(line.support)) for line in model.lines]
    errors = np.r_[
        [np.hypot(s.error, floor) for s in model.spots] * 2, np.multiply(across, levers), across
    ]
    information = np.diag(np.r_[errors**-2, np.zeros(len(model.circles))])
    pull = information @ values
    for k, (circle, centre) in enumerate(zip(model.circles, model.centres, strict=True)):
        normal, origin = circle.carrier.normal(circle.support), circle.carrier.origin - model.middle
        design = np.stack([normal.real, normal.imag, np.ones(len(normal))])
        block = design @ design.T / len(normal) / (circle.error**2 + floor**2)
        rows = [centre, count + centre, 2 * count + 2 * lines + k]
        information[np.ix_(rows, rows)] += block
        pull[rows] += block @ [origin.real, origin.imag, circle.carrier.radius]
    covariance = np.linalg.inv(information)
    return covariance @ pull, covariance


def goal_parameters(model: Model) -> tuple[Bool[np.ndarray, "n"], Bool[np.ndarray, "n"]]:
    """Which parameters the givens leave open, and which of those the goal itself depends on."""
    given = [trace.stroke for trace in model.figure.traces if not trace.is_goal]
    lines, circles = (
        [all(s is not g for g in given) for s in some] for some in (model.lines, model.circles)
    )
    spots = np.array([spot.is_goal for spot in model.spots], bool)
    drawn = np.array([spot.role == "dot" for spot in model.spots], bool)
    for centre, is_goal in zip(model.centres, circles, strict=True):
        spots[centre] &= is_goal
        drawn[centre] = True
    is_open = np.r_[spots, spots, lines, lines, circles].astype(bool)
    return is_open, is_open & np.r_[drawn, drawn, lines, lines, circles].astype(bool)


def evaluate(
    model: Model, quantities: Sequence[Quantity], vector: Vector
) -> Float[np.ndarray, "*batch n"]:
    """Each quantity's value. What its three indices name is plain from the formulas."""
    at, angle, offset, radius = model.split(vector)
    pivots, direction = model.pivots, np.exp(1j * angle)
    formulas = {
        "x": lambda i, j, k: at[..., i].real,
        "y": lambda i, j, k: at[..., i].imag,
        "apart": lambda i, j, k: np.abs(at[..., i] - at[..., j]),
        "heading": lambda i, j, k: np.angle(at[..., j] - at[..., i]) * model.size,
        "offset": lambda i, j, k: (
            ((at[..., i] - pivots[j]) / direction[..., j]).imag - offset[..., j]
        ),
        "level": lambda i, j, k: (-pivots[i] / direction[..., i]).imag - offset[..., i],
        "angle": lambda i, j, k: angle[..., i] * model.size,
        "radius": lambda i, j, k: radius[..., i],
        "to_middle": lambda i, j, k: np.abs((at[..., i] + at[..., j]) / 2 - at[..., k]),
    }
    kinds = np.array([quantity[0] for quantity in quantities])
    indices = np.array([quantity[1:] for quantity in quantities], int).reshape(-1, 3)
    values = np.zeros((*vector.shape[:-1], len(quantities)))
    for kind in set(kinds):
        values[..., kinds == kind] = formulas[kind](*indices[kinds == kind].T)
    return values
