"""Trains the runs of one of the tangram paper's experiments, and writes its table or figure.

    python experiments/reproduce.py --flagfile=experiments/configs/table1.flags --preset=small

Running it again resumes, and experiments share the runs that they have in common.
"""

import io
import sys
from dataclasses import replace
from pathlib import Path

import launching
from absl import app, flags

from puzzle_io import InputError
from puzzle_io.outputs import Files, Outputs
from tangram_jax.training.config import DTYPES, Config

NAME = flags.DEFINE_string("name", None, "Of the file to write.", required=True)
RUNS = flags.DEFINE_list("runs", None, "Each as MODEL/LOSS or MODEL/LOSS/C.", required=True)
REPORT = flags.DEFINE_enum(
    "report", "table", ["table", "curves", "grid", "misranked", "errors"], "What to write."
)
PRESET = flags.DEFINE_enum("preset", "small", ["small", "paper"], "`paper` needs an accelerator.")
SEEDS = flags.DEFINE_integer("seeds", 1, "Repeats of each run, for the spread.", lower_bound=1)
BATCH = flags.DEFINE_integer(
    "batch", Config.batch, "Examples in a step, over all devices; the epochs stay.", lower_bound=1
)
DTYPE = flags.DEFINE_enum("dtype", Config.dtype, DTYPES, "Of the activations.")
MANUAL_DIR = flags.DEFINE_string("manual_dir", None, "Pairs to use instead of generated ones.")
DATA_DIR = flags.DEFINE_string("data_dir", None, "TFDS's data folder.")
WORKDIR = flags.DEFINE_string("workdir", "runs", "Runs and results go in a folder under this.")
flags.adopt_module_key_flags(launching)


def _reproduce(writes: bool) -> None:
    from tangram_jax.data.loading import prepared
    from tangram_jax.paper import reports, runs

    dataset = "imported" if MANUAL_DIR.value else "paper"
    builder = prepared(dataset, DATA_DIR.value, MANUAL_DIR.value)
    source = Path(MANUAL_DIR.value).resolve().name if MANUAL_DIR.value else "generated"
    batch = f"-batch{BATCH.value}" if BATCH.value != Config.batch else ""
    dtype = f"-{DTYPE.value}" if DTYPE.value != Config.dtype else ""
    root = Path(WORKDIR.value) / f"{PRESET.value}-{source}{batch}{dtype}"

    def tested(run: str, seed: int) -> runs.Tested:
        config = runs.config_of(run, PRESET.value, dataset, seed, BATCH.value)
        return runs.tested(replace(config, dtype=DTYPE.value), builder, root)

    results = [[tested(run, seed) for seed in range(SEEDS.value)] for run in RUNS.value]
    if not writes:
        return
    if REPORT.value == "table":
        print(text := reports.table(results))
        files: Files = {"{}.md": text}
    else:
        reports.FIGURES[REPORT.value](results).savefig(picture := io.BytesIO(), format="png")
        files = {"{}.png": picture.getvalue()}
    print("wrote", *Outputs(root, "report").save(NAME.value, files).written)


def main(argv: list[str]) -> None:
    try:
        _reproduce(writes=launching.start(argv))
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    app.run(main)
