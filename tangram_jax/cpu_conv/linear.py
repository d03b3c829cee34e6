"""A linear map whose transpose is written by hand.

`jax.custom_vjp` would forbid forward-mode derivatives, and `linear_call` has no rule for `vmap`.
"""

from collections.abc import Callable

import jax
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir
from jaxtyping import Array

Map = Callable[[Array], Array]
Shape = tuple[int, ...]

_LINEAR = Primitive("linear_with_transpose")


def linear(values: Array, forward: Map, transpose: Map, shape: Shape) -> Array:
    """`forward(values)`, which has `shape`, with as many axes as `values`."""
    return _LINEAR.bind(values, maps=(forward, transpose), shapes=(values.shape, shape))


def _applied(values: Array, *, maps: tuple[Map, Map], shapes: tuple[Shape, Shape]) -> Array:
    return maps[0](values)


def _transposed(
    gradients: Array, _: object, *, maps: tuple[Map, Map], shapes: tuple[Shape, Shape]
) -> list[Array]:
    return [linear(gradients, maps[1], maps[0], shapes[0])]


def _batched(
    operands: list[Array], axes: list[int], *, maps: tuple[Map, Map], shapes: tuple[Shape, Shape]
) -> tuple[Array, int]:
    values = jax.numpy.moveaxis(operands[0], axes[0], 0)
    return linear(values, jax.vmap(maps[0]), jax.vmap(maps[1]), (len(values), *shapes[1])), 0


_LINEAR.def_impl(_applied)
_LINEAR.def_abstract_eval(lambda values, *, maps, shapes: values.update(shape=shapes[1]))
mlir.register_lowering(_LINEAR, mlir.lower_fun(_applied, multiple_results=False))
ad.deflinear2(_LINEAR, _transposed)
batching.primitive_batchers[_LINEAR] = _batched
