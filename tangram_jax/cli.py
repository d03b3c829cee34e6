"""The `tangram` command. Each subcommand imports what it needs, so that `--help` is quick."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from puzzle_io import commands
from puzzle_io.batch import Report, describe_saved, run_batch
from puzzle_io.commands import Command, integer
from puzzle_io.machine import core_count
from puzzle_io.outcome import naming
from puzzle_io.outputs import Outputs

if TYPE_CHECKING:
    from puzzle_io.drawing import Drawing
    from tangram_jax.solver.solution import Solution

SHEET = "sheet"
THUMBNAIL = 160  # pixels across a figure on a batch's sheet


def _add_pieces(parser: ArgumentParser) -> None:
    words = "a JSON file of pieces, or tangram (the default), sei_shonagon, stomachion or t_puzzle"
    parser.add_argument("--pieces", default="tangram", metavar="SET", help=words)


def _solve_arguments(parser: ArgumentParser) -> None:
    commands.add_files(parser)
    commands.add_json(parser)
    commands.add_out(parser, default=None)
    commands.add_timeout(parser, default=10)
    commands.add_format(parser)
    add = parser.add_argument
    add("--style", choices=["color", "paper"], default="color", help="paper is white on black")
    add("--all", action="store_true", help="list every distinct solution")
    add("--hint", type=integer(), metavar="N", help="show only the N largest pieces")
    _add_pieces(parser)


def _describe_figures(solution: "Solution", shown: int | None) -> str:
    lines = [solution.message]
    for number, figure in enumerate(solution.figures, 1):
        place = f" on page {figure.page}" if figure.page else ""
        if figure.silhouette:
            place += f" at ({figure.silhouette.centroid.x:.4g}, {figure.silhouette.centroid.y:.4g})"
        lines += [f" figure {number}{place}: {_describe(figure, shown)}"]
    return "\n".join(lines)


def _describe(solution: "Solution", shown: int | None) -> str:
    if solution.figures:
        return _describe_figures(solution, shown)
    if solution.fit is None:
        return solution.message
    lines = [f"solved, with {solution.fit}"]
    if (count := len(solution.solutions)) > 1:
        lines += [f" {count} solutions, or {solution.up_to_symmetry} up to symmetry"]
    for number, pieces in enumerate(solution.solutions, 1):
        lines += [f" solution {number}"] if len(solution.solutions) > 1 else []
        lines += [
            f"  {piece.kind:16} at ({piece.center[0]:.4g}, {piece.center[1]:.4g}), "
            f"turned {round(piece.angle, 1) % 360:g}°{', flipped' if piece.flipped else ''}"
            for piece in pieces[:shown]
        ]
    return "\n".join(lines + ([f"  {solution.message}"] if solution.message else []))


def _save_sheet(outputs: Outputs, cells: list[tuple[str, "Drawing"]], file_format: str) -> None:
    from puzzle_io.drawing import contact_sheet, file_content

    files, captions = {}, repr([caption for caption, _ in cells])
    if len(cells) > 1:
        files["{}." + file_format] = file_content(contact_sheet(cells, 8), file_format)
    for line in describe_saved(outputs.save(SHEET, files, captions), outputs):
        print(line, file=sys.stderr)


def solve(options: Namespace) -> int:
    """Fits the pieces to each figure, and draws them.

    A FILE is a picture or photograph (PNG, JPEG, HEIC, WebP, GIF, BMP or TIFF), an SVG, a PDF,
    or polygons as JSON. It may show many figures. A batch also gets a contact sheet.
    """
    from puzzle_io.drawing import file_content
    from tangram_jax import api
    from tangram_jax.render import figures

    piece_set = api.load_pieces(options.pieces)
    outputs = commands.outputs_of(options, "tangram")
    on_sheet = dict.fromkeys(options.files[: figures.MAX_ON_SHEET])

    def answer(file: str) -> Report:
        solution = api.solve(file, options.timeout, options.all, piece_set)
        fields = api.solution_to_json(solution, options.hint, options.all)
        files = {}
        drawn = next((f for f in solution.figures or [solution] if f.silhouette), None)
        if outputs and drawn:
            drawing = figures.drawing_of(solution, options.style, options.hint)
            files["{}." + options.format] = file_content(drawing, options.format)
            if file in on_sheet:
                caption = Path(file).name if solution.fit else f"unsolved: {file}"
                small = figures.draw_solution(drawn, options.style, options.hint, THUMBNAIL)
                on_sheet[file] = caption, small[0]
        return Report(solution.status, _describe(solution, options.hint), fields, files)

    api.warm_up()
    workers = min(core_count(), len(options.files))
    status = run_batch(options.files, answer, options.json, outputs, workers)
    if outputs:
        _save_sheet(outputs, [cell for cell in on_sheet.values() if cell], options.format)
    return status


def _check_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("figure", metavar="FIGURE", help="anything that `solve` takes")
    add("answer", metavar="ANSWER", help="JSON with `pieces`, each with its `kind` and `vertices`")
    _add_pieces(parser)
    commands.add_json(parser)


def check(options: Namespace) -> int:
    """Judges anybody's answer, and names each piece that is at fault."""
    from puzzle_io.documents import read_json
    from tangram_jax.api import check_answer, load_pieces
    from tangram_jax.formats.polygons import pieces_from_json

    piece_set = load_pieces(options.pieces)
    with naming(options.answer):
        pieces = pieces_from_json(read_json(options.answer))
    with naming(options.figure):
        fit = check_answer(options.figure, pieces, piece_set)
    if options.json:
        print(json.dumps({"valid": not fit.faults, **vars(fit)}))
    else:
        print("\n".join(fit.faults) or f"valid, with {fit}")
    return 1 if fit.faults else 0


def _generate_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--count", type=integer(1, 10_000), default=12, help="puzzles (default: %(default)s)")
    add("--seed", type=integer(), default=0, help="the same seed gives the same puzzles")
    habits = ["compact", "hollow", "sprawling", "sliding", "loose"]
    add("--habit", choices=habits, help="only figures of this kind")
    add("--size", type=integer(128, 2048), default=480, help="pixels (default: %(default)s)")
    add("--life_size", action="store_true", help="print a puzzle a page, and a set to cut out")
    _add_pieces(parser)
    commands.add_out(parser)


def generate(options: Namespace) -> int:
    """Writes seeded puzzles, their solutions and a sheet to print."""
    from tqdm import tqdm

    from puzzle_io.drawing import file_content
    from tangram_jax import generator
    from tangram_jax.api import FORMAT_VERSION, pieces_to_json
    from tangram_jax.render import sheets
    from tangram_jax.render.figures import PUZZLE, draw_figure, fitted

    outputs = Outputs(Path(options.out), "puzzle")
    figures = generator.generate(options.count, options.seed, options.habit, options.pieces)
    for number, figure in enumerate(tqdm(figures, disable=None, leave=False), 1):
        pieces = fitted(figure, options.size)
        region = generator.silhouette_of(pieces)
        solved = draw_figure(region, pieces, size=options.size, solved=True)
        answer = {"version": FORMAT_VERSION, "pieces": pieces_to_json(pieces)}
        files = {
            "puzzles/{}.png": file_content(draw_figure(region, (), PUZZLE, options.size), "png"),
            "solutions/{}.svg": file_content(solved, "svg"),
            "solutions/{}.json": json.dumps(answer) + "\n",
        }
        for note in outputs.save(f"{options.seed}-{number:04}", files).notes:
            tqdm.write(note)
    pages = sheets.sheet(f"Tangrams, set {options.seed}", figures, options.life_size)
    sheet = outputs.save(f"{SHEET}-{options.seed}", {"{}.html": pages})
    made = f"wrote {len(figures)} puzzles and their solutions under {outputs.folder}"
    print(f"{made}; print {sheet.written[0]}", *sheet.notes, sep="\n")
    return 0


def _predict_arguments(parser: ArgumentParser) -> None:
    commands.add_files(parser)
    commands.add_out(parser)
    parser.add_argument(
        "--model",
        metavar="NAME",
        help="placer (the default) predicts poses; the paper's vae_gan draws pixels",
    )
    parser.add_argument(
        "--checkpoint", metavar="DIR", help="a training run to use, not a shipped network"
    )


def predict(options: Namespace) -> int:
    """Draws each picture's solution with a network alone, as DIR/<stem>.png.

    Unlike the answers of `solve`, these pictures are not verified.
    """
    from PIL import Image

    from puzzle_io.cache import keep_compiled_programs
    from puzzle_io.drawing import png_bytes
    from tangram_jax.prediction import Predictor

    keep_compiled_programs()
    predictor = Predictor(options.checkpoint, options.model)

    def answer(file: str) -> Report:
        picture = png_bytes(Image.fromarray(predictor(file)))
        return Report("solved", "", files={"{}.png": picture})

    outputs = Outputs(Path(options.out), "prediction", options.files)
    workers = min(core_count(), len(options.files))
    return run_batch(options.files, answer, as_json=False, outputs=outputs, workers=workers)


def models(_: Namespace) -> int:
    """Lists each of the paper's networks with its parameter count."""
    from tangram_jax.paper.models import paper_parameter_counts

    print(f"{'model':15}{'parameters':>12}  of which batch-norm statistics")
    for name, (total, statistics) in paper_parameter_counts().items():
        print(f"{name:15}{total:12,}  {statistics:,}")
    return 0


COMMANDS = (
    Command(solve, _solve_arguments),
    Command(check, _check_arguments),
    Command(generate, _generate_arguments),
    Command(predict, _predict_arguments),
    Command(models),
)


def main() -> None:
    """Runs the subcommand that `sys.argv` names."""
    commands.run_command("tangram", COMMANDS)


if __name__ == "__main__":
    main()
