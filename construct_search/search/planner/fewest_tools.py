"""Looks for the construction with the fewest uses of named tools, each of which counts one."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from construct_search.drafting.counting import ToolPen, opened
from construct_search.model.replay import BrokenStep
from construct_search.model.statement import Statement
from construct_search.model.steps import Part, Step
from construct_search.search.finding import Finding
from construct_search.search.planner.attempt import Attempt
from construct_search.search.planner.candidates import MAX_CURVES
from construct_search.search.planner.plans import attempts, outside
from construct_search.search.planner.tools import prices_in_uses
from construct_search.verification.verdict import Verdict, verify
from puzzle_io.clock import Deadline

# Rounds that may pass with no better answer, by the uses in the best. Beyond, time decides.
PATIENCE = {0: 0, 1: 0, 2: 40, 3: 200, 4: 600}


def _with_extensions(
    parts: Sequence[Part], planned: Sequence[Step], mended: Sequence[Step]
) -> tuple[Part, ...]:
    """A side that other figures need extended takes a use too, unless only a tool's inside does."""
    order, known = {step.id: k for k, step in enumerate(mended)}, {step.id for step in planned}
    inner = {name for step in mended for name in step.inputs}
    inner -= {name for part in parts for name in part.inputs}
    crossed = {name for step in mended if step.id not in inner for name in step.inputs}
    lines = (step for step in mended if step.op == "line" and step.id in crossed - known)
    added = [Part("line", step.inputs, step.id) for step in lines]
    return tuple(sorted([*added, *parts], key=lambda part: order[part.result]))


def _answer(
    statement: Statement, attempt: Attempt, tools: Collection[str], free_points: int
) -> tuple[Verdict, tuple[Part, ...]] | None:
    """An attempt's steps and parts, if they are verified and keep to the limits."""
    try:
        steps, parts = opened(attempt.pen, attempt.results)
    except BrokenStep:
        return None
    verdict = verify(statement, steps := outside(attempt.task.frame, steps), mend=True)
    if verdict.fault or sum(step.op == "free_point" for step in verdict.steps) > free_points:
        return None
    parts = _with_extensions(parts, steps, verdict.steps)
    return (verdict, parts) if all(part.tool in tools for part in parts) else None


def search(
    statement: Statement,
    tools: Collection[str],
    deadline: Deadline,
    max_uses: int | None,
    free_points: int | None,
    watch: Callable[[Finding], None],
) -> tuple[Finding, tuple[Part, ...]]:
    """The best answer by `deadline`, with a part for each use. None is proved to be shortest."""
    finding, best = Finding(None, searched=-1, free_points=0, figures=0), tuple[Part, ...]()
    bound, patience = MAX_CURVES if max_uses is None else max_uses, math.inf
    allowed = 2 * MAX_CURVES if free_points is None else free_points
    goals, prices = statement.problem.goals, prices_in_uses(tools)
    planned = attempts(statement, goals, prices, ToolPen, lambda: bound, allowed)
    for attempt in planned:
        answer = attempt and _answer(statement, attempt, tools, allowed)
        if answer and len(answer[1]) <= bound:
            verdict, best = answer
            finding = replace(
                finding, steps=verdict.steps, members_solved=verdict.members_solved, uses=len(best)
            )
            bound, patience = len(best) - 1, PATIENCE.get(len(best), math.inf)
            watch(finding)
        if (patience := patience - 1) < 0 or deadline.passed:
            break
    return replace(finding, interrupted=deadline.interrupted), best
