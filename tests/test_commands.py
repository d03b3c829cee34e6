"""What both commands promise: files, deadlines, Ctrl-C and standard input."""

import json
import os
import signal
import subprocess
import sys
import threading

import pytest

from puzzle_io import clock
from puzzle_io.batch import Report, run_batch
from puzzle_io.clock import Deadline
from puzzle_io.outputs import LEDGER, Outputs

SQUARE = json.dumps({"polygons": [[[0, 0], [4, 0], [4, 4], [0, 4]]]})


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != LEDGER)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_only_our_own_unedited_files_are_replaced(tmp_path):
    (tmp_path / "a.svg").write_text("theirs")
    for text in ("one", "two"):
        saved = Outputs(tmp_path, "k").save("a", {"{}.svg": text, "{}.json": text}, text)
    assert contents(tmp_path) == {"a.svg": "theirs", "a-2.svg": "two", "a-2.json": "two"}
    assert "a.svg" in saved.notes[0]
    (tmp_path / "a-2.json").write_text("corrected")
    Outputs(tmp_path, "k").save("a", {"{}.svg": "three", "{}.json": "three"}, "three")
    assert contents(tmp_path) == {
        "a.svg": "theirs",
        "a-2.json": "corrected",
        "a-3.svg": "three",
        "a-3.json": "three",
        "earlier/a-2.svg": "two",
    }


def test_a_shorter_or_failed_result_moves_the_earlier_one_aside(tmp_path):
    Outputs(tmp_path, "k").save("a", {f"{{}}-steps/{k}": "long" for k in range(3)}, "long")
    (tmp_path / "a-steps/2").write_text("annotated")
    Outputs(tmp_path, "k").save("a", {"{}-steps/0": "short"}, "short")
    kept = {"a-steps/2": "annotated", "earlier/a-steps/1": "long"}
    assert contents(tmp_path) == kept | {"a-steps/0": "short"}
    Outputs(tmp_path, "k").save("a", {}, "failed")
    assert contents(tmp_path) == kept | {"earlier/a-steps/0": "short"}


def test_other_formats_kinds_names_and_inputs_stay(tmp_path):
    Outputs(tmp_path, "k").save("a", {"{}.svg": "svg"}, "same")
    Outputs(tmp_path, "k").save("a", {"{}.png": "png"}, "same")
    Outputs(tmp_path, "other").save("a", {}, "failed")
    Outputs(tmp_path, "k").save("a-2", {"{}.png": "neighbour"})
    with open(tmp_path / LEDGER, "a") as ledger:
        ledger.write('<<<<<<< HEAD\n{"version": 1}\n[]\n')
    Outputs(tmp_path, "k", [tmp_path / "a.png"]).save("a", {"{}.png": "new"}, "same")
    expected = {"a.svg": "svg", "a.png": "png", "a-2.png": "neighbour", "a-3.png": "new"}
    assert contents(tmp_path) == expected


def test_a_failed_solve_leaves_no_current_answer_and_render_loses_none(run, tmp_path):
    run("construct", "solve", "--guide", "midpoint")
    before = {path.name for path in (tmp_path / "out").iterdir()}
    run("construct", "render", "--format=png", "out/midpoint.answer.json")
    assert {path.name for path in (tmp_path / "out").iterdir()} == before | {"midpoint.png"}
    assert run("construct", "solve", "midpoint", "--max_moves=2").returncode == 1
    assert {path.name for path in (tmp_path / "out").iterdir()} == {LEDGER, "earlier"}


def test_no_error_ends_a_batch(capsys):
    def answer(source):
        return Report("solved", str(1 / int(source)))

    assert run_batch(["0", "1"], answer, as_json=True) == 2
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert "ZeroDivisionError" in first["message"]
    assert second["status"] == "solved"


def test_a_name_without_an_encoding_is_printed_and_drawn(run, tmp_path):
    given = {"\ud800": {"point": [0, 0]}, "B": {"point": [2, 0]}}
    (tmp_path / "p.json").write_text(json.dumps({"given": given, "goals": [[{"point": [1, 0]}]]}))
    result = run("construct", "solve", "--guide", "p.json", env={"PYTHONIOENCODING": "ascii"})
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("example", ["perpendicular-bisector", "circumcircle"])
def test_constructions_are_found_without_jax(example, tmp_path):
    code = "import sys; sys.modules['jax'] = None; import construct_search.__main__ as m; m.main()"
    command = [sys.executable, "-c", code, "solve", "--guide", "--timeout=3", example]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_tangrams_are_solved_without_jax(request, tmp_path):
    code = "import sys; sys.modules['jax'] = None; from tangram_jax.__main__ import main; main()"
    figure = request.config.rootpath / "tangram_jax/examples/figure.png"
    solved, predicted = (
        subprocess.run(
            [sys.executable, "-c", code, name, figure], cwd=tmp_path, capture_output=True
        )
        for name in ("solve", "predict")
    )
    assert solved.returncode == 0
    assert b"needs jax" in predicted.stderr


def test_a_deadline_leaves_late_work_behind():
    release = threading.Event()
    with pytest.raises(TimeoutError, match="time ran out"):
        Deadline(0).run(release.wait)
    release.set()
    assert Deadline().run(lambda: 5) == 5
    whole = Deadline(1e6)
    part = whole.share(0.5)
    whole.interrupt()
    with pytest.raises(TimeoutError, match="interrupted"):
        part.check()


def test_the_clock_stands_still_while_jax_or_numba_compiles():
    import jax
    import numba.extending

    from puzzle_io import cache, native

    readings = []

    def note(*_, **__):
        readings.append(clock.now() == clock.now())

    numba.extending.overload(note)(lambda: note() or (lambda: None))
    assert native.compiled
    numba.njit(lambda: note())()
    cache.pause_clock_while_jax_compiles()
    jax.monitoring.register_scalar_listener(
        listener := lambda event, *_, **__: "backend_compile" in event and note()
    )
    jax.jit(lambda x: x + 41)(1)
    jax.monitoring.unregister_scalar_listener(listener)
    assert len(readings) >= 2 and all(readings)
    before = clock.now()
    threading.Event().wait(0.02)
    assert clock.now() > before


def test_compiled_loops_work_where_neither_install_nor_home_can_be_written(tmp_path):
    (tmp_path / "loop.py").write_text(
        "from puzzle_io.native import compiled\n@compiled\ndef two(): return 2\nprint(two())"
    )
    (tmp_path / "__pycache__").touch()  # a file in a folder's place stops even the superuser
    blocked = str(tmp_path / "__pycache__")
    env = os.environ | {"HOME": blocked, "XDG_CACHE_HOME": blocked, "TMPDIR": str(tmp_path)}
    env.pop("NUMBA_CACHE_DIR", None)
    assert subprocess.check_output([sys.executable, tmp_path / "loop.py"], env=env) == b"2\n"
    assert list(tmp_path.glob("geometry-puzzles-*/numba/*/*.nbi"))


@pytest.mark.skipif(os.name != "posix", reason="needs signals and named pipes")
@pytest.mark.parametrize("program", ["tangram", "construct"])
def test_reading_that_never_ends_obeys_the_timeout_and_ctrl_c(run, tmp_path, program):
    os.mkfifo(tmp_path / "slow.json")
    result = run(program, "solve", "--json", "--timeout=0.1", "slow.json")
    assert (json.loads(result.stdout)["status"], result.returncode) == ("timeout", 1)
    process = run(program, "solve", "--timeout=1000", "slow.json", wait=False)
    with open(tmp_path / "slow.json", "w"):  # returns once the command is reading
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=400)[1]
    assert process.returncode == 130


@pytest.mark.parametrize(
    ("program", "text"),
    [("tangram", SQUARE), ("construct", "given point A\ngiven point B\ngoal line(A, B)")],
)
def test_a_dash_is_standard_input(run, tmp_path, program, text):
    answer = json.loads(run(program, "solve", "--json", "-", "--out=.", input=text).stdout)
    assert (answer["input"], answer["status"], answer["files"][0]) == ("-", "solved", "stdin.svg")


def test_a_reader_that_has_had_enough_gets_no_traceback(run):
    process = run("construct", "examples", wait=False)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)


def test_a_renderer_that_is_stopped_early_does_not_end_the_batch(run, tmp_path):
    (tmp_path / "big.pdf").write_bytes(b"%PDF-1.4\n" + bytes(20_000_000))
    result = run("tangram", "solve", "--json", "--timeout=0.001", "big.pdf", "big.pdf")
    assert [json.loads(line)["status"] for line in result.stdout.splitlines()] == ["timeout"] * 2


def test_the_locale_does_not_change_how_a_text_is_read(run, tmp_path):
    (tmp_path / "a.txt").write_text("goal angle ABC = 30°", "utf-8")
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    result = run("construct", "solve", "--textbook", "--guide", "a.txt", env=ascii_only)
    assert (result.returncode, result.stderr) == (0, "")
    assert "30°" in (tmp_path / "out/a.html").read_text("utf-8")
