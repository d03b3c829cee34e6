"""The candidate relations as equations: linearised for weighing them, and solved exactly."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Bool, Float
from scipy import sparse

from construct_search.vision.infer.quantities import (
    Model,
    Vector,
    evaluate,
)
from construct_search.vision.infer.scene import Relation

EXACT = 1e-7  # pixels


class System:
    """Every candidate's two sums as functions of the vector. A single sum is padded with zero."""

    def __init__(self, model: Model, relations: Sequence[Relation], vector: Vector) -> None:
        index: dict = {}
        entries = [
            (weight, 2 * r + s, index.setdefault(quantity, len(index)))
            for r, relation in enumerate(relations)
            for s, terms in enumerate(relation.sums)
            for weight, quantity in terms
        ]
        weights, rows, columns = zip(*entries, strict=True)
        self.model, self.quantities = model, list(index)
        self.weights = sparse.csr_array(
            (weights, (rows, columns)), (2 * len(relations), len(index))
        )
        self.wanted = np.array([(relation.value, 0) for relation in relations])
        self.start = evaluate(model, self.quantities, vector)
        self.turn = np.array(
            [2 * np.pi * model.size * (q[0] == "heading") for q in self.quantities]
        )

    def residuals(self, vectors: Vector) -> Float[np.ndarray, "batch relations 2"]:
        values = evaluate(self.model, self.quantities, vectors)
        values -= self.turn * np.round((values - self.start) / np.where(self.turn, self.turn, 1))
        return (self.weights @ values.T).T.reshape(len(vectors), -1, 2) - self.wanted

    def linearised(self, vector: Vector) -> tuple[np.ndarray, Float[np.ndarray, "relations 2 n"]]:
        step = 1e-4 * np.eye(len(vector))
        at, ahead, behind = np.split(
            self.residuals(np.vstack([vector, vector + step, vector - step])), [1, 1 + len(vector)]
        )
        return at[0], np.moveaxis(ahead - behind, 0, -1) / 2e-4


def made_exact(
    system: System, vector: Vector, root: np.ndarray, chosen: Sequence[tuple[int, np.ndarray]]
) -> tuple[Vector, Bool[np.ndarray, "relations"]]:
    """The nearest figure where the chosen sums hold, by Newton's method, and what holds in it."""
    rows, axes = [r for r, _ in chosen], np.array([axis for _, axis in chosen]).reshape(-1, 2)
    for iteration in range(12 if chosen else 0):
        if iteration < 3:
            slopes = np.einsum("ks,ksn->kn", axes, system.linearised(vector)[1][rows])
            inverse = root @ np.linalg.pinv(slopes @ root)
        vector = vector - inverse @ (axes * system.residuals(vector[None])[0, rows]).sum(1)
    return vector, np.abs(system.residuals(vector[None])[0]).max(1) < EXACT
