"""Times the paper's models on the devices at hand, beside Keras models of the same layers.

    python experiments/benchmark.py --batch=8

Keras needs the `tensorflow` extra. Each measurement has a process of its own, so that peak
memory and compile time are its own.
"""

import functools
import importlib.util
import multiprocessing
import resource
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from absl import app, flags

from puzzle_io.machine import keep_one_scratch_space
from tangram_jax.training.config import PAPER_MODELS, Config

MODELS = flags.DEFINE_list("models", list(PAPER_MODELS), "Which to time.")
BATCH = flags.DEFINE_integer("batch", 8, "Images in a training step.", lower_bound=1)
REPEATS = flags.DEFINE_integer("repeats", 5, "Timed calls; the median is reported.", lower_bound=1)
Row = dict[str, Any]


def _timed(call: Callable[[], object], repeats: int) -> tuple[float, float]:
    """The first call's seconds, and the median of the later ones."""
    seconds = []
    for _ in range(repeats + 1):
        began = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - began)
    return seconds[0], statistics.median(seconds[1:])


def _row(
    config: Config, step: Callable[[], object], infer: Callable[[], object], repeats: int
) -> Row:
    first, usual = _timed(step, repeats)
    return {
        "compile s": first - usual,
        "step s": usual,
        "images/s": config.batch / usual,
        "inference ms": 1000 * _timed(infer, repeats)[1],
        "peak GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20,
    }


def _pictures(config: Config) -> np.ndarray:
    return np.random.default_rng(0).integers(
        256, size=(config.batch, config.size, config.size, 1), dtype=np.uint8
    )


def _ours(config: Config, repeats: int) -> Row:
    keep_one_scratch_space()
    import jax

    from tangram_jax.paper import task
    from tangram_jax.training import steps

    jitted, pictures = steps.steps_for(task.drawing_task(config)), _pictures(config)
    state, draw = jitted.init(), jax.jit(functools.partial(task.draw, config))

    def batch() -> dict[str, jax.Array]:
        rows = steps.rows_at(config, 0, len(pictures))
        return steps.on_devices({"pattern": pictures, "solution": pictures}, rows)

    def step() -> None:
        nonlocal state
        state, _ = jax.block_until_ready(jitted.train(state, batch()))

    one = pictures[:1] / np.float32(255)
    row = _row(
        config, step, lambda: np.asarray(draw(state.parameters, state.statistics, one)), repeats
    )
    if on_device := jax.devices()[0].memory_stats():
        row["peak GB"] = on_device["peak_bytes_in_use"] / 2**30
    share = _timed(lambda: jax.block_until_ready(batch()), repeats)[1] / row["step s"]
    return row | {
        "input %": 100 * share,
        "device": f"{jax.device_count()} {jax.devices()[0].device_kind}",
    }


def _keras(config: Config, repeats: int) -> Row:
    import keras_yardstick

    step, infer = keras_yardstick.build(config.model, config.size)
    pictures = _pictures(config) / np.float32(255)
    return _row(config, lambda: step(pictures, pictures), lambda: infer(pictures[:1]), repeats)


def main(_: list[str]) -> None:
    stacks = {"ours": _ours} | ({"keras": _keras} if importlib.util.find_spec("tensorflow") else {})
    for model in MODELS.value:
        rows = {}
        for name, measure in stacks.items():
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                rows[name] = pool.apply(
                    measure, (Config(model=model, batch=BATCH.value), REPEATS.value)
                )
            cells = (
                f"{k} {v:.3g}" if isinstance(v, float) else f"on {v}" for k, v in rows[name].items()
            )
            print(f"{model:8}{name:6}", *cells, sep="  ", flush=True)
        if "keras" in rows:
            ratios = (rows["keras"][k] / rows["ours"][k] for k in ("step s", "inference ms"))
            print(
                "{:8}training {:.2f} and inference {:.2f} times as fast as Keras".format(
                    model, *ratios
                )
            )


if __name__ == "__main__":
    app.run(main)
