"""Trains one model. Running the same command again resumes it.

    python experiments/train.py --model=cae --loss=wmae --workdir=runs/cae
    python experiments/train.py --flagfile=experiments/configs/placer.flags
    python experiments/train.py --sweep=learning_rate=1e-4,1e-3 --sweep=seed=0,1,2

On several hosts, run it on each with --coordinator, --processes and --process_id.
"""

import dataclasses
import sys
from collections.abc import Callable
from pathlib import Path
from typing import cast

import launching
from absl import app, flags

from puzzle_io import InputError
from tangram_jax.training.config import Config, check_workdir, has_checkpoint
from tangram_jax.training.sweeps import Setting, short, swept

FLAGS = flags.FLAGS
_DEFINERS = {
    str: flags.DEFINE_string,
    int: flags.DEFINE_integer,
    float: flags.DEFINE_float,
    bool: flags.DEFINE_boolean,
}
for option in dataclasses.fields(Config):
    _DEFINERS[type(option.default)](option.name, option.default, option.metadata["help"])  # type: ignore[operator]
flags.DEFINE_string("workdir", None, "For checkpoints and metrics. Default: runs/MODEL-LOSS.")
flags.DEFINE_string("data_dir", None, "TFDS's data folder.")
flags.DEFINE_string("manual_dir", None, "The pairs for --dataset=imported.")
flags.DEFINE_integer("save_every", 200, "Steps between checkpoints.", lower_bound=1)
flags.DEFINE_multi_string("sweep", [], "FLAG=A,B,... trains each, in a folder under --workdir.")
flags.DEFINE_integer("profile", 0, "Steps to trace for TensorBoard's profiler.", lower_bound=0)
flags.adopt_module_key_flags(launching)


def _axes(options: list[str]) -> dict[str, list[Setting]]:
    axes: dict[str, list[Setting]] = {}
    for sweep in FLAGS.sweep:
        name, _, values = sweep.partition("=")
        if name not in options:
            raise InputError(f"cannot sweep {name!r}; expected one of {', '.join(options)}")
        parse = cast(Callable[[str], Setting], FLAGS[name].parser.parse)
        try:
            axes.setdefault(name, []).extend(map(parse, values.split(",")))
        except ValueError:
            raise InputError(f"--sweep={sweep} holds a value that --{name} cannot take") from None
    return axes


def _runs() -> dict[Path, Config]:
    """Every run, checked before the first one starts."""
    base = {option.name: getattr(FLAGS, option.name) for option in dataclasses.fields(Config)}
    root = Path(FLAGS.workdir or f"runs/{short(FLAGS.model)}-{short(FLAGS.loss)}")
    runs = {root / name: config for name, config in swept(base, _axes(list(base))).items()}
    for workdir, config in runs.items():
        check_workdir(workdir, config)
    return runs


def _train(workdir: Path, config: Config) -> bool:
    """Whether the run stayed finite. One that diverges doesn't end a sweep."""
    from tangram_jax.data.loading import load_arrays, prepared
    from tangram_jax.tasks import task_for, warm_started
    from tangram_jax.training.loop import Diverged, train

    task = task_for(config)
    if config.start_from and not has_checkpoint(workdir):
        task = warm_started(task)
    builder = prepared(config.dataset, FLAGS.data_dir, FLAGS.manual_dir)
    examples, validation = (load_arrays(builder, s, config.size) for s in ("train", "validation"))
    try:
        _, history = train(task, workdir, examples, validation, FLAGS.save_every, FLAGS.profile)
    except Diverged as error:
        print(f"{workdir}: {error}", file=sys.stderr)
        return False
    print(", ".join(f"{name} {value:.5g}" for name, value in history[-1].items()))
    print(f"checkpoints and TensorBoard metrics are in {workdir}", flush=True)
    return True


def main(argv: list[str]) -> int:
    launching.start(argv)
    try:
        finished = [_train(workdir, config) for workdir, config in _runs().items()]
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    return 0 if all(finished) else 1


if __name__ == "__main__":
    app.run(main)
