"""What the benchmark times in JAX, on inputs that are already on the devices."""

import time
from collections.abc import Callable
from typing import NamedTuple, cast

import jax
import numpy as np
from timing import Case, Row, Settings, peak_host_bytes, require_devices, timings

from tangram_jax import losses
from tangram_jax.paper.task import draw
from tangram_jax.placer.examples import SHAPES
from tangram_jax.tasks import task_for
from tangram_jax.training.config import LOSSES, Config
from tangram_jax.training.steps import sharding, steps_for
from tangram_jax.training.task import Tree


class Program(NamedTuple):
    function: Callable  # jitted; of the state and the batch
    state: Tree  # copied on every device
    batch: Tree  # shared among them
    advances: bool = False  # whether the first result is the next state


def _pictures(case: Case) -> np.ndarray:
    assert case.size
    shape = 2, case.batch, case.size, case.size, 1
    return np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)


def _model(case: Case) -> Program:
    config = Config(
        case.workload, size=case.size or Config.size, width=case.width, dtype=case.dtype
    )
    steps, (pattern, solution) = steps_for(task_for(config), case.devices), _pictures(case)
    if case.mode == "train":
        return Program(steps.train, steps.init(), {"pattern": pattern, "solution": solution}, True)
    infer = jax.jit(lambda state, batch: draw(config, state.parameters, state.statistics, batch))
    return Program(infer, steps.init(), pattern / np.float32(255))


def _placer(case: Case) -> Program:
    """An example is all the stages of one figure. The cost doesn't depend on their values."""
    steps = steps_for(task_for(Config("placer", dataset="edges", width=case.width)), case.devices)
    batch = {name: np.ones((case.batch, *shape), dtype) for name, (shape, dtype) in SHAPES.items()}
    trains = case.mode == "train"
    return Program(steps.train if trains else steps.score, steps.init(), batch, trains)


def _loss(case: Case) -> Program:
    def mean(drawn: jax.Array, truth: jax.Array) -> jax.Array:
        return losses.dissimilarity(case.workload, drawn, truth).mean()

    function = jax.value_and_grad(mean) if case.mode == "train" else mean
    pair = tuple((images / 255).astype(case.dtype) for images in _pictures(case))
    return Program(jax.jit(lambda _, pair: function(*pair)), None, pair)


def _geometry(case: Case) -> Program:
    """One move in each of a batch of random puzzles. The kernel also lists the moves after it."""
    from construct_search import kernel
    from construct_search.kernel.figure import move_at

    def expand(state: kernel.State, action: jax.Array) -> tuple[kernel.Figure, jax.Array]:
        figure = kernel.play(state.figure, move_at(state.figure, action))
        return figure, kernel.candidate_moves(figure)

    environment = kernel.Environment()
    states = jax.jit(jax.vmap(environment.init))(jax.random.split(jax.random.key(0), case.batch))
    actions = states.legal_action_mask.reshape(case.batch, -1).argmax(1)
    step = jax.vmap(expand if case.workload == "kernel" else environment.step)
    return Program(jax.jit(lambda _, batch: step(*batch)), None, (states, actions))


_PROGRAMS = {"placer": _placer, "kernel": _geometry, "environment": _geometry}
_PROGRAMS |= dict.fromkeys(LOSSES, _loss)


def _peak_bytes(case: Case) -> int | None:
    """Of the fullest device, or on a CPU of the process."""
    stats = [device.memory_stats() for device in jax.devices()[: case.devices]]
    return max(one["peak_bytes_in_use"] for one in stats) if all(stats) else peak_host_bytes()


def measure(case: Case, settings: Settings) -> Row:
    """Call it in a process of its own, since it sets JAX's options."""
    jax.config.update("jax_enable_compilation_cache", False)
    jax.config.update("jax_enable_x64", case.dtype == "float64")
    if settings.precision != "default":
        jax.config.update("jax_default_matmul_precision", settings.precision)
    require_devices(case, jax.device_count())
    program = _PROGRAMS.get(case.workload, _model)(case)
    state, result = program.state, None
    batch = jax.device_put(program.batch, sharding("batch", devices=case.devices))
    jax.block_until_ready((state, batch))
    began = time.perf_counter()
    with jax.set_mesh(cast(jax.sharding.Mesh, sharding(devices=case.devices).mesh)):
        compiled = program.function.lower(state, batch).compile()  # type: ignore[attr-defined]
    compile_seconds = time.perf_counter() - began

    def call() -> None:
        nonlocal state, result
        result = compiled(state, batch)
        state = result[0] if program.advances else state

    row = timings(case, call, lambda: jax.block_until_ready(result), settings.seconds)
    flops = case.devices * (compiled.cost_analysis() or {}).get("flops", 0)  # XLA counts one's
    calls_per_second = float(row["examples_per_s"] or 0) / case.batch
    return row | {
        "compile_s": compile_seconds,
        "flops_per_s": flops * calls_per_second if flops > 0 else None,
        "peak_bytes": _peak_bytes(case),
        "platform": jax.default_backend(),
        "device": jax.devices()[0].device_kind,
        "runtime": jax.devices()[0].client.platform_version,
        "matmul_precision": jax.config.values["jax_default_matmul_precision"] or "default",
    }
