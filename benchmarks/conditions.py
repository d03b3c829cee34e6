"""Judges and times the problems that are stated by conditions, with the judge's own checks.

A problem's status is known once it has a proof, a flaw or a first construction. `--first` stops
each search there, which takes minutes rather than an hour; the moves are then not the fewest.
"""

import json
import re
import resource
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from absl import app, flags
from common import SHARED, judge

from construct_search import InputError, api
from construct_search.pipeline import applying
from construct_search.pipeline.solution import solution_to_json
from construct_search.search.incumbent import Finding
from puzzle_io import clock
from puzzle_io.cache import keep_compiled_programs
from puzzle_io.machine import keep_freed_memory

SETS = flags.DEFINE_list("sets", ["wernick", "lengths", "classics"], "Under conditions/.")
ONLY = flags.DEFINE_string("only", "", "A regular expression for the name and the true status.")
EVERY = flags.DEFINE_integer("every", 1, "Takes a sample: one problem in so many.")
FIRST = flags.DEFINE_boolean("first", False, "Stops each search at its first answer.")
TIMEOUT = flags.DEFINE_float("timeout", 20, "Seconds for each problem.")


class Result(NamedTuple):
    outcome: str  # right, partly, unanswered or wrong
    seconds: float  # until the status was known, without one-time compilation
    moves: int | None


def _applying(_command: str, _verb: str, _flag: str, answer: Path, *figures: Path) -> list[dict]:
    """Stands in for the judge's call of `construct apply --json`, to save starting a process."""
    method = applying.method_of(answer)
    solutions = (applying.apply(method, figure) for figure in figures)
    return [{"status": s.status, **solution_to_json(s)} for s in solutions]


def _answer(text: str, work: Path) -> tuple[dict[str, Any], float]:
    (file := work / "problem.txt").write_text(text)
    deadline, began, answered = clock.Deadline(TIMEOUT.value), clock.now(), list[float]()

    def watch(finding: Finding) -> None:
        if finding.steps is not None and not answered:
            answered.append(clock.now())
            if FIRST.value:
                deadline.interrupt()

    try:
        solution = api.solve(file, deadline, watch=watch)
        fields = {"status": solution.status, **solution_to_json(solution)}
    except InputError as why:
        fields = {"status": "error", "message": str(why)}
    return fields, min(answered, default=clock.now()) - began


def _result(problem: dict[str, Any], referee: Any, work: Path) -> Result:
    began = time.process_time()
    answer, seconds = _answer(problem["text"], work)
    used = time.process_time() - began
    outcome, why = referee.verdict(problem, answer, "construct", work)
    moves = f"{answer['moves']} moves" if "moves" in answer else answer["status"]
    remark = "" if outcome == "right" else f"  {outcome.upper()}: {why}"
    print(f"{problem['name']:42}{moves:>11}{seconds:6.1f} s{used:6.1f} CPU s{remark}", flush=True)
    return Result(outcome, seconds, answer.get("moves") if outcome == "right" else None)


def _summary(results: list[Result]) -> str:
    counts, seconds = Counter(r.outcome for r in results), [r.seconds for r in results]
    moves = sorted(r.moves for r in results if r.moves is not None) or [0]
    return (
        f"{counts['right']}/{len(results)} right, {counts['partly']} partly, {counts['wrong']} "
        f"wrong; status in {statistics.median(seconds):.2f} s at the median, {max(seconds):.1f} s "
        f"at worst; moves: median {statistics.median(moves)}, nine in ten within "
        f"{moves[-1 - len(moves) // 10]}, most {moves[-1]}"
    )


def main(_: list[str]) -> int:
    keep_freed_memory()
    keep_compiled_programs()
    judge("construction_judge")
    referee, summaries, is_wrong = judge("conditions_judge"), [], False
    referee.run = _applying
    for name in SETS.value:
        lines = Path(SHARED.value, "constructions", "conditions", f"{name}.jsonl").read_text()
        problems = [json.loads(line) for line in lines.splitlines()]
        problems = [p for p in problems if re.search(ONLY.value, f"{p['name']} {p['status']}")]
        with tempfile.TemporaryDirectory() as work:
            results = [_result(p, referee, Path(work)) for p in problems[:: EVERY.value]]
        summaries += [f"{name}: {_summary(results)}"] if results else []
        is_wrong |= any(result.outcome == "wrong" for result in results)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024 ** (
        1 + (sys.platform == "darwin")
    )
    print(*summaries, f"peak memory {peak:.0f} MB", sep="\n")
    return int(is_wrong)


if __name__ == "__main__":
    app.run(main)
