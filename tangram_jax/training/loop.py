"""Trains any model, resumably, with a progress bar and TensorBoard metrics."""

import contextlib
import hashlib
from pathlib import Path

import jax
import numpy as np
from jax.experimental import multihost_utils

from tangram_jax.training import checkpoints
from tangram_jax.training.checkpoints import History
from tangram_jax.training.config import Config, check_pairs, check_workdir, write_config
from tangram_jax.training.progress import Progress
from tangram_jax.training.steps import (
    Arrays,
    State,
    Steps,
    example_count,
    mean_scores,
    on_devices,
    rows_at,
    steps_for,
)
from tangram_jax.training.task import Metrics, Task

BEST, BOARD = "best", "tensorboard"  # folders in a work folder
SAMPLES = 8


class Diverged(RuntimeError):
    """Training met a NaN or an infinity. The last checkpoint is still good."""


def _require_finite(values: object, step: int) -> None:
    if not all(np.isfinite(leaf).all() for leaf in jax.tree.leaves(values)):
        raise Diverged(
            f"training diverged by step {step}; the last good checkpoint, if any, is kept"
        )


def _digest(examples: Arrays) -> str:
    digest = hashlib.sha256()
    for name in sorted(examples):
        digest.update(np.ascontiguousarray(examples[name]).data)
    return digest.hexdigest()


def _measured(
    steps: Steps, state: State, recent: list[Metrics], validation: Arrays, batch: int
) -> dict[str, float]:
    row = {f"train/{k}": float(np.mean([m[k] for m in recent])) for k in recent[0]}
    scores = mean_scores(steps, state, validation, batch)
    return row | {f"validation/{k}": value for k, value in scores.items()}


def _samples(steps: Steps, state: State, validation: Arrays, batch: int) -> np.ndarray | None:
    """The first validation examples, side by side."""
    if not steps.pictures:
        return None
    first = on_devices(validation, np.arange(batch) % example_count(validation))
    return np.hstack(
        jax.device_get(steps.pictures(state.parameters, state.statistics, first))[:SAMPLES]
    )


def _claim(workdir: Path, config: Config, pairs: str | None) -> None:
    check_workdir(workdir, config)
    check_pairs(workdir, pairs)
    multihost_utils.sync_global_devices("work folder checked")
    if jax.process_index() == 0:
        write_config(workdir, config, pairs)


def _keep_best(
    folder: Path, config: Config, pairs: str | None, state: State, history: History
) -> None:
    """Saves a state of least validation loss, in a work folder of its own."""
    if min(history, key=lambda row: row["validation/loss"]) is history[-1]:
        _claim(folder, config, pairs)
        with checkpoints.manager_for(folder, kept=1) as manager:
            checkpoints.save(manager, state, history)


def train(
    task: Task,
    workdir: Path,
    examples: Arrays,
    validation: Arrays,
    save_every: int = 200,
    profile: int = 0,
) -> tuple[State, History]:
    """Trains up to its config's steps, from the latest checkpoint in `workdir` if there is one.

    It traces `profile` steps for TensorBoard's profiler, after the one that compiles.
    """
    config = task.config
    pairs = _digest(examples) if config.dataset == "imported" else None
    _claim(workdir, config, pairs)
    steps, count = steps_for(task), example_count(examples)
    with contextlib.ExitStack() as stack:
        manager = stack.enter_context(checkpoints.manager_for(workdir))
        is_new = manager.latest_step() is None
        state, history = (steps.init(), []) if is_new else checkpoints.restore(manager, task)
        first = int(state.step)
        progress = stack.enter_context(
            contextlib.closing(Progress(workdir / BOARD, first, config.steps))
        )
        tracing = stack.enter_context(contextlib.ExitStack())
        recent = []
        for step in range(first + 1, config.steps + 1):
            if profile and step == first + 2:
                tracing.enter_context(jax.profiler.trace(workdir / BOARD))
            state, metrics = steps.train(
                state, on_devices(examples, rows_at(config, step - 1, count))
            )
            recent.append(metrics)
            # Looking one step back leaves the device busy while the host prepares the next.
            _require_finite(recent[-2:-1], step)
            progress.advance()
            if step == first + 1 + profile:
                jax.block_until_ready(state)
                tracing.close()
            if step % save_every and step < config.steps:
                continue
            _require_finite((recent, state), step)
            row = _measured(steps, state, recent, validation, config.batch)
            history, recent = [*history, row | {"step": step}], []
            # The best comes first: if the run is killed between the two, it repeats this step.
            _keep_best(workdir / BEST, config, pairs, state, history)
            checkpoints.save(manager, state, history)
            progress.record(step, row, _samples(steps, state, validation, config.batch))
    return state, history
