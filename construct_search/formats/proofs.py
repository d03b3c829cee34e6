"""The certificate of an impossibility, as JSON. Exact numbers are strings, being long."""

import re
from fractions import Fraction
from typing import Any

from construct_search.formats.problems import FORMAT_VERSION, expect
from construct_search.model.proof import GoalProof, Proof
from puzzle_io import InputError
from puzzle_io.documents import check_version, number

MAX_COEFFICIENTS = 401
MAX_PRIME = 2**31
_WHOLE, _RATIONAL = r"-?[0-9]{1,4000}", r"-?[0-9]{1,20}(/[1-9][0-9]{0,19})?"


def proof_to_json(proof: Proof) -> list[dict[str, Any]]:
    """An answer's `certificate`."""
    return [
        {
            "axes": list(goal.axes),
            "figure": {name: str(value) for name, value in goal.figure.items()},
            "solution": dict(goal.solution),
            "quantity": goal.quantity,
            "polynomial": [str(coefficient) for coefficient in goal.polynomial],
            "prime": goal.prime,
            "factor_degree": goal.factor_degree,
            "seed": goal.seed,
        }
        for goal in proof.goals
    ]


def _exact(text: Any, pattern: str, where: str) -> Fraction:
    if not (isinstance(text, str) and re.fullmatch(pattern, text)):
        raise InputError(f"{where}: expected an exact number, as a string")
    return Fraction(text)


def _goal_proof(entry: Any, where: str) -> GoalProof:
    def field(key: str, kind: type, description: str) -> Any:
        return expect(entry.get(key), kind, f"{where}.{key}", description)

    expect(entry, dict, where, "an object")
    figure, solution = (field(key, dict, "an object").items() for key in ("figure", "solution"))
    if not 2 <= len(coefficients := field("polynomial", list, "a list")) <= MAX_COEFFICIENTS:
        raise InputError(f"{where}.polynomial: expected 2 to {MAX_COEFFICIENTS} coefficients")
    if not 2 <= (prime := field("prime", int, "a whole number")) < MAX_PRIME:
        raise InputError(f"{where}.prime: expected a prime below {MAX_PRIME}")
    return GoalProof(
        axes=tuple(field("axes", list, "a list of names")),
        figure={name: _exact(text, _RATIONAL, f"{where}.figure") for name, text in figure},
        solution={name: number(value, f"{where}.solution") for name, value in solution},
        quantity=field("quantity", str, "a name"),
        polynomial=tuple(int(_exact(text, _WHOLE, f"{where}.polynomial")) for text in coefficients),
        prime=prime,
        factor_degree=field("factor_degree", int, "a whole number"),
        seed=field("seed", int, "a whole number"),
    )


def answer_proof(document: Any) -> Proof | None:
    """The `certificate` of an answer, if it has one."""
    if not isinstance(document, dict) or "certificate" not in document:
        return None
    check_version(document, FORMAT_VERSION)
    entries = expect(document["certificate"], list, "certificate", "a list")
    return Proof(tuple(_goal_proof(entry, f"certificate[{k}]") for k, entry in enumerate(entries)))
