"""The `construct` command. Each subcommand imports what it needs, so that `--help` is quick."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from absl import flags

from puzzle_io.batch import Report, run_batch, status_line
from puzzle_io.commands import (
    Command,
    define_batch_flags,
    define_drawing_flags,
    output_folder,
    run_command,
)
from puzzle_io.files import output_stems, write_atomically
from puzzle_io.machine import keep_freed_memory
from puzzle_io.outcome import naming


def _picture_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_enum(
        "reader", "fit", ["fit", "mask_rcnn"], "fit, or mask_rcnn with detectron2.", values
    )
    flags.DEFINE_string("goal_color", None, "The goal's colour in a picture, if not blue.", values)


def _guide_flag(values: flags.FlagValues) -> None:
    flags.DEFINE_boolean(
        "guide",
        False,
        "Also write a picture a step, a sheet, a player and a GeoGebra file.",
        values,
    )


def _solve_flags(values: flags.FlagValues) -> None:
    define_batch_flags(values, timeout=20)
    flags.DEFINE_integer("max_moves", None, "At most this many lines and circles.", 0, None, values)
    flags.DEFINE_integer("free_points", None, "At most this many free points.", 0, None, values)
    flags.DEFINE_list("tools", None, "line, circle or both, instead of the problem's own.", values)
    flags.DEFINE_boolean(
        "redraw", False, "Have Mask R-CNN read the figure after each move.", values
    )
    flags.DEFINE_boolean("textbook", False, "Give a few named steps, not the fewest moves.", values)
    _picture_flags(values)
    _guide_flag(values)


def _headline(solution: Any) -> str:
    lines = [f"solved in {solution.moves} move{'s' * (solution.moves != 1)}"]
    if count := len(solution.parts):
        lines[0] += f", as {count} named step{'s' * (count != 1)}"
    elif solution.shortest:
        lines[0] += ", the fewest possible"
    elif solution.searched >= 0:
        lines[0] += f"; none was found within {solution.searched}, searching them all"
    if solution.members_solved is not None:
        held, tried = solution.members_solved
        lines += [
            f"It holds for {'all' if held == tried else f'only {held} of'} {tried} random figures."
        ]
    return "\n  ".join(lines)


def solve(files: Sequence[str], options: Any) -> int:
    """Finds the shortest exact construction that it can, and draws it.

    A FILE is a problem in words (.txt) or JSON, a picture with black givens and a blue goal,
    or the name of an example. Ctrl-C gives the best answer so far.
    """
    from construct_search import api
    from construct_search.model.steps import count_moves
    from puzzle_io.cache import keep_compiled_programs

    keep_freed_memory()
    keep_compiled_programs()
    if folder := output_folder(options):
        from construct_search.render import guide, words

        stems = output_stems(files, folder, [*guide.endings(options.format), ANSWER])

    def answer(index: int) -> Report:
        with status_line() as show:

            def watch(finding: Any) -> None:
                best = (
                    "none yet" if finding.steps is None else f"{count_moves(finding.steps)} moves"
                )
                show(f"{files[index]}: best {best}, none within {finding.searched}")

            settings = {name: getattr(options, name) for name in SOLVE_OPTIONS}
            solution = api.solve(files[index], watch=watch, **settings)
        fields, text = api.solution_to_json(solution), solution.message
        if folder and solution.status == "solved":
            construction, saved = solution.construction, stems[index] + ANSWER
            written = guide.write_drawings(
                construction, stems[index], options.format, options.guide
            )
            write_atomically(Path(saved), json.dumps(fields) + "\n")
            lines = [_headline(solution), *words.numbered_steps(construction)]
            text = "\n  ".join([*lines, f"wrote {', '.join([*written, saved])}"])
        return Report(solution.status, text, fields, solution.interrupted)

    return run_batch(files, answer, options.json)


def _read_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_boolean("json", False, "Print one JSON object per input and nothing else.", values)
    flags.DEFINE_string("out", "out", "The folder to write to.", values)
    _picture_flags(values)


def read(files: Sequence[str], options: Any) -> int:
    """Writes each picture's problem as JSON, with the relations assumed and an overlay to check."""
    from construct_search.model.problem import problem_to_json
    from construct_search.render.overlay import overlay
    from construct_search.sources import reader_named
    from construct_search.vision.reading import read_picture
    from puzzle_io.drawing import png_bytes
    from puzzle_io.pictures import open_picture

    stems = output_stems(files, Path(options.out), [PROBLEM, OVERLAY])

    def answer(index: int) -> Report:
        pixels = open_picture(files[index])
        reading = read_picture(pixels, options.goal_color, reader_named(options.reader))
        stated = problem_to_json(reading.problem) | {"relations": list(reading.relations)}
        written = [
            write_atomically(Path(stems[index] + PROBLEM), json.dumps(stated, indent=1) + "\n"),
            write_atomically(Path(stems[index] + OVERLAY), png_bytes(overlay(pixels, reading))),
        ]
        lines = [reading.doubt or "read", *reading.relations, f"wrote {written[0]}, {written[1]}"]
        fields = stated | ({"message": reading.doubt} if reading.doubt else {})
        return Report(reading.status, "\n  ".join(lines), fields)

    return run_batch(files, answer, options.json)


def verify(operands: Sequence[str], options: Any) -> int:
    """Checks anybody's construction, and names the first step that fails."""
    from construct_search.model.construction import answer_steps
    from construct_search.model.steps import count_moves
    from construct_search.sources import load
    from construct_search.verification import verdict as verification
    from puzzle_io.documents import read_json

    with naming(operands[0]):
        problem = load(operands[0], options.goal_color, options.reader).problem
    with naming(operands[1]):
        steps = answer_steps(read_json(operands[1]))
    fault = verification.verify(problem, steps).fault
    print(fault or f"valid, in {count_moves(steps)} moves")
    return 1 if fault else 0


def _render_flags(values: flags.FlagValues) -> None:
    define_drawing_flags(values)
    _guide_flag(values)


def render(files: Sequence[str], options: Any) -> int:
    """Draws saved answers, without searching."""
    from construct_search.model.construction import construction_from_json
    from construct_search.render import guide
    from puzzle_io.documents import read_json

    names = [
        name.removesuffix(ANSWER) + ".json" if name.endswith(ANSWER) else name for name in files
    ]
    stems = output_stems(files, Path(options.out or "out"), guide.endings(options.format), names)

    def answer(index: int) -> Report:
        construction = construction_from_json(read_json(files[index]))
        written = guide.write_drawings(construction, stems[index], options.format, options.guide)
        return Report("solved", f"wrote {', '.join(written)}", {"files": written})

    return run_batch(files, answer, options.json)


def examples(_: Sequence[str], options: Any) -> int:
    """Lists the bundled problems, which `construct solve NAME` runs."""
    from construct_search import sources

    for name, text in sources.examples().items():
        print(f"{name:24}{sources.from_text(text).problem.name}")
    return 0


ANSWER, PROBLEM, OVERLAY = ".answer.json", ".problem.json", ".overlay.png"
SOLVE_OPTIONS = (
    "timeout",
    "max_moves",
    "free_points",
    "tools",
    "goal_color",
    "reader",
    "redraw",
    "textbook",
)
COMMANDS = {
    "solve": Command(solve, "FILE...", _solve_flags),
    "read": Command(read, "PICTURE...", _read_flags),
    "verify": Command(verify, "PROBLEM ANSWER", _picture_flags),
    "render": Command(render, "ANSWER...", _render_flags),
    "examples": Command(examples, ""),
}


def main() -> None:
    """The entry point."""
    run_command("construct", COMMANDS)


if __name__ == "__main__":
    main()
