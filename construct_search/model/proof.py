"""The certificate of a proof that a problem has no construction."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class GoalProof:
    """On the figure with these givens, no solution can be constructed. One of them is named."""

    axes: tuple[str, ...]  # the points at (0, 0) and (1, 0)
    figure: Mapping[str, Fraction]  # the givens' coordinates
    solution: Mapping[str, float]
    quantity: str  # a key of `solution`, which could be constructed if the goal could
    polynomial: tuple[int, ...]  # its minimal polynomial, the constant first
    prime: int
    factor_degree: int  # of a factor modulo the prime: not a power of two
    seed: int  # of an order of elimination in which the other solutions are soon ruled out


@dataclass(frozen=True)
class Proof:
    goals: tuple[GoalProof, ...]  # one for each alternative

    @property
    def reason(self) -> str:
        """The proof in a sentence."""
        first = self.goals[0]
        name, is_coordinate, _ = first.quantity.partition(".")
        quantity = f"a coordinate of {name if is_coordinate else 'the goal'}"
        if name.startswith("root "):
            quantity = "a length in it"
        degree = len(first.polynomial) - 1
        why = f"has degree {degree}, which is not a power of two"
        if degree.bit_count() == 1:
            why = (
                f"has degree {degree}, but a factor of degree {first.factor_degree} modulo "
                f"{first.prime}, so its Galois group's order is not a power of two"
            )
        where = "on a sample figure, " if first.figure else ""
        claim = f"{where}lines and circles reach no solution"
        return f"{claim}: the minimal polynomial of {quantity} {why}"
