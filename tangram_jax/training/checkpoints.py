"""Orbax checkpoints in a work folder. They name no path and no device, so they can be moved."""

from pathlib import Path
from typing import Any

import jax
import orbax.checkpoint as ocp

from puzzle_io import InputError
from tangram_jax.training.steps import State, sharding, steps_for
from tangram_jax.training.task import Task

FOLDER = "checkpoints"
KEPT = 2
History = list[dict[str, float]]


def manager_for(workdir: Path, read_only: bool = False) -> ocp.CheckpointManager:
    """A checkpoint gets its final name only when whole, so a kill leaves the last one good."""
    options = ocp.CheckpointManagerOptions(
        max_to_keep=None if read_only else KEPT,
        create=not read_only,
        read_only=read_only,
        cleanup_tmp_directories=not read_only,
        enable_async_checkpointing=False,
    )
    return ocp.CheckpointManager((workdir / FOLDER).resolve(), options=options)


def save(manager: ocp.CheckpointManager, state: State, history: History) -> None:
    """Stores the state, with the metrics that led to it."""
    items = {"state": ocp.args.StandardSave(state), "history": ocp.args.JsonSave({"rows": history})}
    manager.save(int(state.step), args=ocp.args.Composite(**items))


def _shapes(tree: Any) -> list[tuple[int, ...]]:
    return sorted(tuple(leaf.shape) for leaf in jax.tree.leaves(tree))


def restore(manager: ocp.CheckpointManager, task: Task) -> tuple[State, History]:
    """The latest state, on today's devices, and its history."""
    wanted = jax.tree.map(
        lambda leaf: jax.ShapeDtypeStruct(leaf.shape, leaf.dtype, sharding=sharding()),
        jax.eval_shape(steps_for(task).init),
    )
    items: Any = {"state": ocp.args.StandardRestore(wanted), "history": ocp.args.JsonRestore()}
    step, cause = manager.latest_step(), "it is damaged, or not of the model in its config"
    try:
        # Orbax would find a wrong shape too, but leave a trail of unfinished reads on the screen.
        stored = ocp.StandardCheckpointer().metadata(manager.directory / str(step) / "state")
        if _shapes(stored.item_metadata) == _shapes(wanted):
            restored = manager.restore(step, args=ocp.args.Composite(**items))
            return restored["state"], restored["history"]["rows"]
    except Exception as error:  # orbax and tensorstore raise anything from KeyError to Exception
        cause = "it is damaged: " + (str(error).strip() or repr(error)).splitlines()[0][:120]
    raise InputError(f"the checkpoint in {manager.directory} cannot be used: {cause}")


def load(workdir: Path, task: Task) -> tuple[State, History]:
    """The latest checkpoint in a work folder, which is left as it is."""
    if (workdir / FOLDER).is_dir():
        with manager_for(workdir, read_only=True) as manager:
            if manager.latest_step() is not None:
                return restore(manager, task)
    raise InputError(f"{workdir} holds no checkpoint")
