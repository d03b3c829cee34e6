"""Trains the construction policy, and compares the beam with and without it on the test split.

    python experiments/train_policy.py --workdir=runs/policy

Running the same command again resumes it.
"""

import sys
import time
from pathlib import Path
from typing import cast

import jax
import jax.numpy as jnp
import numpy as np
import optax
from absl import app, flags, logging
from jaxtyping import Array

from construct_search.learning.dataset import Constructions, solved_problems
from construct_search.learning.policy import FEATURES, PointerPolicy, beam_policy, demonstrations
from construct_search.model.problem import Problem
from construct_search.model.statement import statement_of
from construct_search.search import beam
from construct_search.search.goal import goal_on
from construct_search.search.instance import set_up
from puzzle_io import InputError
from puzzle_io.cache import keep_compiled_programs
from puzzle_io.machine import keep_one_scratch_space
from tangram_jax.training import checkpoints
from tangram_jax.training.config import Config, check_workdir, read_config
from tangram_jax.training.loop import Diverged, train
from tangram_jax.training.task import Batch, Loss, Metrics, Task, Tree, schedule

BEAM_WIDTHS, GREED = (16, 128), 2.5


def policy_task(config: Config) -> Task:
    """Predicts each move of the dataset's solutions."""
    network = PointerPolicy(config.width)

    def init(key: Array) -> tuple[Tree, Tree]:
        return network.init(key, jnp.ones((2, FEATURES)), jnp.ones((2, 2, 2)))["params"], {}

    def score(parameters: Tree, _: Tree, batch: Batch) -> Metrics:
        logits = cast(Array, network.apply({"params": parameters}, batch["points"], batch["moves"]))
        return {
            "loss": optax.softmax_cross_entropy_with_integer_labels(logits, batch["action"]),
            "accuracy": logits.argmax(-1) == batch["action"],
        }

    def loss(parameters: Tree, statistics: Tree, batch: Batch, _: Array) -> Loss:
        metrics = jax.tree.map(jnp.mean, score(parameters, statistics, batch))
        return metrics["loss"], (statistics, metrics)

    return Task(config, init, loss, score, optax.adamw(schedule(config)))


def load_policy(workdir: Path) -> beam.Policy:
    """The latest checkpoint in a work folder, for `construct_search.solve(..., policy=)`."""
    config = read_config(workdir)
    state, _ = checkpoints.load(workdir, policy_task(config))
    return beam_policy(PointerPolicy(config.width), state.parameters)


def beam_solves(problem: Problem, actions: np.ndarray, settings: beam.Settings) -> bool:
    """Whether one run of the beam finds a construction as short as the known one."""
    instance, length = set_up(statement_of(problem)), int((actions[:, 0] >= 0).sum())
    goal, rng = goal_on(instance, instance.goals[0]), np.random.default_rng(0)
    return any(p.sketches for p in beam.beam(instance, goal, [()], length, settings, rng))


def _compare_beams(policy: beam.Policy, tests: list[tuple[Problem, np.ndarray]]) -> None:
    beam_solves(*tests[0], beam.Settings(1, GREED, policy))  # compiles
    for width in BEAM_WIDTHS:
        for name, advice in (("without", None), ("with", policy)):
            began = time.process_time()
            solved = sum(beam_solves(*test, beam.Settings(width, GREED, advice)) for test in tests)
            cost = f"{time.process_time() - began:.1f} CPU seconds"
            print(f"beam of {width} {name} the policy: {solved} of {len(tests)} solved, {cost}")


def main(argv: list[str]) -> int:
    if len(argv) > 1:
        raise app.UsageError(f"unexpected {argv[1]!r}", exitcode=2)
    logging.set_verbosity(logging.ERROR)  # orbax says a great deal at the usual level
    keep_one_scratch_space()
    keep_compiled_programs()
    given, workdir = flags.FLAGS, Path(flags.FLAGS.workdir)
    try:
        options = {
            name: getattr(given, name)
            for name in ("dataset", "width", "batch", "steps", "learning_rate", "seed")
        }
        config = Config(model="policy", decay=True, **options)
        check_workdir(workdir, config)
        builder = Constructions(config=config.dataset, data_dir=given.data_dir)
        examples, validation = (
            demonstrations(solved_problems(builder, s)) for s in ("train", "validation")
        )
        _, history = train(policy_task(config), workdir, examples, validation, given.save_every)
    except (InputError, Diverged) as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    print(", ".join(f"{name} {value:.5g}" for name, value in history[-1].items()))
    _compare_beams(load_policy(workdir), solved_problems(builder, "test"))
    return 0


if __name__ == "__main__":
    flags.DEFINE_enum("dataset", "small", list(Constructions.builder_configs), "Its config.")
    flags.DEFINE_float("width", 1.0, "Scales the number of channels.")
    flags.DEFINE_integer("batch", 32, "Moves in a step, over all devices.")
    flags.DEFINE_integer("steps", 800, "Steps in all.")
    flags.DEFINE_float("learning_rate", 5e-3, "At its peak.")
    flags.DEFINE_integer("seed", 0, "Of the weights and the order of examples.")
    flags.DEFINE_string("workdir", "runs/policy", "For checkpoints and metrics.")
    flags.DEFINE_string("data_dir", None, "TFDS's data folder.")
    flags.DEFINE_integer("save_every", 500, "Steps between checkpoints.", lower_bound=1)
    app.run(main)
