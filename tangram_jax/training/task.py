"""The one form in which the loop trains any model."""

from collections.abc import Callable
from typing import NamedTuple

import optax
from jaxtyping import Array, PyTree

from tangram_jax.training.config import Config

Batch = dict[str, Array]
Metrics = dict[str, Array]
type Tree = PyTree[Array]
Loss = tuple[Array, tuple[Tree, Metrics]]  # with the new statistics and the metrics

WARM_UP = 0.02  # of the steps


class Task(NamedTuple):
    config: Config
    init: Callable[[Array], tuple[Tree, Tree]]  # key -> parameters, statistics
    loss: Callable[[Tree, Tree, Batch, Array], Loss]  # of parameters, statistics, batch and key
    score: Callable[[Tree, Tree, Batch], Metrics]  # a value for each example
    optimiser: optax.GradientTransformation
    pictures: Callable[[Tree, Tree, Batch], Array] | None = None  # [batch, height, width, 1]


def schedule(config: Config) -> optax.ScalarOrSchedule:
    """The learning rate: constant, or with `decay` a short rise and a long fall."""
    if not config.decay:
        return config.learning_rate
    rise = int(WARM_UP * config.steps) + 1
    ramps = [
        optax.linear_schedule(0, config.learning_rate, rise),
        optax.linear_schedule(config.learning_rate, 0, config.steps - rise),
    ]
    return optax.join_schedules(ramps, [rise])
