"""Times the models, the losses and the geometry on the devices at hand, beside Keras.

    python experiments/benchmark.py --batch=8,64 --size=128,256 --dtype=float32,bfloat16

Keras needs the `tensorflow` extra. Each measurement has a process of its own, so that peak
memory and compile time are its own. This process never opens a device.
"""

import importlib.metadata
import importlib.util
import io
import itertools
import json
import multiprocessing
import os
import platform
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from absl import app, flags
from timing import Case, Row, Settings

from puzzle_io import InputError
from puzzle_io.machine import core_count, keep_freed_memory, keep_one_scratch_space
from puzzle_io.outputs import Files, Outputs
from tangram_jax.training.config import DTYPES, LOSSES, PAPER_MODELS, SIZES

FORMAT_VERSION = 1
GEOMETRY = ("kernel", "environment")
ALL = (*PAPER_MODELS, "placer", *LOSSES, *GEOMETRY)
MODES = ("train", "infer")
PACKAGES = ("jax", "jaxlib", "libtpu", "flax", "optax", "keras", "tensorflow", "tensorflow-cpu")
DEFAULT_PRECISION = "float32 on a CPU, TF32 on a GPU that has it, bfloat16 on a TPU"

WORKLOADS = flags.DEFINE_list("models", list(ALL), "What to time.")
MODE = flags.DEFINE_list("mode", list(MODES), "train, infer or both.")
BATCH = flags.DEFINE_list("batch", ["8"], "Examples in a call, over all devices.")
SIZE = flags.DEFINE_list("size", ["256"], "Pixels across a picture.")
DTYPE = flags.DEFINE_list("dtype", ["float32"], "float32, bfloat16 or both.")
DEVICES = flags.DEFINE_list("devices", ["1"], "How many of this host's devices share a batch.")
WIDTH = flags.DEFINE_float("width", 1.0, "Scales the number of channels.")
SECONDS = flags.DEFINE_float("seconds", 2.0, "Roughly how long to time each figure.", lower_bound=0)
PRECISION = flags.DEFINE_enum(
    "precision", "default", ["default", "highest"], f"Of products. Default: {DEFAULT_PRECISION}."
)
OUT = flags.DEFINE_string("out", "runs", "The folder for benchmark.json and benchmark.png.")
for choice, allowed in ((WORKLOADS, ALL), (MODE, MODES), (SIZE, SIZES), (DTYPE, DTYPES)):
    names = [str(name) for name in allowed]
    flags.register_validator(choice, set(names).issuperset, f"expected some of {','.join(names)}")
for counts in (BATCH, DEVICES):
    flags.register_validator(
        counts, lambda values: all(v.isdecimal() and int(v) for v in values), "expected counts"
    )


def _cases() -> Iterator[Case]:
    """The grid, with each workload at the only size and dtype that it has."""
    numbers = (map(int, flag.value) for flag in (BATCH, SIZE, DEVICES))
    for name, mode, dtype, batch, size, devices in itertools.product(
        WORKLOADS.value, MODE.value, DTYPE.value, *numbers
    ):
        case = Case(name, mode, batch, size, dtype, devices, WIDTH.value)
        if name in GEOMETRY:
            case = case._replace(mode="infer", size=None, dtype="float64")
        yield case._replace(size=None, dtype="float32") if name == "placer" else case


def _in_child(stack: str, case: Case, settings: Settings, jax_platform: str) -> Row:
    if stack == "jax":
        keep_one_scratch_space()
        import workloads

        return workloads.measure(case, settings)
    keep_freed_memory()
    import keras_yardstick

    return keras_yardstick.measure(case, settings, jax_platform, uses_xla=stack == "keras-xla")


def _measured(stack: str, case: Case, jax_platform: str = "") -> Row:
    settings = Settings(SECONDS.value, PRECISION.value)
    row: Row = {"stack": stack, **case._asdict()}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        try:
            return row | pool.submit(_in_child, stack, case, settings, jax_platform).result()
        except Exception as error:  # a case that runs out of memory must not end the rest
            return row | {"error": (str(error).strip() or repr(error)).splitlines()[0]}


def _rows_of(case: Case) -> list[Row]:
    """Ours, and Keras' where it can run the same case on the same kind of device."""
    ours = _measured("jax", case)
    has_twin = case.workload in PAPER_MODELS and case.devices == 1
    if "error" in ours or not has_twin or not importlib.util.find_spec("tensorflow"):
        return [ours]
    where = str(ours["platform"])
    # On a CPU, XLA's gradient of a strided convolution would only slow Keras down.
    stacks = ["keras"] if where == "cpu" else ["keras", "keras-xla"]
    theirs = [_measured(stack, case, where) for stack in stacks]
    if not any("error" in row for row in theirs):
        ours["times_keras"] = _rate(ours) / max(map(_rate, theirs))
    return [ours, *theirs]


def _rate(row: Row) -> float:
    return float(row["examples_per_s"] or 0)


def _label(row: Row) -> str:
    size = f" {row['size']}px" if row["size"] else ""
    return "{workload} {mode} {dtype}{0} batch {batch} on {devices} {stack}".format(size, **row)


def _line(row: Row) -> str:
    if "error" in row:
        return f"{_label(row)}: not measured: {row['error']}"
    shown = (
        "examples_per_s",
        "latency_ms",
        "compile_s",
        "flops_per_s",
        "peak_bytes",
        "times_keras",
    )
    figures = ", ".join(f"{name} {row[name]:.3g}" for name in shown if row.get(name))
    return f"{_label(row)} ({row['device']}): {figures}"


def _plot(rows: list[Row]) -> bytes:
    from matplotlib.figure import Figure

    figure = Figure((9, 1.2 + 0.25 * len(rows)), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="examples per second")
    colours = ["C0" if row["stack"] == "jax" else "C1" for row in rows]
    axes.scatter(list(map(_rate, rows)), list(map(_label, rows)), color=colours)
    axes.set_title(f"{rows[0]['device']}, {rows[0]['matmul_precision']} precision")
    axes.invert_yaxis()
    axes.tick_params(which="minor", labelsize=6)
    axes.grid(alpha=0.3)
    figure.savefig(picture := io.BytesIO(), format="png")
    return picture.getvalue()


def _machine() -> dict[str, object]:
    installed = {d.name.replace("_", "-"): d.version for d in importlib.metadata.distributions()}
    return {
        "system": platform.platform(),
        "cores": core_count(),
        "python": platform.python_version(),
        "versions": {name: installed[name] for name in PACKAGES if name in installed},
        "xla_flags": os.environ.get("XLA_FLAGS", ""),
        "default_matmul_precision": DEFAULT_PRECISION,
    }


def main(_: list[str]) -> int:
    rows: list[Row] = []
    try:
        for case in dict.fromkeys(_cases()):
            rows += (some := _rows_of(case))
            print(*map(_line, some), sep="\n", flush=True)
    except KeyboardInterrupt:
        print("stopped early", file=sys.stderr)
    if not (measured := [row for row in rows if "error" not in row]):
        return 1
    document = {"version": FORMAT_VERSION, **_machine(), "results": rows}
    text = json.dumps(document, indent=1) + "\n"
    try:
        files: Files = {"{}.json": text, "{}.png": _plot(measured)}
        print("wrote", *Outputs(Path(OUT.value), "benchmark").save("benchmark", files).written)
    except InputError as error:
        sys.exit(str(error))
    return int(any("error" in row and row["stack"] == "jax" for row in rows))


if __name__ == "__main__":
    app.run(main)
