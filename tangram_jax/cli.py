"""The `tangram` command. Each subcommand imports what it needs, so that `--help` is quick."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from absl import flags

from puzzle_io.batch import Report, run_batch
from puzzle_io.commands import Command, define_batch_flags, output_folder, run_command
from puzzle_io.files import output_stems, write_atomically
from puzzle_io.machine import core_count
from puzzle_io.outcome import naming

PIECES = 7
SHEET = "sheet"


def _solve_flags(values: flags.FlagValues) -> None:
    define_batch_flags(values, timeout=10)
    flags.DEFINE_enum("style", "color", ["color", "paper"], "color or paper.", values)
    flags.DEFINE_boolean("all", False, "List every distinct solution.", values)
    flags.DEFINE_integer("hint", PIECES, "Show only this many pieces.", 0, PIECES, values)


def _describe(solution: Any, shown: int) -> str:
    if solution.status != "solved":
        return solution.message
    lines = [f"solved, with a fit of {solution.fit.iou:.1%}"]
    for number, pieces in enumerate(solution.solutions, 1):
        lines += [f" solution {number}"] if len(solution.solutions) > 1 else []
        lines += [
            f"  {piece.kind:16} at ({piece.center[0]:.4g}, {piece.center[1]:.4g}), "
            f"turned {round(piece.angle, 1) % 360:g}°{', flipped' if piece.flipped else ''}"
            for piece in pieces[:shown]
        ]
    return "\n".join(lines + ([f"  {solution.message}"] if solution.message else []))


def solve(files: Sequence[str], options: Any) -> int:
    """Fits the seven pieces to each silhouette, and draws them.

    A FILE is a picture (PNG, JPEG, WebP, GIF, BMP or TIFF), or polygons as SVG or JSON.
    A batch also gets a contact sheet.
    """
    from puzzle_io.drawing import contact_sheet, save
    from tangram_jax import api
    from tangram_jax.render import figures

    folder, ending = output_folder(options), f".{options.format}"
    stems = output_stems(files, folder or Path(), [ending], [*files, SHEET])
    thumbnails = {}

    def answer(index: int) -> Report:
        solution = api.solve(files[index], options.timeout, options.all)
        fields = api.solution_to_json(solution, options.hint)
        if options.all:
            shown = [pieces[: options.hint] for pieces in solution.solutions]
            fields["solutions"] = [api.pieces_to_json(pieces) for pieces in shown]
        text = _describe(solution, options.hint)
        if folder and solution.silhouette:
            fields["drawing"] = stems[index] + ending
            figures.draw(solution, fields["drawing"], options.style, options.hint)
            text += f"\n  wrote {fields['drawing']}"
            if index < figures.MAX_ON_SHEET:
                caption = Path(files[index]).name if solution.fit else f"unsolved: {files[index]}"
                small = figures.draw_solution(solution, options.style, options.hint, 160)
                thumbnails[index] = caption, small[0]
        return Report(solution.status, text, fields)

    api.warm_up()
    status = run_batch(files, answer, options.json, min(core_count(), len(files)))
    if len(thumbnails) > 1:
        save(contact_sheet([thumbnails[k] for k in sorted(thumbnails)], 8), stems[-1] + ending)
        print(f"wrote {stems[-1]}{ending}", file=sys.stderr)
    return status


def _check_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_boolean("json", False, "Print the verdict as JSON.", values)


def check(operands: Sequence[str], options: Any) -> int:
    """Judges anybody's answer, and names each piece that is at fault.

    ANSWER is JSON with `pieces`, each with its `kind` and `vertices`.
    """
    from puzzle_io.documents import read_json
    from tangram_jax.api import check_answer
    from tangram_jax.formats.polygons import pieces_from_json

    figure, answer = operands
    with naming(answer):
        pieces = pieces_from_json(read_json(answer))
    with naming(figure):
        fit = check_answer(figure, pieces)
    if options.json:
        print(json.dumps({"valid": not fit.faults, **vars(fit)}))
    else:
        print("\n".join(fit.faults) or f"valid, with a fit of {fit.iou:.1%}")
    return 1 if fit.faults else 0


def _generate_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_integer("count", 12, "How many puzzles.", 1, 10_000, values)
    flags.DEFINE_integer("seed", 0, "The same seed gives the same puzzles.", 0, None, values)
    habits = ["compact", "hollow", "sprawling", "sliding", "loose"]
    flags.DEFINE_enum("habit", None, habits, f"Only one of: {', '.join(habits)}.", values)
    flags.DEFINE_integer("size", 480, "Pixels across each picture.", 128, 2048, values)
    flags.DEFINE_boolean("life_size", False, "Print a puzzle a page, and a set to cut out.", values)
    flags.DEFINE_string("out", "out", "The folder to write to.", values)


def generate(_: Sequence[str], options: Any) -> int:
    """Writes seeded puzzles, their solutions and a sheet to print."""
    from tqdm import tqdm

    from puzzle_io.drawing import save
    from tangram_jax import generator
    from tangram_jax.api import FORMAT_VERSION, pieces_to_json
    from tangram_jax.render import sheets
    from tangram_jax.render.figures import PUZZLE, draw_figure, fitted

    folder = Path(options.out)
    figures = generator.generate(options.count, options.seed, options.habit)
    for number, figure in enumerate(tqdm(figures, disable=None, leave=False), 1):
        name = f"{options.seed}-{number:04}"
        pieces = fitted(figure, options.size)
        region = generator.silhouette_of(pieces)
        save(draw_figure(region, (), PUZZLE, options.size), folder / "puzzles" / f"{name}.png")
        solved = draw_figure(region, pieces, size=options.size, solved=True)
        save(solved, folder / "solutions" / f"{name}.svg")
        answer = {"version": FORMAT_VERSION, "pieces": pieces_to_json(pieces)}
        write_atomically(folder / "solutions" / f"{name}.json", json.dumps(answer) + "\n")
    pages = sheets.sheet(f"Tangrams, set {options.seed}", figures, options.life_size)
    sheet = write_atomically(folder / f"{SHEET}-{options.seed}.html", pages)
    print(f"wrote {len(figures)} puzzles and their solutions under {folder}; print {sheet}")
    return 0


def _predict_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_string("out", "out", "The folder to write to.", values)
    flags.DEFINE_string(
        "checkpoint", None, "A training run to use, not the shipped network.", values
    )


def predict(files: Sequence[str], options: Any) -> int:
    """Draws each picture's solution with a network alone, as OUT/<stem>.png.

    Unlike the answers of `solve`, these pictures are not verified.
    """
    from PIL import Image

    from puzzle_io.cache import keep_compiled_programs
    from puzzle_io.drawing import png_bytes
    from tangram_jax.prediction import Predictor

    keep_compiled_programs()
    predictor = Predictor(options.checkpoint)
    stems = output_stems(files, Path(options.out), [".png"])

    def answer(index: int) -> Report:
        picture = png_bytes(Image.fromarray(predictor(files[index])))
        return Report("solved", f"wrote {write_atomically(Path(stems[index] + '.png'), picture)}")

    return run_batch(files, answer, as_json=False, workers=min(core_count(), len(files)))


def models(_: Sequence[str], options: Any) -> int:
    """Lists each of the paper's networks with its parameter count."""
    from tangram_jax.models import paper_parameter_counts

    print(f"{'model':15}{'parameters':>12}  of which batch-norm statistics")
    for name, (total, statistics) in paper_parameter_counts().items():
        print(f"{name:15}{total:12,}  {statistics:,}")
    return 0


COMMANDS = {
    "solve": Command(solve, "FILE...", _solve_flags),
    "check": Command(check, "FIGURE ANSWER", _check_flags),
    "generate": Command(generate, "", _generate_flags),
    "predict": Command(predict, "FILE...", _predict_flags),
    "models": Command(models, ""),
}


def main() -> None:
    """The entry point."""
    run_command("tangram", COMMANDS)


if __name__ == "__main__":
    main()
