"""Newton's method on a statement's equalities. Each step moves the handles as little as it can."""

import functools
from collections.abc import Callable
from fractions import Fraction

import mpmath
import numpy as np
from jaxtyping import Bool, Float

from construct_search.model.expressions import Lift, Places
from construct_search.model.formulas import Formulas, Placings, Rows, formulas_of
from construct_search.model.statement import Statement, evaluate

# Lengths are in pixels, of a figure some hundreds across.
DIFFERENCE = 1e-5  # the step of a finite difference
CONVERGED = 1e-9
LONGEST_STEP = 120.0  # a longer one leaves the region that the gradients describe
MAX_ITERATIONS = 40
DAMPING = 1e-13  # lets conditions repeat each other
REDUNDANT = 1e-6  # a singular value below this share of the largest is such a repetition
DIGITS_PER_ITERATION = 4  # at least, with gradients in floats

Moving = Bool[np.ndarray, "handles"]
Jacobian = Float[np.ndarray, "figures rows coordinates"]


def linearised(formulas: Formulas, placings: Placings, moving: Moving) -> tuple[Rows, Jacobian]:
    """The equalities, and their gradients in the x and then the y of the moving handles."""
    shifts = np.eye(len(moving))[:, moving] * DIFFERENCE
    shifts = np.hstack([np.zeros((len(moving), 1)), shifts, 1j * shifts])
    residuals = formulas.residuals(placings[:, :, None] + shifts[:, None])
    with np.errstate(invalid="ignore"):
        gradients = (residuals[..., 1:] - residuals[..., :1]) / DIFFERENCE
    return residuals[..., 0], gradients.transpose(1, 0, 2)


@functools.lru_cache(maxsize=8)
def steepness(formulas: Formulas) -> Float[np.ndarray, "rows"]:
    """What turns each equality into pixels, at the usual figure."""
    usual = formulas.usual
    _, gradients = linearised(formulas, usual[:, None], np.ones(len(usual), bool))
    norms = np.linalg.norm(gradients[0], axis=1)
    return np.where(norms > CONVERGED, norms, 1.0)


def solved(
    formulas: Formulas, placings: Placings, moving: Moving, rows: slice = slice(None)
) -> Placings:
    """Each placing moved until some `rows` of the equalities hold, or NaN where they won't."""
    placings, result = placings.copy(), np.full_like(placings, np.nan)
    units, active = steepness(formulas)[rows, None], np.arange(placings.shape[1])
    for _ in range(MAX_ITERATIONS):
        residuals, gradients = linearised(formulas, placings[:, active], moving)
        residuals, gradients = residuals[rows] / units, gradients[:, rows] / units
        is_sound = np.isfinite(gradients).all((1, 2)) & np.isfinite(residuals).all(0)
        residuals, gradients, active = residuals[:, is_sound], gradients[is_sound], active[is_sound]
        normal = gradients @ gradients.mT
        damping = DAMPING * (1 + np.trace(normal, axis1=1, axis2=2))[:, None, None]
        weights = np.linalg.solve(normal + damping * np.eye(len(units)), residuals.T[..., None])
        x, y = np.split((gradients.mT @ weights)[..., 0].T, 2)
        length = np.sqrt((x * x + y * y).sum(0))
        placings[np.ix_(moving, active)] -= (x + 1j * y) / np.maximum(length / LONGEST_STEP, 1)
        is_done = np.abs(residuals).max(0, initial=0) < CONVERGED
        result[:, active[is_done]] = placings[:, active[is_done]]
        if not len(active := active[~is_done]):
            break
    return result


@functools.lru_cache(maxsize=16)
def arithmetic(digits: int) -> tuple[Callable[[complex], complex], Lift]:
    """What takes a position, and an exact number, to a precision of so many digits."""
    context = mpmath.MPContext()
    context.dps = digits

    def number(exact: Fraction) -> float:
        return context.mpf(exact.numerator) / exact.denominator

    return context.mpc, number


def refined(
    statement: Statement, places: Places, digits: int, unknowns: bool = True
) -> tuple[Places, Lift]:
    """Places that meet the equalities to so many digits, and the `number` to evaluate them with.

    The givens move only where assumptions make them, and without `unknowns` nothing else does.
    """
    position, number = arithmetic(digits)
    precise = {name: position(at) for name, at in places.items()}
    if not (statement.conditions and unknowns) and not statement.assumptions:
        return precise, number
    formulas = formulas_of(statement)
    start = np.array([*places.values()], complex)[:, None]
    for names, rows in (
        (statement.given_handles, slice(formulas.assumed)),
        (statement.unknown_handles * unknowns, slice(formulas.assumed, None)),
    ):
        moving = formulas.handles(names)
        if not moving.any() or not formulas.equalities[rows]:
            continue
        gradients = linearised(formulas, start, moving)[1][0, rows]
        units = steepness(formulas)[rows]
        inverse = np.linalg.pinv(gradients / units[:, None], REDUNDANT) / units
        for _ in range(digits // DIGITS_PER_ITERATION):
            figure = evaluate(statement, precise, number)
            measures = (*figure.assumptions, *figure.conditions)
            residuals = [x for measure in measures for x in measure.equalities][rows]
            size = max(map(abs, residuals))
            if size < number(Fraction(1, 10 ** (digits - 2 * DIGITS_PER_ITERATION))):
                break
            x, y = np.split(inverse @ [float(residual / size) for residual in residuals], 2)
            for name, shift in zip((n for n in places if n in names), x + 1j * y, strict=True):
                precise[name] -= size * complex(shift)
    return precise, number
