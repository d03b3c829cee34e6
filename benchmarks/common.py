"""What the benchmarks share: the real data's place, timing, and running our commands."""

import functools
import importlib.util
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from absl import flags

ROOT = Path(__file__).parent.parent
SHARED = flags.DEFINE_string("shared", str(ROOT.parent / "shared"), "The real data and the judges.")

# A child's peak memory starts at its parent's, so a small process does the launching.
_MEASURE = """
import resource, subprocess, sys, time
began = time.perf_counter()
status = subprocess.run(sys.argv[1:], capture_output=True).returncode
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, status)
"""


@functools.cache
def judge(name: str) -> Any:
    """One of the independent judges, as a module."""
    spec: Any = importlib.util.spec_from_file_location(name, f"{SHARED.value}/judges/{name}.py")
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def timed(call: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    """The seconds that a call takes, and its result."""
    began = time.perf_counter()
    result = call(*arguments, **options)
    return time.perf_counter() - began, result


def command(
    program: str, *arguments: Any, env: Mapping[str, str] | None = None
) -> tuple[float, float]:
    """The seconds and the peak megabytes of an installed command."""
    line = [str(part) for part in (Path(sys.executable).parent / program, *arguments)]
    launcher = [sys.executable, "-c", _MEASURE, *line]
    seconds, kilobytes, status = subprocess.check_output(
        launcher, env=os.environ | dict(env or {})
    ).split()
    if int(status) not in (0, 1):
        raise RuntimeError(f"{' '.join(line)} failed")
    return float(seconds), int(kilobytes) / 1024
