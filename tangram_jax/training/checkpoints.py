"""Orbax checkpoints in a work folder. They name no path and no device, so they can be moved."""

import zlib
from pathlib import Path

import jax
import numpy as np
import orbax.checkpoint as ocp
import tensorstore

from puzzle_io import InputError
from tangram_jax.training.config import CHECKPOINTS, has_checkpoint
from tangram_jax.training.steps import State, sharding, steps_for
from tangram_jax.training.task import Task

KEPT = 2
LONGEST_CAUSE = 120  # characters of a library's message
_ARRAY_HEADER = "/.zarray"
History = list[dict[str, float]]


def manager_for(workdir: Path, read_only: bool = False, kept: int = KEPT) -> ocp.CheckpointManager:
    """A checkpoint gets its final name only when whole, so a kill leaves the last one good."""
    options = ocp.CheckpointManagerOptions(
        preservation_policy=None if read_only else ocp.checkpoint_managers.LatestN(kept),
        create=not read_only,
        read_only=read_only,
        cleanup_tmp_directories=not read_only,
        enable_async_checkpointing=False,
    )
    return ocp.CheckpointManager((workdir / CHECKPOINTS).resolve(), options=options)


def _checksum(state: State) -> int:
    """A sum, so that it doesn't depend on the order in which a library keeps the arrays."""
    return sum(zlib.crc32(np.asarray(leaf).tobytes()) for leaf in jax.tree.leaves(state))


def save(manager: ocp.CheckpointManager, state: State, history: History) -> None:
    """Stores the state, with the metrics that led to it."""
    record = ocp.args.JsonSave({"rows": history, "checksum": _checksum(state)})
    items = ocp.args.Composite(state=ocp.args.StandardSave(state), history=record)
    manager.save(int(state.step), args=items)


def _stored_shapes(folder: Path) -> list[tuple[int, ...]]:
    """Reads the arrays one by one, so that a damaged one raises a single error.

    Orbax reads them all at once. When one fails, each of the rest prints a traceback later.
    """
    files = {"driver": "ocdbt", "base": {"driver": "file", "path": f"{folder.as_posix()}/"}}
    context = tensorstore.Context()
    keys = (key.decode() for key in tensorstore.KvStore.open(files).result().list().result())
    names = [key.removesuffix(_ARRAY_HEADER) for key in keys if key.endswith(_ARRAY_HEADER)]
    if not names:
        raise ValueError("it holds no arrays")
    specs = ({"driver": "zarr", "kvstore": files, "path": name} for name in names)
    arrays = (tensorstore.open(spec, context=context).result() for spec in specs)
    return sorted(array.read().result().shape for array in arrays)


def restore(manager: ocp.CheckpointManager, task: Task) -> tuple[State, History]:
    """The latest state, on today's devices, and its history."""
    wanted = jax.tree.map(
        lambda leaf: jax.ShapeDtypeStruct(leaf.shape, leaf.dtype, sharding=sharding()),
        jax.eval_shape(steps_for(task).init),
    )
    step = manager.latest_step()
    folder = Path(manager.directory) / str(step)
    try:
        if _stored_shapes(folder / "state") != sorted(x.shape for x in jax.tree.leaves(wanted)):
            raise InputError(f"the checkpoint {folder} is not of the model in its config")
        record = manager.restore(step, args=ocp.args.Composite(history=ocp.args.JsonRestore()))
        items = ocp.args.Composite(state=ocp.args.StandardRestore(wanted))
        state = manager.restore(step, args=items)["state"]
        if record["history"].get("checksum") not in (None, _checksum(state)):
            raise ValueError("its checksum is wrong")
        return state, record["history"]["rows"]
    except InputError:
        raise
    except Exception as error:  # orbax and tensorstore raise anything from KeyError to Exception
        cause = (str(error).strip() or repr(error)).splitlines()[0][:LONGEST_CAUSE]
        remedy = "; remove it to use the one before" if len(manager.all_steps()) > 1 else ""
        raise InputError(f"the checkpoint {folder} is damaged ({cause}){remedy}") from None


def load(workdir: Path, task: Task) -> tuple[State, History]:
    """The latest checkpoint in a work folder, which is left as it is."""
    if not has_checkpoint(workdir):
        raise InputError(f"{workdir} holds no checkpoint")
    try:
        manager = manager_for(workdir, read_only=True)
    except ValueError as error:
        raise InputError(f"the checkpoints in {workdir} are damaged: {error}") from None
    with manager:
        return restore(manager, task)
