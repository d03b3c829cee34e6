import json
from xml.etree import ElementTree

import pytest

from construct_search import InputError, load

HOSTILE = '<img src=x onerror="document.title=1">&\x01'
MIDPOINT = {
    "given": {HOSTILE: {"point": [100, 200]}, "B": {"point": [300, 240]}},
    "goals": [[{"point": [200, 220]}]],
}


@pytest.fixture
def midpoint(tmp_path):
    (tmp_path / "mid.json").write_text(json.dumps(MIDPOINT))
    return "mid.json"


@pytest.mark.parametrize("kind", ["json", "png"])
def test_the_judge_accepts_all_of_alpha_at_record_length(judged, shared, kind):
    files = sorted((shared / "constructions" / "euclidea").glob(f"alpha-*.{kind}"))
    verdict = judged("construct", "construction_judge.py", files, "--timeout=100")
    assert verdict.startswith("7/7 valid, 7 at the best known length, 0 wrong")


def test_a_bad_input_does_not_stop_the_others(run, midpoint, tmp_path):
    (tmp_path / "bad.json").write_text('{"given": ')
    result = run("construct", "solve", "--json", "bad.json", "midpiont", midpoint)
    assert [json.loads(line)["status"] for line in result.stdout.splitlines()] == [
        "error",
        "error",
        "solved",
    ]
    assert result.stderr.startswith("bad.json: malformed JSON")
    assert "did you mean 'midpoint'?" in result.stderr
    assert result.returncode == 2
    assert run("construct", "solve", "--max_moves=3", midpoint).returncode == 1


def test_a_saved_answer_is_verified_and_drawn_again(run, midpoint, tmp_path):
    assert "  4. " in run("construct", "solve", midpoint).stdout
    assert (
        run("construct", "verify", midpoint, "out/mid.answer.json").stdout == "valid, in 4 moves\n"
    )
    assert run("construct", "verify", "thirds", "out/mid.answer.json").returncode == 1
    run("construct", "render", "--out=again", "out/mid.answer.json")
    assert (tmp_path / "again/mid.svg").read_text() == (tmp_path / "out/mid.svg").read_text()
    assert HOSTILE[:-1] in "".join(ElementTree.parse(tmp_path / "out/mid.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"gaols": []}, "unknown key 'gaols'; did you mean 'goals'"),
        ({"tools": ["ruler"]}, "tools: unknown tool 'ruler'"),
        ({"tools": []}, "tools: at least one"),
        ({"version": 2}, "version 2"),
        ({"given": {"P": {"point": [float("nan"), 0]}}}, "given.P: numbers must be finite"),
        ({"given": {"P": {"point": ["1", 0]}}}, "given.P: expected a number"),
        ({"given": {"P": {"dot": [1, 0]}}}, "given.P: unknown key 'dot'"),
        ({"given": {"c": {"circle": {"center": [1, 1], "radius": 0}}}}, "given.c: the radius"),
        ({"goals": [[{"line": [[1, 1], [1, 1]]}]]}, r"goals\[0\]\[0\]: a line needs two different"),
        ({"goals": [{"point": [1, 1]}]}, r"goals\[0\]: expected a list"),
        (
            {"given": {f"P{k}": {"point": [k, k * k]} for k in range(65)}},
            "65 points are past the limit",
        ),
    ],
)
def test_a_faulty_problem_names_the_object(change, cause):
    with pytest.raises(InputError, match=cause):
        load(MIDPOINT | change)


def test_a_name_given_twice_is_refused(tmp_path):
    (tmp_path / "p.json").write_text('{"given": {"A": {"point": [0, 0]}, "A": {"point": [1, 0]}}}')
    with pytest.raises(InputError, match="'A' appears twice"):
        load(tmp_path / "p.json")
