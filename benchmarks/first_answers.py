"""Times the first answer to levels that are bare coordinates, and has the judge check it.

`--count tools` instead stops each level at the game's record for uses of tools. The solver never
sees a record. `hard` is hard_levels.txt, each text reduced to the coordinates of one figure.
"""

import json
import re
import statistics
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from absl import app, flags
from common import SHARED, judge

from construct_search import api, from_text
from construct_search.formats.problems import problem_to_json
from construct_search.pipeline.solution import solution_to_json
from construct_search.search.finding import Finding
from puzzle_io import clock
from puzzle_io.cache import keep_compiled_programs
from puzzle_io.machine import keep_freed_memory

SETS = flags.DEFINE_list(
    "sets",
    ["euclidea", "euclidea-later", "euclidea-game", "hard"],
    "Under constructions/, or hard.",
)
COUNT = flags.DEFINE_enum("count", "moves", ["moves", "tools"], "With tools, euclidea alone.")
ONLY = flags.DEFINE_string("only", "", "A regular expression for the levels' names.")
TIMEOUT = flags.DEFINE_float("timeout", 20, "Seconds for each level.")

Level = dict[str, Any]  # a problem's JSON


class Result(NamedTuple):
    outcome: str  # met, missed or wrong
    seconds: float  # without one-time compilation


def _levels(name: str) -> Iterator[tuple[str, Level]]:
    if name != "hard":
        for file in sorted(Path(SHARED.value, "constructions", name).glob("*.json")):
            yield file.stem, json.loads(file.read_text())
        return
    for text in Path(__file__).with_name("hard_levels.txt").read_text().split("\n\n"):
        statement = from_text(text)
        drawn = replace(statement, pinned=frozenset(statement.places))  # the goal, not the unknowns
        yield statement.title, problem_to_json(drawn.problem)


def _records() -> dict[str, int]:
    table = Path(SHARED.value, "constructions", "euclidea", "tool-records.tsv").read_text()
    return {level: int(uses) for level, uses in map(str.split, table.splitlines()[1:])}


def _result(name: str, level: Level, record: int | None, referee: Any) -> Result:
    deadline, began, used = clock.Deadline(TIMEOUT.value), clock.now(), time.process_time()
    answered = list[float]()

    def watch(finding: Finding) -> None:
        if finding.steps is not None and not answered and finding.uses <= (record or 0):
            answered.append(clock.now())
            deadline.interrupt()

    solution = api.solve(level, deadline, watch=watch, count=COUNT.value)
    seconds, used = min(answered, default=clock.now()) - began, time.process_time() - used
    answer = solution_to_json(solution)
    fault = solution.steps and referee.fault(answer, {"tools": ["line", "circle"], **level})
    outcome = "wrong" if fault else "met" if answered else "missed"
    score = f"{len(solution.parts)} of {record} uses" if record else f"{solution.moves} moves"
    print(f"{name:62}{outcome:>7}{score:>14}{seconds:7.2f} s{used:7.2f} CPU s", flush=True)
    return Result(outcome, seconds)


def main(_: list[str]) -> int:
    keep_freed_memory()
    keep_compiled_programs()
    referee, summaries, is_wrong = judge("construction_judge"), [], False
    records = _records() if COUNT.value == "tools" else {}
    api.solve("midpoint")  # imports, which are no part of a level's time
    for name in ["euclidea"] if records else SETS.value:
        levels = ((stem, level) for stem, level in _levels(name) if re.search(ONLY.value, stem))
        results = [_result(stem, level, records.get(stem), referee) for stem, level in levels]
        outcomes, times = [r.outcome for r in results], [r.seconds for r in results] or [0]
        summaries.append(
            f"{name}: {outcomes.count('met')} of {len(results)}, {outcomes.count('wrong')} wrong; "
            f"median {statistics.median(times):.2f} s, slowest {max(times):.1f} s"
        )
        is_wrong |= "wrong" in outcomes
    print(*summaries, sep="\n")
    return int(is_wrong)


if __name__ == "__main__":
    app.run(main)
