"""Judges and times the construction search on the real levels, as JSON or as pictures.

To save hours, a search that is longer than five moves is interrupted once it matches the
record, as Ctrl-C would. The solver itself never sees the record. `--nostop_at_record` lets
every search run its course.
"""

import json
import math
import resource
import statistics
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from absl import app, flags, logging
from common import SHARED, judge, timed
from degrading import IN_PLACE, spoilt

from construct_search import InputError, solve
from construct_search.model.steps import count_moves
from construct_search.pipeline.solution import solution_to_json
from construct_search.search.finding import Finding
from puzzle_io.cache import keep_compiled_programs
from puzzle_io.machine import keep_freed_memory

FILES = flags.DEFINE_string("files", "*/*.json", "A pattern under constructions/, such as */*.png.")
READER = flags.DEFINE_string("reader", "fit", "For pictures.")
REDRAW = flags.DEFINE_boolean("redraw", False, "Read the figure again after every move.")
TIMEOUT = flags.DEFINE_float("timeout", 20, "Seconds for each level.")
STOP = flags.DEFINE_boolean("stop_at_record", True, "Interrupt a long search at the record.")
ANY = flags.DEFINE_boolean("any", False, "Interrupt at the first answer, to test only the reader.")
DEGRADE = flags.DEFINE_enum("degrade", None, IN_PLACE, "Spoil the pictures first.")
SHORT = 5


def _answer(file: Path, record: int) -> dict[str, Any]:
    def watch(finding: Finding) -> None:
        moves = count_moves(finding.steps or ())
        if (ANY.value and moves) or (STOP.value and SHORT < moves <= record):
            raise KeyboardInterrupt

    source = spoilt(file, DEGRADE.value)
    try:
        options = {"reader": READER.value, "redraw": REDRAW.value, "watch": watch}
        seconds, solution = timed(solve, source, TIMEOUT.value, **options)
    except InputError as error:
        return {"status": "error", "seconds": 0.0, "message": str(error)}
    head = {"input": str(file), "status": solution.status, "seconds": seconds}
    return head | solution_to_json(solution)


def main(_: list[str]) -> None:
    logging.set_verbosity(logging.ERROR)
    keep_freed_memory()
    keep_compiled_programs()
    solve("incircle", 1)  # compiles
    rules = judge("construction_judge")
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    short_times, record_times = defaultdict(list), []
    for file in sorted(Path(SHARED.value, "constructions").glob(FILES.value)):
        record = json.loads(file.with_suffix(".json").read_text()).get("best_known") or 0
        answer = _answer(file, record)
        is_solved = answer["status"] == "solved"
        fault = rules.fault(answer, rules.problem_of(answer)) if is_solved else answer["message"]
        marks = {"levels": 1, "valid": not fault, "wrong": is_solved and bool(fault)}
        marks["at record"] = not fault and answer["moves"] <= record
        for group in (file.parent.name, file.stem.split("-")[0]):
            tallies[group].update({name: int(mark) for name, mark in marks.items()})
        if 0 < record <= SHORT and file.suffix == ".json":
            short_times[file.parent.name].append(timed(_answer, file, record)[0])  # compiled now
        if record > SHORT:
            record_times.append(answer["seconds"] if marks["at record"] else math.inf)
        outcome = (
            fault or f"{answer['moves']} moves, record {record}, shortest {answer['shortest']}"
        )
        print(f"{file.name:20} {answer['seconds']:6.2f} s  {outcome}", flush=True)
    if record_times:
        print(f"to the record, past {SHORT} moves: median {statistics.median(record_times):.2f} s")
    for group, tally in tallies.items():
        print(group, dict(tally))
    for group, times in short_times.items():
        spread = f"median {statistics.median(times):.3f} s, slowest {max(times):.2f} s"
        print(f"{group}, up to {SHORT} moves: {spread}")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


if __name__ == "__main__":
    app.run(main)
