"""SOAP (Vyas and others, 2024): Adam in the eigenbasis of Shampoo's preconditioner.

Neighbouring taps of a large kernel see nearly the same pixels, which leaves plain Adam badly
conditioned. optax does not have it.
"""

import functools
from typing import NamedTuple, cast

import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array, Float, Int

from tangram_jax.training.task import Tree

MOMENTUM, VARIANCE_DECAY, COVARIANCE_DECAY = 0.9, 0.99, 0.98
REFRESH = 10  # steps between eigendecompositions
EPSILON = 1e-12

Matrices = tuple[Float[Array, "extent extent"], ...]  # one for each axis


class _Moments(NamedTuple):
    """Of one parameter's gradient."""

    covariances: Matrices
    bases: Matrices
    mean: Array  # both in the bases
    variance: Array


class _State(NamedTuple):
    count: Int[Array, ""]  # type: ignore[assignment]
    moments: Tree


def _grouped(values: Array) -> Array:
    """A kernel's two axes of taps count as one."""
    return values.reshape(-1, *values.shape[2:]) if values.ndim == 4 else values


def _rotated(values: Array, matrices: Matrices) -> Array:
    for matrix in matrices:  # each product moves its axis from the front to the back
        values = jnp.tensordot(values, matrix, (0, 0))
    return values


def _blank(parameter: Array) -> _Moments:
    zeros = jnp.zeros_like(_grouped(parameter))
    bases = tuple(map(jnp.eye, zeros.shape))
    return _Moments(tuple(map(jnp.zeros_like, bases)), bases, zeros, zeros)


def _eigenvectors(matrices: Tree) -> Tree:
    """Those of one size are decomposed together. One by one, a GPU would mostly wait."""
    leaves, structure = jax.tree.flatten(matrices)
    by_size = {
        size: iter(jnp.linalg.eigh(jnp.stack([m for m in leaves if len(m) == size]))[1])
        for size in sorted(set(map(len, leaves)))
    }
    return jax.tree.unflatten(structure, [next(by_size[len(matrix)]) for matrix in leaves])


def _rebased(moments: _Moments, bases: Matrices) -> _Moments:
    changes = tuple(old.T @ new for old, new in zip(moments.bases, bases, strict=True))
    variance = _rotated(moments.variance, tuple(change**2 for change in changes))
    return _Moments(moments.covariances, bases, _rotated(moments.mean, changes), variance)


def _refreshed(moments: Tree) -> Tree:
    """The moments in the eigenvectors of today's covariances."""
    each = functools.partial(jax.tree.map, is_leaf=lambda node: isinstance(node, _Moments))
    return each(_rebased, moments, _eigenvectors(each(lambda some: some.covariances, moments)))


def _with_covariances(gradient: Array, moments: _Moments) -> _Moments:
    values, covariances = _grouped(gradient), []
    for axis, old in enumerate(moments.covariances):
        rows = jnp.moveaxis(values, axis, 0).reshape(len(old), -1)
        covariances.append(COVARIANCE_DECAY * old + rows @ rows.T)
    return moments._replace(covariances=tuple(covariances))


def _with_gradient(gradient: Array, moments: _Moments) -> _Moments:
    rotated = _rotated(_grouped(gradient), moments.bases)
    return moments._replace(
        mean=MOMENTUM * moments.mean + (1 - MOMENTUM) * rotated,
        variance=VARIANCE_DECAY * moments.variance + (1 - VARIANCE_DECAY) * rotated**2,
    )


def scale_by_soap() -> optax.GradientTransformation:
    """Takes the place of `optax.scale_by_adam`."""

    def init(parameters: Tree) -> _State:
        return _State(jnp.int32(0), jax.tree.map(_blank, parameters))

    def update(gradients: Tree, state: _State, params: Tree = None) -> tuple[Tree, _State]:
        count = state.count + 1
        moments = jax.lax.cond(
            state.count % REFRESH == 0,
            _refreshed,
            lambda old: old,
            jax.tree.map(_with_covariances, gradients, state.moments),
        )
        moments = jax.tree.map(_with_gradient, gradients, moments)
        unbiasing = jnp.sqrt(1 - VARIANCE_DECAY**count) / (1 - MOMENTUM**count)

        def direction(gradient: Array, some: _Moments) -> Array:
            scaled = unbiasing * some.mean / (jnp.sqrt(some.variance) + EPSILON)
            return _rotated(scaled, tuple(basis.T for basis in some.bases)).reshape(gradient.shape)

        return jax.tree.map(direction, gradients, moments), _State(count, moments)

    return optax.GradientTransformation(
        cast(optax.TransformInitFn, init), cast(optax.TransformUpdateFn, update)
    )
