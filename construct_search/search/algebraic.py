"""The algebra's strategies. They import it only for a problem that it can say something of."""

import contextlib

from construct_search.model.statement import Call, NoSuchFigure, Statement, parts
from construct_search.search.incumbent import Incumbent
from construct_search.search.strategies import Strategy

PROOF_SHARE = 3.0  # of the time
# The only words that can spell out a number which square roots cannot reach.
TURNING = {"rotate", "angle", "cos", "sin", "inscribed_polygon", "regular_polygon"}


def _needs_algebra(statement: Statement) -> bool:
    expressions = [definition.expression for definition in statement.definitions]
    expressions += [expression for goal in statement.goals for expression in goal]
    calls = (part for e in expressions for part in parts(e) if isinstance(part, Call))
    return bool(statement.unknowns) or any(call.function in TURNING for call in calls)


def refuting(incumbent: Incumbent) -> Strategy:
    """Tries to prove that there is no construction, for as long as none is known."""
    statement = incumbent.instance.statement
    if incumbent.best or not _needs_algebra(statement):
        return
    from construct_search.algebra.impossibility import prove
    from construct_search.algebra.polynomials import OutOfReach

    with contextlib.suppress(OutOfReach, NoSuchFigure, ArithmeticError, RecursionError):
        for proof in prove(statement):
            incumbent.proof = proof
            yield PROOF_SHARE
            if incumbent.best:
                return
