"""What to say of a word that is not known."""

import difflib
from collections.abc import Iterable, Sequence

from puzzle_io import InputError


def suggestion(word: object, known: Iterable[str]) -> str:
    """What to say of a word that is not `known`."""
    by_folded = {name.casefold(): name for name in known}
    if near := difflib.get_close_matches(str(word).casefold(), by_folded, n=1):
        return f"did you mean {by_folded[near[0]]!r}?"
    return (
        f"expected one of {', '.join(by_folded.values())}" if by_folded else "none is defined yet"
    )


def require_known(where: str, what: str, words: Iterable[object], known: Sequence[str]) -> None:
    """Refuses the first of `words` that is not `known`, and suggests the nearest."""
    for word in words:
        if word not in known:
            raise InputError(f"{where}: unknown {what} {word!r}; {suggestion(word, known)}")
