"""Replaces a shipped tangram network with the one that a run trained.

python experiments/export.py --workdir=runs/placer
"""

from pathlib import Path

from absl import app, flags, logging

import tangram_jax
from puzzle_io.files import write_atomically
from tangram_jax.tasks import load_run
from tangram_jax.training.shipped import SHIPPED, file_of, packed

WORKDIR = flags.DEFINE_string("workdir", "runs/placer", "A run of the placer or of the VAE-GAN.")


def main(_: list[str]) -> None:
    logging.set_verbosity(logging.ERROR)
    config, state, _history = load_run(Path(WORKDIR.value))
    layouts = [(one.model, one.size, one.width) for one in SHIPPED.values()]
    if (config.model, config.size, config.width) not in layouts:
        raise app.UsageError(f"the model, size and width must be one of {layouts}")
    target = Path(tangram_jax.__file__).parent / file_of(config.model)
    print(f"wrote {write_atomically(target, packed(state.parameters, state.statistics))}")


if __name__ == "__main__":
    app.run(main)
