"""Replaces the shipped tangram network with the one that a run trained.

python experiments/export.py --workdir=runs/placer
"""

from pathlib import Path

from absl import app, flags, logging

import tangram_jax
from puzzle_io.files import write_atomically
from tangram_jax.tasks import load_run
from tangram_jax.training.shipped import WEIGHTS, packed_weights

WORKDIR = flags.DEFINE_string("workdir", "runs/placer", "A run of the placer, at width 1.")


def main(_: list[str]) -> None:
    logging.set_verbosity(logging.ERROR)
    config, state, _history = load_run(Path(WORKDIR.value))
    if (config.model, config.width) != ("placer", 1):
        raise app.UsageError("only the placer at width 1 can be shipped")
    target = Path(tangram_jax.__file__).parent / WEIGHTS
    print(f"wrote {write_atomically(target, packed_weights(state.parameters))}")


if __name__ == "__main__":
    app.run(main)
