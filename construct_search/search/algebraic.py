"""The algebra's strategies. They import it only for a problem that it can say something of."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from construct_search.drafting.recipes import recipes
from construct_search.model.construction import construction_of
from construct_search.model.expressions import Call, NoSuchFigure, parts
from construct_search.model.problem import TOOLS
from construct_search.model.replay import BrokenStep
from construct_search.model.statement import Statement
from construct_search.model.steps import Step, count_moves
from construct_search.search.incumbent import LONGEST, Incumbent
from construct_search.search.planner import plans as planner
from construct_search.search.strategies import Strategy
from construct_search.search.tails import with_planned_tail
from construct_search.verification.verdict import verify

# Shares of the time: for a proof, for a first construction, and for a shorter one.
PROOF_SHARE, FIRST_SHARE, SHORTER_SHARE = 3.0, 6.0, 0.7
# The work between two pauses. The algebra pauses far more often than the other strategies.
PROOF_TURN, FORMULA_TURN = 0.0001, 0.0005
USUAL_PROOF = 600  # turns; a proof that takes more no longer holds up the formulas
LATE_PROOF_SHARE = 0.5
SHORT = 40  # moves; formulas and translations hardly ever take fewer
ENDINGS = 2  # that are verified, for one beginning
PLANNER_ROUNDS = 60  # with both tools, for something to translate
# The only words that can spell out a number which square roots cannot reach.
TURNING = {"rotate", "angle", "cos", "sin", "inscribed_polygon", "regular_polygon"}


def _needs_algebra(statement: Statement) -> bool:
    expressions = [definition.expression for definition in statement.definitions]
    expressions += [expression for goal in statement.goals for expression in goal]
    calls = (part for e in expressions for part in parts(e) if isinstance(part, Call))
    return bool(statement.unknowns) or any(call.function in TURNING for call in calls)


@contextlib.contextmanager
def _within_reach(incumbent: Incumbent) -> Iterator[None]:
    """Past its limits the algebra gives up, and the search goes on."""
    from construct_search.algebra.polynomials import OutOfReach

    with contextlib.suppress(NoSuchFigure, ArithmeticError, RecursionError):
        try:
            yield
        except OutOfReach as error:
            incumbent.beyond = incumbent.beyond or str(error)


def refuting(incumbent: Incumbent) -> Strategy:
    """Tries to prove that there is no construction, for as long as none is known."""
    statement = incumbent.instance.statement
    if incumbent.best or not _needs_algebra(statement):
        return
    from construct_search.algebra.impossibility import prove

    with _within_reach(incumbent):
        for turn, proof in enumerate(prove(statement)):
            incumbent.proof = proof
            incumbent.work += PROOF_TURN
            yield PROOF_SHARE if turn < USUAL_PROOF else LATE_PROOF_SHARE
            if incumbent.best:
                return


def _by_formulas(
    incumbent: Incumbent, statement: Statement, serves: Callable[[Sequence[Step]], bool]
) -> Iterator[None]:
    """Each construction from formulas, and then the same with a geometric ending."""
    if not _needs_algebra(statement):
        return
    from construct_search.algebra.fallback import by_formulas

    def noting(steps: Sequence[Step]) -> bool:
        waiting.append(steps)
        return serves(steps)

    waiting: list[Sequence[Step]] = []
    with _within_reach(incumbent):
        for _ in by_formulas(statement, noting):
            yield
            with contextlib.suppress(BrokenStep):
                endings = with_planned_tail(statement, waiting.pop()) if waiting else ()
                tried = 0
                for steps in endings:
                    if steps and (serves(steps) or (tried := tried + 1) == ENDINGS):
                        break
                    yield


def _by_translation(incumbent: Incumbent) -> Iterator[None]:
    """Solves the problem with both tools, and carries each better answer over to the one."""
    from construct_search.algebra.one_tool import translations

    statement = incumbent.instance.statement
    with_both, bound = replace(statement, tools=TOOLS), LONGEST

    def serves(steps: Sequence[Step]) -> bool:
        nonlocal bound
        if count_moves(steps) > bound or (verdict := verify(with_both, steps, mend=True)).fault:
            return False
        waiting.append(translations(construction_of(with_both, verdict.steps), statement.tools))
        bound = count_moves(verdict.steps) - 1
        return True

    def sources() -> Iterator[None]:
        planned = itertools.islice(planner.plans(with_both, lambda: bound), PLANNER_ROUNDS)
        for steps in itertools.chain(recipes(with_both), planned):
            if steps:
                serves(steps)
            yield
        if bound > SHORT:
            yield from _by_formulas(incumbent, with_both, serves)

    waiting: list[Iterator[tuple[Step, ...]]] = []
    for _ in itertools.chain(sources(), [None]):
        yield
        for steps in waiting.pop() if waiting else ():
            if count_moves(steps) > incumbent.bound or not incumbent.offer(steps).fault:
                break
            yield


def calculating(incumbent: Incumbent, refutation: Strategy) -> Strategy:
    """The last resort: long constructions that need no insight. A quick proof comes first."""
    yield from itertools.takewhile(lambda share: share == PROOF_SHARE, refutation)
    statement = incumbent.instance.statement
    if set(statement.tools) == set(TOOLS):
        work = _by_formulas(incumbent, statement, lambda steps: not incumbent.offer(steps).fault)
    else:  # a short translation is believed for bare coordinates too
        work = _by_translation(incumbent)
    while incumbent.bound >= SHORT and next(work, True) is None:
        incumbent.work += FORMULA_TURN
        yield SHORTER_SHARE if incumbent.best else FIRST_SHARE
