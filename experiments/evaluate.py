"""Scores work folders on a split, with the paper's metrics and readability.

    python experiments/evaluate.py --split=test runs/cae-wmae runs/sweep/*

In the table, runs that differ only in their seeds share a row, with their spread.
"""

import dataclasses
import functools
import json
import sys
from pathlib import Path

from absl import app, flags, logging

from puzzle_io import InputError
from puzzle_io.cache import keep_compiled_programs
from tangram_jax.data.loading import load_arrays, prepared
from tangram_jax.paper import reports
from tangram_jax.paper.evaluation import Tested, evaluated
from tangram_jax.tasks import load_run
from tangram_jax.training.config import Config
from tangram_jax.training.steps import Arrays
from tangram_jax.training.sweeps import by_setting

FORMAT_VERSION = 1
SPLIT = flags.DEFINE_enum("split", "test", ["train", "validation", "test"], "What to score on.")
DATASET = flags.DEFINE_enum(
    "dataset", None, ["paper", "large"], "Default: each run's own pictures, or else `paper`."
)
MANUAL_DIR = flags.DEFINE_string("manual_dir", None, "Pairs to use instead of generated ones.")
DATA_DIR = flags.DEFINE_string("data_dir", None, "TFDS's data folder.")
JSON = flags.DEFINE_bool("json", False, "Print a line of JSON for each run, not a table.")


def _dataset_for(config: Config) -> str:
    if MANUAL_DIR.value:
        return DATASET.value or "imported"
    return DATASET.value or (config.dataset if config.dataset in ("large", "imported") else "paper")


@functools.cache
def _pairs(dataset: str) -> Arrays:
    return load_arrays(prepared(dataset, DATA_DIR.value, MANUAL_DIR.value), SPLIT.value)


def _tested(workdir: str) -> Tested:
    config, state, history = load_run(Path(workdir))
    return evaluated(config, state, history, _pairs(_dataset_for(config)))


def _document(workdir: str, run: Tested) -> dict[str, object]:
    return {
        "version": FORMAT_VERSION,
        "workdir": workdir,
        "step": run.history[-1]["step"],
        "config": dataclasses.asdict(run.config),
        "dataset": _dataset_for(run.config),
        "split": SPLIT.value,
        "examples": len(run.drawn),
        "scores": reports.summary(run),
    }


def main(argv: list[str]) -> int:
    if not (workdirs := argv[1:]):
        raise app.UsageError("name at least one work folder", exitcode=2)
    logging.set_verbosity(logging.ERROR)
    keep_compiled_programs()
    runs = []
    for workdir in workdirs:
        try:
            runs.append(_tested(workdir))
        except InputError as error:
            print(error, file=sys.stderr)
            continue
        if JSON.value:
            print(json.dumps(_document(workdir, runs[-1])), flush=True)
    if runs and not JSON.value:
        groups = by_setting([run.config for run in runs])
        repeats = [[runs[place] for place in places] for places in groups.values()]
        print(reports.table(repeats, list(groups)), end="")
    return 0 if len(runs) == len(workdirs) else 2


if __name__ == "__main__":
    app.run(main)
