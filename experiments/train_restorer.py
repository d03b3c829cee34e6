"""Trains the network that restores worn diagrams, and writes it to the work folder as restorer.npz.

    python experiments/train_restorer.py --workdir=runs/restorer

Running the same command again resumes it. The weights ship from construct_search/weights/.
"""

import io
import sys
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax
from absl import app, flags, logging
from jaxtyping import Array

from construct_search.learning.scraps import examples
from construct_search.vision.preprocess.restorer import first_weights, inside, restore
from puzzle_io import InputError
from puzzle_io.files import write_atomically
from puzzle_io.machine import keep_one_scratch_space
from tangram_jax.cpu_conv import Kernel, Maps
from tangram_jax.paper.layers import convolved
from tangram_jax.training.config import Config, check_workdir
from tangram_jax.training.loop import Diverged, train
from tangram_jax.training.soap import scale_by_soap
from tangram_jax.training.task import Batch, Loss, Metrics, Task, Tree, schedule

SMALL_ERROR = 0.2  # of full ink. Past it the loss is linear, which draws a doubtful dot or none
USES = 4  # of each example, in a whole run


def _unpadded(maps: Maps, kernel: Kernel) -> Maps:
    return inside(convolved(maps, kernel, "same"), 1)


def restorer_task(config: Config) -> Task:
    def init(_: Array) -> tuple[Tree, Tree]:
        return jax.tree.map(jnp.asarray, first_weights(np.random.default_rng(config.seed))), {}

    def score(parameters: Tree, _: Tree, batch: Batch) -> Metrics:
        restored = restore(parameters, batch["worn"] / 255, _unpadded)
        errors = restored - inside(batch["sound"] / 255)
        return {"loss": jnp.hypot(errors, SMALL_ERROR).mean((1, 2, 3)) - SMALL_ERROR}

    def loss(parameters: Tree, statistics: Tree, batch: Batch, _: Array) -> Loss:
        metrics = jax.tree.map(jnp.mean, score(parameters, statistics, batch))
        return metrics["loss"], (statistics, metrics)

    descent = optax.chain(scale_by_soap(), optax.scale_by_learning_rate(schedule(config)))
    return Task(config, init, loss, score, descent)


def main(argv: list[str]) -> int:
    if len(argv) > 1:
        raise app.UsageError(f"unexpected {argv[1]!r}", exitcode=2)
    logging.set_verbosity(logging.ERROR)  # orbax says a great deal at the usual level
    keep_one_scratch_space()
    given, workdir = flags.FLAGS, Path(flags.FLAGS.workdir)
    try:
        options = {k: getattr(given, k) for k in ("batch", "steps", "learning_rate", "seed")}
        config = Config(model="restorer", decay=True, **options)
        check_workdir(workdir, config)
        scraps = examples(config.batch * -(-config.steps // USES), 2 * config.seed)
        validation = examples(16 * config.batch, 2 * config.seed + 1)
        state, history = train(restorer_task(config), workdir, scraps, validation, 1000)
    except (InputError, Diverged) as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    halved = {name: np.asarray(value, np.float16) for name, value in state.parameters.items()}
    np.savez_compressed(buffer := io.BytesIO(), **halved)  # type: ignore[arg-type]
    write_atomically(workdir / "restorer.npz", buffer.getvalue())
    print(", ".join(f"{name} {value:.5g}" for name, value in history[-1].items()))
    return 0


if __name__ == "__main__":
    flags.DEFINE_integer("batch", 16, "Scraps of diagrams in a step, over all devices.")
    flags.DEFINE_integer("steps", 10_000, "Steps in all.")
    flags.DEFINE_float("learning_rate", 3e-3, "At its peak.")
    flags.DEFINE_integer("seed", 0, "Of the weights and the examples.")
    flags.DEFINE_string("workdir", "runs/restorer", "For checkpoints, metrics and the weights.")
    app.run(main)
