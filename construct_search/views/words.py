"""Steps in plain English."""

from collections.abc import Sequence

from construct_search.construction import Construction
from construct_search.steps import Step


def sentence(step: Step) -> str:
    """One step."""
    match step.op, step.inputs:
        case "line", (a, b):
            return f"Draw the line {step.id} through {a} and {b}."
        case "circle", (center, through):
            return f"Draw the circle {step.id} with centre {center} through {through}."
        case "intersect", (f, g):
            return f"Mark {step.id}, where {f} meets {g}."
        case _, (curve,):
            return f"Pick a point {step.id} on {curve}."
    return f"Pick a point {step.id} in the plane."


def paragraph(stage: Sequence[Step]) -> str:
    """The steps of one move."""
    return " ".join(map(sentence, stage))


def numbered_steps(construction: Construction) -> list[str]:
    """One line for each move."""
    return [f"{k}. {paragraph(stage)}" for k, stage in enumerate(construction.stages, 1)]


def captions(construction: Construction) -> list[str]:
    """Words for the picture of the problem, and for that of each move."""
    return ["The givens are black, and the goal is pale blue.", *numbered_steps(construction)]
