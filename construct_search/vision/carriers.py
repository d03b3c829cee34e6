"""Whole lines and circles, and their fits to points."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Complex, Float

from construct_search.geometry.crossings import meeting_points
from construct_search.geometry.shapes import Circle, Curve, Straight

SHALLOWEST = np.sin(np.radians(2))  # between lines; a circle nearly touches at thrice this
FIGURE_SIZE = 100.0  # pixels, roughly
STRAIGHT = 1e-12  # the bend given to points that lie exactly on a line

Positions = Complex[np.ndarray, "n"]


class Carrier(NamedTuple):
    """A circle about `origin`, or with radius 0, the line through it along `direction`.

    A place on it is the distance from `origin` along a line, or the arc length on a circle.
    """

    origin: complex
    direction: complex = 1
    radius: float = 0.0

    def offset(self, at: np.ndarray) -> np.ndarray:
        if self.radius:
            return np.abs(at - self.origin) - self.radius
        return ((at - self.origin) / self.direction).imag

    def place(self, at: np.ndarray) -> np.ndarray:
        turned = (at - self.origin) / self.direction
        return np.angle(turned) * self.radius if self.radius else turned.real

    def at(self, place: np.ndarray) -> np.ndarray:
        if self.radius:
            return self.origin + self.radius * self.direction * np.exp(1j * place / self.radius)
        return self.origin + place * self.direction

    def normal(self, at: np.ndarray) -> np.ndarray:
        """The direction in which `offset` grows."""
        if self.radius:
            return np.exp(1j * np.angle(at - self.origin))
        return np.full(np.shape(at), 1j * self.direction)


def fit_line(points: Positions) -> Carrier:
    """The line nearest to the points."""
    middle = points.mean()
    return Carrier(middle, np.exp(1j * np.angle(((points - middle) ** 2).sum()) / 2))


def fit_circle(points: Positions) -> Carrier:
    """Taubin's circle, which stays unbiased on a short arc."""
    middle = points.mean()
    z = points - middle
    squares: Float[np.ndarray, "n"] = np.abs(z) ** 2
    spread = np.sqrt(squares.mean()) or 1
    design = np.stack([(squares - spread**2) / (2 * spread), z.real, z.imag])
    bend, x, y = np.linalg.eigh(design @ design.T)[1][:, 0]
    centre = -complex(x, y) * spread / (bend or STRAIGHT)
    return Carrier(middle + centre, 1, float(np.hypot(abs(centre), spread)))


def refit(carrier: Carrier, points: Positions) -> Carrier:
    """A carrier of the same kind through other points. A line keeps its sense."""
    if carrier.radius:
        return fit_circle(points)
    line = fit_line(points)
    is_reversed = (line.direction / carrier.direction).real < 0
    return line._replace(direction=-line.direction) if is_reversed else line


def curve_of(carrier: Carrier) -> Curve:
    if carrier.radius:
        return Circle(carrier.origin, carrier.radius)
    return Straight("line", carrier.origin, carrier.origin + carrier.direction)


def crossings(first: Carrier, second: Carrier) -> list[complex]:
    """Where two carriers cross steeply enough for the place to be definite."""
    is_curved = first.radius or second.radius
    if first.radius and second.radius and first.origin == second.origin:
        return []
    if not is_curved and abs((first.direction / second.direction).imag) <= SHALLOWEST:
        return []
    return [
        at
        for at in meeting_points(curve_of(first), curve_of(second), FIGURE_SIZE)
        if not is_curved
        or abs((first.normal(np.array(at)) / second.normal(np.array(at))).imag) > 3 * SHALLOWEST
    ]
