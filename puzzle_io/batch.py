"""Answers a batch of inputs in order, so that one bad input never stops the others."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from puzzle_io.outcome import InputError, Status, exit_code

INTERRUPTED = 130


@dataclass(frozen=True)
class Report:
    """What to say about one input: `fields` as JSON, or `text` to a person."""

    status: Status
    text: str
    fields: Mapping[str, Any] = field(default_factory=dict)
    stop: bool = False  # the user pressed Ctrl-C


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Shows progress on one line of a terminal, and clears it afterwards."""
    shown = 0.0

    def show(text: str) -> None:
        nonlocal shown
        if sys.stderr.isatty() and (not text or time.monotonic() > shown + 0.2):
            shown = time.monotonic()
            print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        show("")


def run_batch(
    inputs: Sequence[str], answer: Callable[[int], Report], as_json: bool, workers: int = 1
) -> int:
    """Prints the report on each input, given its index, and returns the exit status."""

    def attempt(index: int) -> tuple[Report, float]:
        began = time.perf_counter()
        try:
            report = answer(index)
        except InputError as error:
            report = Report("error", str(error), {"message": str(error)})
        return report, round(time.perf_counter() - began, 4)

    statuses = []
    pool = ThreadPoolExecutor(workers)
    try:
        # One worker means the main thread, the only one that sees Ctrl-C.
        reports = (pool.map if workers > 1 else map)(attempt, range(len(inputs)))
        for name, (report, seconds) in zip(inputs, reports, strict=True):
            statuses.append(report.status)
            if as_json:
                head = {"input": name, "status": report.status, "seconds": seconds}
                print(json.dumps(head | dict(report.fields)), flush=True)
            if report.status == "error" or not as_json:
                stream = sys.stderr if report.status == "error" else sys.stdout
                print(f"{name}: {report.text}", file=stream, flush=True)
            if report.stop and len(statuses) < len(inputs):
                return INTERRUPTED
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return exit_code(statuses)
