"""Parses a problem's text. Nothing in it is ever run as Python."""

import difflib
import functools
import re
from importlib import resources
from typing import Any

import lark

from construct_search.formats.text.examples import nearest_example
from puzzle_io import InputError

MAX_CHARACTERS = 20_000
MAX_NESTING = 40
KEYWORDS = ("title", "tools", "given", "let", "find", "where", "assume", "goal", "construct")

_EXPECTED = {
    "_NEWLINE": "the end of the line",
    "NAME": "a name",
    "NUMBER": "a number",
    "TEXT": "text in double quotes",
    "RELATION": "a relation such as `on` or `touches`",
    "SIDE": "`on the same side of`",
    "BETWEEN": "`between`",
    "ORDER": "'<'",
    "_AND": "`and`",
    "_FROM": "`as` or `from`",
    "UNIT": "a unit",
    "ADJECTIVE": "a kind of triangle",
    "SIGN": "'∠'",
    "_CENTRE": "`centre`",
    "RADIUS": "`radius`",
    "MINUS": "'-'",
    "TIMES": "'*'",
    "OVER": "'/'",
}


Located = lark.Token | lark.Tree | lark.UnexpectedInput


def place_of(where: Located) -> str:
    """A line and a column, in words."""
    place = where.meta if isinstance(where, lark.Tree) else where
    return f"line {place.line}, column {place.column}"


def located(where: Located, message: str) -> InputError:
    """An error at a token or a tree."""
    return InputError(f"{place_of(where)}: {message}")


def children_of(node: lark.Tree) -> list[Any]:
    """Tokens, trees and None for what is left out, as the grammar has them for this rule."""
    return node.children


def name_node(token: lark.Token) -> lark.Tree:
    """A name as an expression."""
    span = lark.tree.Meta()
    span.line, span.column, span.start_pos = token.line, token.column, token.start_pos  # type: ignore[assignment]
    return lark.Tree("name", [token], span)


def predicate_node(sign: lark.Token, value: lark.Tree) -> lark.Tree:
    """What an equals sign and a value say of a subject."""
    return lark.Tree("predicate", [sign, value], value.meta)


@functools.cache
def _parser() -> lark.Lark:
    grammar = (resources.files("construct_search.formats.text") / "grammar.lark").read_text("utf-8")
    return lark.Lark(grammar, parser="lalr", propagate_positions=True)


def _not_a_statement(error: lark.UnexpectedInput, text: str) -> InputError | None:
    """A misspelt keyword, or a sentence of English, around the place of an error."""
    place = error.pos_in_stream or 0
    start = max(text.rfind(end, 0, place) for end in "\r\n;") + 1
    sentence = re.split(r"[\r\n;#]", text[start:])[0]
    first, *rest = sentence.split() or [""]
    column = start - text.rfind("\n", 0, start) + len(sentence) - len(sentence.lstrip())
    where = f"line {error.line}, column {column}"
    near = difflib.get_close_matches(first.lower(), KEYWORDS, 1, cutoff=0.75)
    if near and first.lower() not in KEYWORDS:
        return InputError(f"{where}: unknown statement {first!r}; did you mean {near[0]!r}?")
    plain = [word for word in rest if re.fullmatch(r"[a-z]+[.,]?", word)]
    is_english = {"a", "an", "the"} & {*rest[:-1]} and "side" not in rest
    if is_english or (first.isalpha() and not near and plain):
        name, example = nearest_example(text)
        lines = [line for line in example.splitlines() if not line.startswith("title")]
        return InputError(
            f"{where}: this is English, not a statement of the problem language. "
            f"The nearest example is {name!r}: {'; '.join(lines)}"
        )
    return None


def _unexpected(error: lark.UnexpectedInput, text: str) -> InputError:
    if refusal := _not_a_statement(error, text):
        return refusal
    if not isinstance(error, lark.UnexpectedToken):
        return located(error, f"unexpected character {text[error.pos_in_stream or 0]!r}")
    patterns = {terminal.name: repr(terminal.pattern.value) for terminal in _parser().terminals}
    names = sorted((error.accepts or error.expected) & patterns.keys())
    found = _EXPECTED["_NEWLINE"] if error.token.type == "_NEWLINE" else repr(str(error.token))
    return located(
        error, f"expected {' or '.join(_EXPECTED.get(n, patterns[n]) for n in names)}, not {found}"
    )


def parse(text: str) -> list[lark.Tree]:
    """The statements of a problem."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the text is past the limit of {MAX_CHARACTERS} characters")
    try:
        tree = _parser().parse(text + "\n")
    except lark.UnexpectedInput as error:
        raise _unexpected(error, text) from None
    depths: dict[int, int] = {}
    for node in tree.iter_subtrees():
        depths[id(node)] = 1 + max((depths.get(id(child), 0) for child in node.children), default=0)
        if depths[id(node)] > MAX_NESTING:
            raise located(node, f"this is nested past the limit of {MAX_NESTING}")
    return tree.children  # type: ignore[return-value]
