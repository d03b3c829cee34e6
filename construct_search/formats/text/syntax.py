"""Parses a problem's text. Nothing in it is ever run as Python."""

import functools
from importlib import resources

import lark

from construct_search.model.suggestions import suggestion
from puzzle_io import InputError

MAX_CHARACTERS = 20_000
MAX_NESTING = 40
KEYWORDS = ("title", "tools", "given", "let", "find", "where", "assume", "goal")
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


def name_node(token: lark.Token) -> lark.Tree:
    """A name as an expression."""
    span = lark.tree.Meta()
    span.line, span.column, span.start_pos = token.line, token.column, token.start_pos  # type: ignore[assignment]
    return lark.Tree("name", [token], span)


@functools.cache
def _parser() -> lark.Lark:
    grammar = (resources.files("construct_search.formats.text") / "grammar.lark").read_text()
    return lark.Lark(grammar, parser="lalr", propagate_positions=True)


def _unexpected(error: lark.UnexpectedInput, text: str) -> InputError:
    if not isinstance(error, lark.UnexpectedToken):
        return located(error, f"unexpected character {text[error.pos_in_stream or 0]!r}")
    if "GIVEN" in error.expected:
        return located(
            error, f"unknown statement {str(error.token)!r}; {suggestion(error.token, KEYWORDS)}"
        )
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
