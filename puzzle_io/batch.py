"""Answers a batch of inputs in order, so that one bad input never stops the others."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from puzzle_io.files import stem_of
from puzzle_io.interrupts import INTERRUPTED, writing
from puzzle_io.outcome import InputError, Status, exit_code
from puzzle_io.outputs import Files, Outputs, Saved

DEBUG = "GEOMETRY_PUZZLES_DEBUG"  # set this variable to see the traceback of an unexpected error
REFRESH = 0.2  # seconds between updates of a progress line
MAX_LISTED = 8  # files; past that, a subfolder stands for its contents


@dataclass(frozen=True)
class Report:
    """What to say about one input, `fields` as JSON or `text` to a person, and what to write."""

    status: Status
    text: str
    fields: Mapping[str, object] = field(default_factory=dict)
    files: Files = field(default_factory=dict)
    interrupted: bool = False  # by Ctrl-C
    shown: Mapping[str, object] | None = None  # the answer that `files` show, if not `fields`


def failure(error: Exception) -> Report:
    """The report on an input that raised an error."""
    message = str(error)
    if isinstance(error, TimeoutError):
        return Report("timeout", message, {"message": message})
    if isinstance(error, ModuleNotFoundError):
        message = f"this needs {error.name}, which is not installed; see BUILD.md"
    elif not isinstance(error, InputError):
        if os.environ.get(DEBUG):
            raise error
        first_line = message.partition("\n")[0]
        message = f"unexpected {type(error).__name__}: {first_line} (set {DEBUG}=1 for details)"
    return Report("error", message, {"message": message})


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Shows progress on one line of a terminal, and clears it afterwards."""
    shown = 0.0

    def show(text: str) -> None:
        nonlocal shown
        if sys.stderr.isatty() and (not text or time.monotonic() > shown + REFRESH):
            shown = time.monotonic()
            print(f"\r\x1b[K{text}", end="\r", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        show("")


def describe_saved(saved: Saved, outputs: Outputs) -> list[str]:
    """Lines that tell a person what was written."""
    names = saved.written
    if len(names) > MAX_LISTED:
        folders = [os.path.dirname(name) for name in names]
        is_nested = [os.path.normpath(folder) != str(outputs.folder) for folder in folders]
        names = [f if nested else n for n, f, nested in zip(names, folders, is_nested, strict=True)]
    return [f"wrote {', '.join(dict.fromkeys(names))}"] * bool(names) + saved.notes


def _saved(report: Report, name: str, outputs: Outputs) -> Report:
    try:
        saved = outputs.save(name, report.files, json.dumps(report.shown or report.fields))
    except InputError as error:
        return failure(error)
    lines = [*filter(None, [report.text]), *describe_saved(saved, outputs)]
    text = ("; " if report.status == "error" else "\n  ").join(lines)
    listed = {"files": saved.written} if saved.written else {}
    return replace(report, text=text, fields={**report.fields, **listed})


def _print(source: str, report: Report, seconds: float, as_json: bool) -> None:
    with writing:
        if as_json:
            head = {"input": source, "status": report.status, "seconds": seconds}
            print(json.dumps(head | dict(report.fields)), flush=True)
        if report.status == "error" or not as_json:
            stream = sys.stderr if report.status == "error" else sys.stdout
            print(f"{source}: {report.text}", file=stream, flush=True)


def run_batch(
    inputs: Sequence[str],
    answer: Callable[[str], Report],
    as_json: bool,
    outputs: Outputs | None = None,
    workers: int = 1,
    name_of: Callable[[str], str] = stem_of,
) -> int:
    """Saves and prints the report on each input, and returns the exit status."""

    def attempt(source: str) -> tuple[Report, float]:
        began = time.perf_counter()
        try:
            report = answer(source)
        except Exception as error:
            report = failure(error)
        return report, round(time.perf_counter() - began, 4)

    statuses = []
    pool = ThreadPoolExecutor(workers)
    try:
        reports = (pool.map if workers > 1 else map)(attempt, inputs)
        for source, (report, seconds) in zip(inputs, reports, strict=True):
            said = _saved(report, name_of(source), outputs) if outputs else report
            _print(source, said, seconds, as_json)
            statuses.append(said.status)
            if report.interrupted and (len(statuses) < len(inputs) or said.status != "solved"):
                return INTERRUPTED
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return exit_code(statuses)
