"""Counts the environment's steps a second, with every field of the state computed."""

import time
from concurrent.futures import ThreadPoolExecutor

import jax
import jax.numpy as jnp
from absl import app, flags

from construct_search.kernel import Capacity, Environment, State
from puzzle_io.machine import core_count, keep_freed_memory

BATCH = flags.DEFINE_integer("batch", 256, "Episodes in one call.")
POINTS = flags.DEFINE_integer("points", Capacity().points, "The capacity for points.")
REPEATS = flags.DEFINE_integer("repeats", 40, "Times that the episodes are played.")


def _random_actions(key: jax.Array, state: State) -> jax.Array:
    mask = state.legal_action_mask.reshape(BATCH.value, -1)
    return jax.random.categorical(key, jnp.log(mask))


def main(_: list[str]) -> None:
    keep_freed_memory()
    environment = Environment(Capacity(points=POINTS.value))
    step = jax.jit(jax.vmap(environment.step))
    with jax.enable_x64():
        keys = jax.random.split(jax.random.key(0), BATCH.value)
        first = state = jax.jit(jax.vmap(environment.init))(keys)
        actions = []
        for key in jax.random.split(jax.random.key(1), environment.max_moves):
            actions.append(_random_actions(key, state))
            state = step(state, actions[-1])
        print(f"{state.overflowed.mean():.1%} of random episodes overflow")

    def play(_: int) -> None:
        with jax.enable_x64():
            state = first
            for action in actions:
                state = step(state, action)
            jax.block_until_ready(state)

    steps = REPEATS.value * len(actions) * BATCH.value
    for threads in sorted({1, core_count()}):
        wall, cpu = time.perf_counter(), time.process_time()
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(play, range(REPEATS.value)))
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(f"{threads} threads: {steps / wall:,.0f} steps/s, {steps / cpu:,.0f} per CPU second")


if __name__ == "__main__":
    app.run(main)
