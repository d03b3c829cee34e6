"""Measures one case of the benchmark, in the same way for either stack."""

import statistics
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from puzzle_io import InputError

Row = dict[str, str | int | float | None]
MOST_CALLS = 10_000
FEWEST_CALLS = 3


class Case(NamedTuple):
    workload: str
    mode: str  # "train" takes a gradient too; "infer" doesn't
    batch: int  # over all devices
    size: int | None  # None for a workload without pictures
    dtype: str
    devices: int
    width: float


class Settings(NamedTuple):
    seconds: float  # roughly, for each of latency and throughput
    precision: str


def timings(
    case: Case, call: Callable[[], object], wait: Callable[[], object], seconds: float
) -> Row:
    """Latency waits for every call; throughput queues its calls and waits once."""

    def timed(calls: int) -> float:
        began = time.perf_counter()
        for _ in range(calls):
            call()
        wait()
        return time.perf_counter() - began

    timed(1)  # the first call faults its memory in
    calls = min(max(FEWEST_CALLS, round(seconds / timed(1))), MOST_CALLS)
    return {
        "calls": calls,
        "latency_ms": 1000 * statistics.median(timed(1) for _ in range(calls)),
        "examples_per_s": case.batch * calls / timed(calls),
    }


def peak_host_bytes() -> int | None:
    """The most memory that this process has held. Windows has no `resource`."""
    if sys.platform == "win32":
        return None
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def require_devices(case: Case, available: int) -> None:
    """Refuses a case that these devices cannot share."""
    if case.devices > available:
        raise InputError(f"there are only {available} devices")
    if case.batch % case.devices:
        raise InputError(f"a batch of {case.batch} cannot be shared among {case.devices} devices")
