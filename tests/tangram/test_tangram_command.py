import json
import shutil
from xml.etree import ElementTree

import pytest
from figures import picture, placed
from PIL import Image

from tangram_jax import generate


@pytest.fixture
def puzzle(tmp_path):
    picture(*placed(generate(1)[0])).save(tmp_path / "cat.png")
    return tmp_path / "cat.png"


def test_bad_inputs_get_one_line_each_and_the_rest_are_answered(run, puzzle, tmp_path):
    (tmp_path / "cut.png").write_bytes(puzzle.read_bytes()[:-200])
    Image.new("1", (9000, 9000)).save(tmp_path / "huge.png")
    result = run("tangram", "solve", "--json", "missing.png", "cut.png", "huge.png", "cat.png")
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert [answer["status"] for answer in answers] == ["error", "error", "error", "solved"]
    assert [line.split(": ")[:2] for line in result.stderr.splitlines()] == [
        ["missing.png", "cannot be read"],
        ["cut.png", "the picture is damaged"],
        ["huge.png", "the picture is past the limit of 50 megapixels"],
    ]
    assert result.returncode == 2


def test_results_never_replace_an_input_or_each_other(run, puzzle, tmp_path):
    (tmp_path / "other").mkdir()
    shutil.copy(puzzle, tmp_path / "other")
    before = puzzle.read_bytes()
    result = run("tangram", "solve", "--format=png", "--out=.", "cat.png", "other/cat.png")
    assert result.returncode == 0
    assert puzzle.read_bytes() == before
    assert sorted(p.name for p in tmp_path.glob("*.png")) == [
        "cat-2.png",
        "cat-3.png",
        "cat.png",
        "sheet.png",
    ]


def test_a_refused_shape_is_drawn_and_its_name_stays_text(run, puzzle, tmp_path):
    picture([[(20, 20), (280, 20), (280, 220), (20, 220)]], (300, 240)).save(tmp_path / "<b>&.png")
    assert run("tangram", "solve", "cat.png", "<b>&.png").returncode == 1
    assert (tmp_path / "out" / "<b>&.svg").exists()
    assert "unsolved: <b>&.png" in "".join(
        ElementTree.parse(tmp_path / "out" / "sheet.svg").getroot().itertext()
    )


def test_a_hint_shows_only_so_many_pieces(run, puzzle, tmp_path):
    answer = json.loads(
        run("tangram", "solve", "--json", "--all", "--hint=2", "--out=.", puzzle).stdout
    )
    assert {len(pieces) for pieces in [answer["pieces"], *answer["solutions"]]} == {2}


def test_generated_puzzles_are_seeded_and_their_solutions_check(run, tmp_path):
    for folder in "ab":
        run("tangram", "generate", "--count=2", "--seed=5", "--out", folder)
    assert (tmp_path / "a/sheet-5.html").read_text() == (tmp_path / "b/sheet-5.html").read_text()
    right, wrong = (
        run("tangram", "check", "a/puzzles/5-0001.png", f"a/solutions/5-000{k}.json")
        for k in (1, 2)
    )
    assert (right.returncode, wrong.returncode) == (0, 1)
    assert "sticks out" in wrong.stdout


def test_predict_writes_pictures_that_the_judge_can_read(run, shared):
    folder = shared / "tangram" / "tangan" / "valA" / "samples"
    assert run("tangram", "predict", "--out=drawn", *folder.glob("*.png")).returncode == 0
    assert (
        int(run(shared / "judges" / "picture_judge.py", folder, "drawn").stdout.split("/")[0]) >= 90
    )


def test_models_have_the_papers_parameter_counts(run):
    rows = [line.split() for line in run("tangram", "models").stdout.splitlines()[1:5]]
    assert rows == [
        ["cae", "3,115,301", "1,442"],
        ["vae", "3,060,297", "1,442"],
        ["unet", "7,788,929", "3,584"],
        ["discriminator", "8,276,801", "3,584"],
    ]


@pytest.mark.parametrize("program", ["tangram", "construct"])
def test_help_and_wrong_calls(run, program):
    assert "--timeout" in run(program, "solve", "--help").stdout
    for call in (
        [],
        ["dance"],
        ["solve"],
        ["solve", "--timeout=-1", "x"],
        ["solve", "--nope", "x"],
    ):
        result = run(program, *call)
        assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
