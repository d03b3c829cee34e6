"""How the work on one input can end."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

Status = Literal[
    "solved", "ambiguous", "no_solution", "timeout", "impossible", "ill_posed", "error"
]


class InputError(ValueError):
    """An input cannot be used. The message is one line that names the cause."""


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Puts a file's name before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def exit_code(statuses: Iterable[str]) -> int:
    """0 when every input is solved, 2 when one was unusable, and otherwise 1."""
    seen = set(statuses)
    return 2 if "error" in seen else 0 if seen <= {"solved"} else 1
