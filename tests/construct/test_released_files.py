"""The files in `released` were written by release 0.2.0, and must open in every later one."""

import json
from pathlib import Path

import pytest

from construct_search import Point, Straight, apply, load, numbered_steps, verify
from construct_search.formats.answers import construction_from_json

RELEASED = Path(__file__).with_name("released")
PROBLEMS = ["angle-bisector.txt", "crowded.txt", "inscribed-square.json", "tangent.txt"]


def answer_to(problem):
    return RELEASED / f"{Path(problem).stem}.answer.json"


@pytest.mark.parametrize("problem", PROBLEMS)
def test_an_answer_opens_whole_and_is_still_valid(problem):
    saved = json.loads(answer_to(problem).read_text())
    construction = construction_from_json(saved)
    assert [step.id for step in construction.steps] == [step["id"] for step in saved["steps"]]
    assert len(construction.parts) == len(saved.get("parts", []))
    assert numbered_steps(construction)[-1].startswith("The answer is")
    assert not verify(construction.statement or load(RELEASED / problem), construction.steps).fault


def test_the_commands_take_an_answer_whose_usual_figure_has_changed(run):
    answer = answer_to("crowded")
    assert (
        run("construct", "verify", RELEASED / "crowded.txt", answer).stdout == "valid, in 4 moves\n"
    )
    assert run("construct", "render", "--guide", answer).returncode == 0


def test_an_answer_without_rules_is_carried_over():
    given = {
        "V": Point(0j),
        "VA": Straight("ray", 0j, -5 + 1j),
        "VB": Straight("ray", 0j, 5 + 1j),
    }
    moved = apply(answer_to("angle-bisector"), given).construction
    assert moved.objects[moved.reaching[0]].offset(9j) == pytest.approx(0, abs=1e-9)
