"""What a guide says of its problem: the title, the givens, the aim, and what was assumed."""

from collections.abc import Sequence
from typing import NamedTuple

from construct_search.geometry.shapes import Shape, kind_of
from construct_search.model.construction import Construction
from construct_search.model.expressions import Call, Name, parts
from construct_search.model.statement import Condition, Statement
from construct_search.model.vocabulary import CENTIMETRE
from construct_search.render.givens import by_kind, givens_in_words
from construct_search.render.phrases import Phraser
from construct_search.render.words import conclusion, listed

LONGEST_WORDS = 320  # characters, past which a picture says it better
_TOOLS = {
    "line": "a straightedge",
    "circle": "a compass",
    "ruler": "a ruler",
    "protractor": "a protractor",
}


class Task(NamedTuple):
    title: str
    words: str
    needs_picture: bool  # the words point to the goal in a picture, and don't define it
    tools: str
    answer: str
    notes: tuple[str, ...]
    centimetre: float | None = None  # in the figure's own lengths, where some are stated


def _stated(conditions: Sequence[Condition], phrase: Phraser) -> str:
    """Those without a text are only implied, as that a triangle's corners are not in line."""
    return listed([phrase.condition(condition) for condition in conditions if condition.text])


def _definitions(statement: Statement, phrase: Phraser) -> str:
    """Those that the first goal and the conditions need, but for "AB is the segment AB"."""
    operands = [operand for condition in statement.conditions for operand in condition.operands]
    used = (*statement.goals[0], *operands)
    needed = {part.name for e in used for part in parts(e) if isinstance(part, Name)}
    definitions: list[str] = []
    for name, role, expression in reversed(statement.definitions):
        if name in needed and role == "let" and isinstance(expression, Call):
            needed |= {part.name for part in parts(expression) if isinstance(part, Name)}
            words = phrase(expression)
            definitions[:0] = [] if words.endswith(f" {name}") else [f"{name} is {words}"]
    return listed(definitions)


def _aim(statement: Statement) -> str:
    goal, phrase = statement.goals[0], Phraser(statement)
    sought = [e for e in goal if isinstance(e, Name) and e.name in statement.unknowns]
    unknowns = by_kind({e.name: phrase.shape_of(e) for e in sought}, "a")
    others = [phrase(e) for e in goal if e not in sought]
    others = ["the other one" if text in others[:k] else text for k, text in enumerate(others)]
    words = listed([*unknowns, *others])
    if conditions := _stated(statement.conditions, phrase):
        words += f" so that {conditions}"
    if definitions := _definitions(statement, phrase):
        words += f", where {definitions}"
    return words


def _givens(construction: Construction) -> str:
    words, statement = givens_in_words(construction), construction.statement
    if statement and not construction.assumed:  # or else the notes have the relations
        relations = _stated(statement.assumptions, Phraser(statement))
        words += f", in which {relations}" if relations else ""
    return words


def _counted(shapes: list[Shape]) -> str:
    kinds = [kind_of(shape) for shape in shapes]
    return listed([kind + "s" * (kinds.count(kind) > 1) for kind in dict.fromkeys(kinds)])


def task_of(construction: Construction, untitled: str) -> Task:
    """A problem without a title is called `untitled`."""
    statement, assumed = construction.statement, construction.assumed
    is_inferred = statement and statement.unknowns and assumed  # the notes have its conditions
    aim = _aim(statement) if statement and not is_inferred else ""
    if needs_picture := not 0 < len(aim) <= LONGEST_WORDS:
        aim = f"the {_counted([*construction.goal]) or 'figure'} drawn in blue"
    if len(givens := _givens(construction)) > LONGEST_WORDS:
        givens = "the figure drawn in black"
    used = {step.op for step in construction.steps}
    if "ruler" in used:  # it sets the compass, and serves as a straightedge
        used = used - {"line"} | {"circle"}
    return Task(
        title=construction.title or untitled,
        words=f"Given {givens}, construct {aim}.",
        needs_picture=needs_picture,
        tools=listed([words for tool, words in _TOOLS.items() if tool in used]) or "a pencil",
        answer=conclusion(construction),
        notes=(f"Assumed: {'; '.join(assumed)}.",) if assumed else (),
        centimetre=CENTIMETRE if statement and statement.is_to_scale else None,
    )
