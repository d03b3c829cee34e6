"""Shows that no root of an irreducible polynomial can be constructed.

Its roots can be if, and only if, its Galois group's order is a power of two. Modulo a prime
that keeps them distinct, the degrees of its factors are the cycle lengths of a member of that
group (Dedekind), so one factor whose degree is not a power of two settles it.
"""

import itertools
from typing import NamedTuple

import flint

PRIMES_TRIED = 40  # at least a third of them tell, for a polynomial of degree 4


class Obstruction(NamedTuple):
    coefficients: tuple[int, ...]  # of an irreducible polynomial, the constant first
    prime: int
    factor_degree: int  # of a factor modulo the prime: not a power of two


def is_power_of_two(number: int) -> bool:
    return number.bit_count() == 1


def odd_factor_degree(coefficients: tuple[int, ...], prime: int) -> int | None:
    """The least degree of a factor modulo a prime that isn't a power of two, if the prime tells."""
    if not coefficients[-1] % prime:
        return None
    _, factors = flint.nmod_poly([c % prime for c in coefficients], prime).factor()
    if any(power > 1 for _, power in factors):
        return None
    degrees = (factor.degree() for factor, _ in factors)
    return min((degree for degree in degrees if not is_power_of_two(degree)), default=None)


def obstruction(coefficients: tuple[int, ...], order: int = 1) -> Obstruction | None:
    """A proof that holds even where the angles of a regular polygon of this `order` are given.

    A prime that is 1 modulo the order leaves those angles' cosines fixed.
    """
    if len(coefficients) <= 3:
        return None
    primes = (n for n in itertools.count(order + 1, order) if flint.fmpz(n).is_prime())
    usable = (prime for prime in primes if coefficients[-1] % prime)
    for prime in itertools.islice(usable, PRIMES_TRIED):
        if degree := odd_factor_degree(coefficients, prime):
            return Obstruction(coefficients, prime, degree)
    return None
