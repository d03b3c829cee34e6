"""Trains any model, resumably, with a progress bar and TensorBoard metrics."""

import contextlib
import hashlib
from pathlib import Path

import jax
import numpy as np
from jax.experimental import multihost_utils
from tensorboardX import SummaryWriter
from tqdm import tqdm

from tangram_jax.training import checkpoints
from tangram_jax.training.checkpoints import History
from tangram_jax.training.config import check_pairs, check_workdir, write_config
from tangram_jax.training.steps import Arrays, State, mean_scores, on_devices, rows_at, steps_for
from tangram_jax.training.task import Task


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


def train(
    task: Task, workdir: Path, examples: Arrays, validation: Arrays, save_every: int = 200
) -> tuple[State, History]:
    """Trains up to its config's steps, from the latest checkpoint in `workdir` if there is one."""
    config = task.config
    pairs = _digest(examples) if config.dataset == "imported" else None
    check_workdir(workdir, config)
    check_pairs(workdir, pairs)
    multihost_utils.sync_global_devices("work folder checked")
    leads = jax.process_index() == 0
    if leads:
        write_config(workdir, config, pairs)
    steps, count = steps_for(task), len(next(iter(examples.values())))
    with contextlib.ExitStack() as stack:
        manager = stack.enter_context(checkpoints.manager_for(workdir))
        is_new = manager.latest_step() is None
        state, history = (steps.init(), []) if is_new else checkpoints.restore(manager, task)
        first = int(state.step)
        events = str(workdir / "tensorboard")
        board = stack.enter_context(
            SummaryWriter(events, purge_step=first + 1, write_to_disk=leads)
        )
        hidden = None if leads else True
        bar = stack.enter_context(
            tqdm(total=config.steps, initial=first, disable=hidden, unit="step")
        )
        recent = []
        for step in range(first + 1, config.steps + 1):
            state, metrics = steps.train(
                state, on_devices(examples, rows_at(config, step - 1, count))
            )
            recent.append(metrics)
            # Looking one step back leaves the device busy while the host prepares the next.
            _require_finite(recent[-2:-1], step)
            bar.update()
            if step % save_every and step < config.steps:
                continue
            _require_finite((recent, state), step)
            row = {f"train/{k}": float(np.mean([m[k] for m in recent])) for k in metrics}
            scores = mean_scores(steps, state, validation, config.batch)
            row |= {f"validation/{k}": value for k, value in scores.items()}
            history, recent = [*history, row | {"step": step}], []
            checkpoints.save(manager, state, history)
            for name, value in row.items():
                board.add_scalar(name, value, step)
            bar.set_postfix(loss=row["train/loss"], validation=scores["loss"])
    return state, history
