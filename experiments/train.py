"""Trains one model. Running the same command again resumes it.

    python experiments/train.py --model=cae --loss=wmae --workdir=runs/cae
    python experiments/train.py --flagfile=experiments/configs/placer.flags

On several hosts, run it on each with --coordinator, --processes and --process_id.
"""

import dataclasses
import sys
from pathlib import Path

from absl import app, flags, logging

from puzzle_io import InputError
from puzzle_io.cache import keep_compiled_programs
from puzzle_io.machine import keep_one_scratch_space
from tangram_jax.training.config import Config, check_workdir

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
flags.DEFINE_string("coordinator", None, "HOST:PORT of process 0, or `auto` on a TPU pod or Slurm.")
flags.DEFINE_integer("processes", None, "How many hosts take part.")
flags.DEFINE_integer("process_id", None, "Which of them this is.")


def main(argv: list[str]) -> int:
    if len(argv) > 1:
        raise app.UsageError(f"unexpected {argv[1]!r}", exitcode=2)
    logging.set_verbosity(logging.ERROR)  # orbax says a great deal at the usual level
    keep_one_scratch_space()
    import jax

    from tangram_jax.data.loading import load_arrays, prepared
    from tangram_jax.tasks import task_for
    from tangram_jax.training.loop import Diverged, train

    keep_compiled_programs()
    if FLAGS.coordinator:
        address = None if FLAGS.coordinator == "auto" else FLAGS.coordinator
        jax.distributed.initialize(address, FLAGS.processes, FLAGS.process_id)
    try:
        config = Config(**{o.name: getattr(FLAGS, o.name) for o in dataclasses.fields(Config)})
        workdir = Path(FLAGS.workdir or f"runs/{config.model}-{config.loss}")
        check_workdir(workdir, config)
        builder = prepared(config.dataset, FLAGS.data_dir, FLAGS.manual_dir)
        examples, validation = (
            load_arrays(builder, s, config.size) for s in ("train", "validation")
        )
        _, history = train(task_for(config), workdir, examples, validation, FLAGS.save_every)
    except (InputError, Diverged) as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    print(", ".join(f"{name} {value:.5g}" for name, value in history[-1].items()))
    print(f"checkpoints and TensorBoard metrics are in {workdir}")
    return 0


if __name__ == "__main__":
    app.run(main)
