"""What a user can take hold of in a problem in words."""

from dataclasses import replace

from construct_search.model.expressions import Call, Expression, Handle, Name, parts
from construct_search.model.statement import Statement


def givens_alone(statement: Statement) -> Statement:
    """The statement without its unknowns, and without all that follows from them."""
    if not statement.unknowns:
        return statement
    dependent = set(statement.unknowns)
    for name, _, expression in statement.definitions:
        if any(isinstance(part, Name) and part.name in dependent for part in parts(expression)):
            dependent.add(name)
    kept = tuple(d for d in statement.definitions if d.name not in dependent)
    return replace(statement, definitions=kept, goals=(), conditions=())


def handles_in(expression: Expression) -> list[str]:
    """The names of the handles that an expression brings in."""
    return [part.name for part in parts(expression) if isinstance(part, Handle)]


def host_in(expression: Expression) -> Expression | None:
    """The curve that a point is declared to be on, if any."""
    is_hosted = isinstance(expression, Call) and expression.function == "nearest"
    return expression.arguments[0] if is_hosted else None  # type: ignore[union-attr]
