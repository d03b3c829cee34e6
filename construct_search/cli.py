"""The `construct` command. Each subcommand imports what it needs, so that `--help` is quick."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from construct_search.model.tools import COUNTED_TOOLS
from construct_search.reports import progress, report_of
from puzzle_io import commands
from puzzle_io.batch import Report, run_batch, status_line
from puzzle_io.cache import keep_compiled_programs
from puzzle_io.clock import Deadline
from puzzle_io.commands import Command, integer
from puzzle_io.files import stem_of
from puzzle_io.interrupts import on_ctrl_c
from puzzle_io.machine import has_jax_plugin, keep_freed_memory
from puzzle_io.outcome import InputError, naming
from puzzle_io.outputs import Files

WORDS, PROBLEM, OVERLAY = "{}.problem.txt", "{}.problem.json", "{}.overlay.png"
CONSTRUCTION, READING = "construction", "reading"  # the kinds of result
SOLVE_OPTIONS = (
    "max_moves",
    "free_points",
    "tools",
    "count",
    "goal_color",
    "reader",
    "redraw",
    "textbook",
    "find_all",
)


def _add_picture_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--reader",
        choices=["fit", "mask_rcnn"],
        default="fit",
        help="of pictures; mask_rcnn needs detectron2 (default: fit)",
    )
    parser.add_argument(
        "--goal_color", metavar="COLOR", help="the goal's colour in a picture, if not blue"
    )


def _add_drawing_flags(parser: ArgumentParser) -> None:
    commands.add_format(parser)
    parser.add_argument(
        "--guide",
        action="store_true",
        help="also write a picture a step, a sheet, a player and a GeoGebra file",
    )


def _tool_list(text: str) -> list[str]:
    return [tool.strip() for tool in text.split(",") if tool.strip()]


def _solve_arguments(parser: ArgumentParser) -> None:
    commands.add_files(parser)
    commands.add_json(parser)
    commands.add_out(parser, default=None)
    commands.add_timeout(parser, default=20)
    add = parser.add_argument
    add("--max_moves", type=integer(), metavar="N", help="at most this many lines and circles")
    add("--free_points", type=integer(), metavar="N", help="at most this many free points")
    add(
        "--tools",
        type=_tool_list,
        help=f"some of {','.join(COUNTED_TOOLS)}, instead of the problem's",
    )
    add(
        "--count",
        choices=["moves", "tools"],
        default="moves",
        help="what to have fewest of: lines and circles, or uses of any tool (default: moves)",
    )
    add("--textbook", action="store_true", help="give a few named steps, not the fewest moves")
    add(
        "--all",
        action="store_true",
        dest="find_all",
        help="construct every solution of the conditions",
    )
    add("--redraw", action="store_true", help="have Mask R-CNN read the figure after each move")
    _add_picture_flags(parser)
    _add_drawing_flags(parser)


def solve(options: Namespace) -> int:
    """Finds the shortest exact construction that it can, and draws it.

    A FILE is a problem in words (.txt) or JSON, a picture with black givens and a blue goal,
    or the name of an example. Ctrl-C gives the best answer so far.
    """
    from construct_search import api

    keep_freed_memory()
    if has_jax_plugin():  # the search needs JAX only on a GPU
        keep_compiled_programs()
    outputs = commands.outputs_of(options, CONSTRUCTION)
    settings = {name: getattr(options, name) for name in SOLVE_OPTIONS}

    def answer(file: str) -> Report:
        deadline = Deadline(options.timeout)
        with status_line() as show, on_ctrl_c(deadline.interrupt):
            solution = api.solve(
                file, deadline, watch=lambda found: show(f"{file}: {progress(found)}"), **settings
            )
        return report_of(
            replace(solution, interrupted=deadline.interrupted), file, options, bool(outputs)
        )

    return run_batch(options.files, answer, options.json, outputs)


def _apply_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("answer", metavar="ANSWER", help="a saved answer")
    commands.add_files(parser, "FIGURE")
    commands.add_json(parser)
    commands.add_out(parser, default=None)
    _add_drawing_flags(parser)


def apply(options: Namespace) -> int:
    """Carries a saved construction out on other givens, without searching.

    A FIGURE is JSON with `given`, under the answer's names.
    """
    from construct_search.pipeline import applying

    with naming(options.answer):
        method = applying.method_of(options.answer)
    outputs = commands.outputs_of(options, CONSTRUCTION)

    def answer(file: str) -> Report:
        return report_of(applying.apply(method, file), file, options, bool(outputs))

    return run_batch(options.files, answer, options.json, outputs)


def _read_arguments(parser: ArgumentParser) -> None:
    commands.add_files(parser, "PICTURE")
    commands.add_json(parser)
    commands.add_out(parser)
    _add_picture_flags(parser)


def read(options: Namespace) -> int:
    """Writes each figure's problem in words and as JSON, and for a picture an overlay to check."""
    from construct_search.formats.problems import problem_to_json
    from construct_search.pipeline.coordinates import read_coordinates
    from construct_search.pipeline.sources import GEOGEBRA, load, seen
    from construct_search.vision.overlay import overlay
    from puzzle_io.drawing import png_bytes
    from puzzle_io.files import suffix_of

    def answer(file: str) -> Report:
        files: Files = {}
        if suffix_of(file) in (".json", GEOGEBRA):
            reading = read_coordinates(load(file, options.goal_color).problem)
        else:
            reading, pixels = seen(file, options.goal_color, options.reader)
            files = {OVERLAY: png_bytes(overlay(pixels, reading))}
        stated = problem_to_json(reading.problem) | {"relations": list(reading.relations)}
        files = {WORDS: reading.text, PROBLEM: json.dumps(stated, indent=1) + "\n", **files}
        text = "\n  ".join([reading.doubt or "read", *reading.relations])
        fields = (
            stated | {"text": reading.text} | ({"message": reading.doubt} if reading.doubt else {})
        )
        return Report(reading.status, text, fields, files)

    return run_batch(options.files, answer, options.json, commands.outputs_of(options, READING))


def _verify_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help="anything that `solve` takes")
    parser.add_argument("answer", metavar="ANSWER", help="JSON with `steps`, or a `certificate`")
    _add_picture_flags(parser)


def verify(options: Namespace) -> int:
    """Checks anybody's construction, and names the first step that fails. Or rechecks a proof."""
    from construct_search.formats.answers import answer_steps, on_answers_figure
    from construct_search.formats.proofs import answer_proof
    from construct_search.model.expressions import NoSuchFigure
    from construct_search.model.statement import Statement
    from construct_search.model.steps import count_moves
    from construct_search.pipeline.coordinates import unrounded
    from construct_search.pipeline.sources import load
    from construct_search.verification import verdict
    from puzzle_io.documents import read_json

    with naming(options.problem):
        loaded = load(options.problem, options.goal_color, options.reader)
        if not isinstance(loaded, Statement) and loaded.doubt:
            raise InputError(loaded.doubt)
    statement = loaded if isinstance(loaded, Statement) else loaded.statement
    statement = unrounded(statement) if statement is loaded else statement
    with naming(options.answer):
        if proof := answer_proof(answer := read_json(options.answer)):
            from construct_search.algebra.checking import fault_of

            fault = fault_of(statement, proof)
            print(f"no proof: {fault}" if fault else f"valid proof: {proof.reason}")
            return 1 if fault else 0
        steps = answer_steps(answer)
        try:
            statement = on_answers_figure(statement, answer) if statement.is_family else statement
        except NoSuchFigure as why:
            print(f"it is for another figure: {why}")
            return 1
    fault = verdict.verify(statement, steps).fault
    print(fault or f"valid, in {count_moves(steps)} moves")
    if statement.assumed:
        print(f"Assumed: {'; '.join(statement.assumed)}.")
    return 1 if fault else 0


def _render_arguments(parser: ArgumentParser) -> None:
    commands.add_files(parser, "ANSWER")
    commands.add_json(parser)
    commands.add_out(parser)
    _add_drawing_flags(parser)


def _problem_name(answer_file: str) -> str:
    return stem_of(answer_file).removesuffix(".answer")


def render(options: Namespace) -> int:
    """Draws saved answers, without searching."""
    from construct_search.formats.answers import construction_from_json
    from construct_search.pipeline.applying import method_of
    from construct_search.render import guide
    from puzzle_io.documents import read_json

    def answer(file: str) -> Report:
        construction = construction_from_json(saved := read_json(file))
        construction = method_of(construction) if options.guide else construction
        files = guide.drawings(construction, _problem_name(file), options.format, options.guide)
        return Report("solved", "", files=files, shown=saved)

    outputs = commands.outputs_of(options, CONSTRUCTION)
    return run_batch(options.files, answer, options.json, outputs, name_of=_problem_name)


def examples(_: Namespace) -> int:
    """Lists the bundled problems, which `construct solve NAME` runs."""
    from construct_search.formats.text.examples import examples as bundled
    from construct_search.pipeline.sources import from_text

    for name, text in bundled().items():
        print(f"{name:24}{from_text(text).title}")
    return 0


COMMANDS = (
    Command(solve, _solve_arguments),
    Command(apply, _apply_arguments),
    Command(read, _read_arguments),
    Command(verify, _verify_arguments),
    Command(render, _render_arguments),
    Command(examples),
)


def main() -> None:
    """Runs the subcommand that `sys.argv` names."""
    commands.run_command("construct", COMMANDS)


if __name__ == "__main__":
    main()
