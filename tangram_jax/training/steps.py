"""The jitted steps, with the state on every device and each batch shared among them."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax.sharding import Mesh, NamedSharding, PartitionSpec
from jaxtyping import Array, Int

from puzzle_io import InputError
from tangram_jax.training.config import Config
from tangram_jax.training.task import Batch, Metrics, Task, Tree

Arrays = dict[str, np.ndarray]


class State(NamedTuple):
    step: Int[Array, ""]
    parameters: Tree
    statistics: Tree
    optimiser: Tree


class Steps(NamedTuple):
    init: Callable[[], State]
    train: Callable[[State, Batch], tuple[State, Metrics]]
    score: Callable[[State, Batch], Metrics]
    pictures: Callable[[Tree, Tree, Batch], Array] | None


def sharding(*axes: str, devices: int | None = None) -> NamedSharding:
    """Over so many devices, or all of all hosts: split along "batch", or with no axis, copied."""
    return NamedSharding(Mesh(jax.devices()[:devices], ("batch",)), PartitionSpec(*axes))


def steps_for(task: Task, devices: int | None = None) -> Steps:
    """Each step draws its noise from the seed and its own number, so a resumed run repeats it."""
    config = task.config
    copied = sharding(devices=devices)
    jit = functools.partial(jax.jit, out_shardings=copied)

    def init() -> State:
        parameters, statistics = task.init(jax.random.key(config.seed))
        return State(jnp.int32(0), parameters, statistics, task.optimiser.init(parameters))

    def train(state: State, batch: Batch) -> tuple[State, Metrics]:
        key = jax.random.fold_in(jax.random.key(config.seed + 1), state.step)
        gradient = jax.grad(task.loss, has_aux=True)
        with jax.sharding.use_abstract_mesh(copied.mesh.abstract_mesh):
            gradients, (statistics, metrics) = gradient(
                state.parameters, state.statistics, batch, key
            )
        updates, optimiser = task.optimiser.update(gradients, state.optimiser, state.parameters)
        parameters = optax.apply_updates(state.parameters, updates)
        return State(state.step + 1, parameters, statistics, optimiser), metrics

    def score(state: State, batch: Batch) -> Metrics:
        return task.score(state.parameters, state.statistics, batch)

    pictures = jit(task.pictures) if task.pictures else None
    return Steps(jit(init), jit(train, donate_argnums=0), jit(score), pictures)


def example_count(arrays: Arrays) -> int:
    """The length that all the arrays share."""
    return len(next(iter(arrays.values())))


def on_devices(arrays: Arrays, rows: np.ndarray) -> Batch:
    """Some examples as a batch. Each host copies only the rows that its own devices hold."""
    if len(rows) % jax.device_count():
        raise InputError(
            f"a batch of {len(rows)} cannot be shared among {jax.device_count()} devices"
        )

    def shared(array: np.ndarray) -> Array:
        def held_here(index: tuple[slice, ...] | None) -> np.ndarray:
            return array[rows[index[0]] if index else rows]

        shape = len(rows), *array.shape[1:]
        return jax.make_array_from_callback(shape, sharding("batch"), held_here)

    return {name: shared(array) for name, array in arrays.items()}


@functools.lru_cache(maxsize=2)
def _epoch_order(seed: int, epoch: int, count: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch]).permutation(count)


def rows_at(config: Config, step: int, count: int) -> np.ndarray:
    """The examples of a step: the next ones in an endless run of shuffled epochs."""
    places = (divmod(k, count) for k in range(step * config.batch, (step + 1) * config.batch))
    return np.array([_epoch_order(config.seed, epoch, count)[k] for epoch, k in places])


def mean_scores(steps: Steps, state: State, arrays: Arrays, batch: int) -> dict[str, float]:
    """Each metric's mean over all of `arrays`."""
    count = example_count(arrays)
    rows = np.arange(-(-count // batch) * batch).reshape(-1, batch) % count
    parts = jax.device_get([steps.score(state, on_devices(arrays, some)) for some in rows])
    return {
        name: float(np.concatenate([p[name] for p in parts])[:count].mean()) for name in parts[0]
    }
