"""Times each feature through the command line and through Python, small and large: `make bench`.

Every input is made here, from seeds and examples that nothing was tuned on. Arguments pick
some of the parts, such as `pages conditions`.
"""

import contextlib
import json
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from absl import app, logging
from common import ROOT, command, timed
from PIL import Image

import construct_search
import tangram_jax
from construct_search import Point, Step
from construct_search.formats.problems import problem_to_json
from construct_search.model.construction import Construction, carried_out
from construct_search.render.diagram import draw_problem
from construct_search.render.guide import drawings
from puzzle_io.cache import keep_compiled_programs
from puzzle_io.drawing import save

SEED = 2718
STATED = {
    "conditions.txt": "given point A; given point B; given point G; find point C\n"
    "where G = centroid(A, B, C)",
    "impossible.txt": "given segment AB; find point P on ray(A, B); where AP^5 = 3 * AB^5",
    "ill-posed.txt": "given segment AB; find point P; where AP = 2 * BP",
}


def _command(label: str, *line: Any, **options: Any) -> None:
    seconds, megabytes = min(command(*line, **options) for _ in range(1 if options else 2))
    print(f"{label:52}{seconds:8.2f} s {megabytes:6.0f} MB", flush=True)


def _python(label: str, call: Callable[..., Any], *arguments: Any) -> None:
    print(
        f"{label:52}{1000 * min(timed(call, *arguments)[0] for _ in range(2)):8.0f} ms", flush=True
    )


def _photograph(source: Path, target: str) -> None:
    page = np.asarray(
        Image.open(source)
        .convert("RGB")
        .resize(
            (3000, 3000 * Image.open(source).height // Image.open(source).width),
            Image.Resampling.BICUBIC,
        )
    )
    page = np.pad(page, ((0, 3000 - len(page)), (500, 500), (0, 0)), constant_values=255)
    light = np.linspace(0.6, 0.95, 4000, dtype=np.float32)[:, None]
    noise = 4 * np.random.default_rng(SEED).standard_normal((3000, 4000, 1), np.float32)
    Image.fromarray((page * light + noise).clip(0, 255).astype(np.uint8)).save(target, quality=90)


def _tangram() -> None:
    for count in (20, 200):
        _command(
            f"tangram generate, {count} puzzles",
            "tangram",
            "generate",
            f"--count={count}",
            f"--seed={SEED}",
        )
    puzzles = sorted(Path("out/puzzles").iterdir())
    _photograph(puzzles[0], "photo.jpg")
    _command(
        "tangram solve, first time ever",
        "tangram",
        "solve",
        puzzles[0],
        env={"NUMBA_CACHE_DIR": "cold"},
    )
    for verb in ("solve", "predict"):
        _command(f"tangram {verb}, 1 file", "tangram", verb, puzzles[0])
        _command(f"tangram {verb}, 200 files", "tangram", verb, *puzzles)
        _command(f"tangram {verb}, 4000×3000 photograph", "tangram", verb, "photo.jpg")
    _python("solve(path)", tangram_jax.solve, puzzles[1])
    _python("solve(4000×3000 photograph)", tangram_jax.solve, "photo.jpg")
    _python(
        "solve(the square), every solution", tangram_jax.solve, shapely.box(0, 0, 1, 1), 10, True
    )
    _python("solve(a 5:4 rectangle), refused", tangram_jax.solve, shapely.box(0, 0, 5, 4))
    _python("solve(a disc), refused", tangram_jax.solve, shapely.Point(0, 0).buffer(1))
    _command("tangram predict --model=vae_gan", "tangram", "predict", "--model=vae_gan", puzzles[0])
    for model in ("placer", "vae_gan"):
        _python(f"predict(path, {model})", tangram_jax.predict, puzzles[1], model)
    for count in (1000, 10_000):
        _python(f"generate({count})", tangram_jax.generate, count, SEED)


def _pages() -> None:
    command("tangram", "generate", f"--seed={SEED}", "--out=page")
    puzzles = [Image.open(path).convert("RGB") for path in sorted(Path("page/puzzles").iterdir())]
    side = max(puzzles[0].size)
    page = Image.new("RGB", (4 * side, 3 * side), puzzles[0].getpixel((0, 0)))
    for k, puzzle in enumerate(puzzles[:12]):
        page.paste(puzzle, (k % 4 * side, k // 4 * side))
    page.save("twelve.png")
    page.save("sixty.pdf", save_all=True, append_images=[page] * 4)
    rings = (piece.vertices for piece in tangram_jax.generate(1, SEED)[0])
    polygons = "".join(f'<polygon points="{" ".join(map(str, np.ravel(r)))}"/>' for r in rings)
    Path("figure.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-9 -9 18 18">{polygons}</svg>'
    )
    for file in ("figure.svg", "twelve.png", "sixty.pdf"):
        _command(f"tangram solve {file}", "tangram", "solve", file)
        _python(f"solve({file})", tangram_jax.solve, file)


def _other_pieces() -> None:
    for name in ("t_puzzle", "stomachion"):
        flags = f"--pieces={name}", f"--out={name}"
        _command(f"tangram generate, 12 of {name}", "tangram", "generate", f"--seed={SEED}", *flags)
        puzzles = sorted(Path(name, "puzzles").iterdir())
        _command(f"tangram solve, 12 of {name}", "tangram", "solve", *flags, *puzzles)
        _python(f"solve(path, {name})", partial(tangram_jax.solve, pieces=name), puzzles[0])


def _conditions() -> None:
    for name, text in STATED.items():
        Path(name).write_text(text)
        _command(f"construct solve {name}", "construct", "solve", name)
        _python(f"solve({name})", construct_search.solve, name)
        answer = f"out/{Path(name).stem}.answer.json"
        if Path(answer).exists():
            _command(f"construct verify {name}", "construct", "verify", name, answer)
    figures = [f"figure{k}.json" for k in range(100)]
    for file, corners in zip(figures, np.random.default_rng(SEED).random((100, 3, 2)), strict=True):
        given = {name: {"point": at.tolist()} for name, at in zip("ABG", corners, strict=True)}
        Path(file).write_text(json.dumps({"given": given}))
    answer = "out/conditions.answer.json"
    for some in (figures[:1], figures):
        _command(f"construct apply, {len(some)} of 100", "construct", "apply", answer, *some)
    _python("apply(answer, figure)", construct_search.apply, answer, figures[0])


def _rounded(number: str) -> float:
    return round(float(number), 3)


def _constructions() -> None:
    problem = construct_search.load("perpendicular-bisector").problem
    Path("bisector.json").write_text(json.dumps(problem_to_json(problem)))
    rounded = json.loads(json.dumps(problem_to_json(problem)), parse_float=_rounded)
    Path("rounded.json").write_text(json.dumps(rounded))
    square = construct_search.load("circle-in-square").problem
    for file in ("square.png", "square.svg"):
        save(draw_problem(square.given, square.goals[0]), file)
    _photograph(Path("square.png"), "square.jpg")
    _command(
        "construct solve, first time ever",
        "construct",
        "solve",
        "bisector.json",
        env={"XDG_CACHE_HOME": "cold", "NUMBA_CACHE_DIR": "cold"},
    )
    pictures = "square.png", "square.jpg", "square.svg"
    for source in ("bisector.json", "rounded.json", "perpendicular-bisector", *pictures):
        _command(f"construct solve {source}", "construct", "solve", source)
        _python(f"solve({source})", construct_search.solve, source)
    _command("construct solve --count=tools", "construct", "solve", "--count=tools", "circumcircle")
    _command("construct read square.png", "construct", "read", "square.png")
    _command("construct verify", "construct", "verify", "bisector.json", "out/bisector.answer.json")
    _command(
        "construct render --guide", "construct", "render", "--guide", "out/bisector.answer.json"
    )
    for source in ("square.png", "square.jpg"):
        _python(f"read_picture({source})", construct_search.read_picture, source)
    _command(
        "construct solve --textbook circumcircle",
        "construct",
        "solve",
        "--textbook",
        "circumcircle",
    )


def _chain_of_circles(moves: int) -> Construction:
    """A strip of equilateral triangles."""
    statement = construct_search.from_text("given point P0; given point P1; goal P0")
    problem = statement.problem
    at: list[complex] = [shape.at for shape in problem.given.values()]  # type: ignore[union-attr]
    steps = []
    for k in range(1, moves, 2):
        at.append(at[-2] + (at[-1] - at[-2]) * 1j ** (2 / 3 * (-1) ** (k // 2)))
        old, new = f"P{len(at) - 3}", f"P{len(at) - 2}"
        steps += [Step(f"c{k}", "circle", (old, new)), Step(f"d{k}", "circle", (new, old))]
        steps.append(Step(f"P{len(at) - 1}", "intersect", (f"c{k}", f"d{k}"), at[-1]))
    return carried_out(problem.given, steps, [Point(at[-1])], statement=statement)


def _guides() -> None:
    for name in ("circumcircle", "incircle"):
        _python(f"solve({name}, textbook)", partial(construct_search.solve, name, textbook=True))
    for moves in (8, 80):
        construction = _chain_of_circles(moves)
        for kind in ("svg", "png"):
            label = f"a guide of {moves} moves as {kind}"
            _python(label, drawings, construction, "guide", kind, True)
        _python(f"export {moves} moves to GeoGebra", construct_search.draw, construction, "g.ggb")


def _dataset() -> None:
    from tangram_jax.data.loading import load_arrays, prepared

    _python("prepare the dataset `paper`", lambda: prepared("paper", tempfile.mkdtemp(dir=".")))
    _python("read its training split", load_arrays, prepared("paper", "data"), "train")
    small = ["--size=64", "--width=0.33", "--data_dir=data"]
    for label, steps in (("1 step, compiling", 1), ("100 steps", 100), ("1,000 steps", 1000)):
        line = ROOT / "experiments/train.py", *small, f"--steps={steps}", f"--workdir=run{steps}"
        _command(f"train a small CAE, {label}", "python", *line, env={"XDG_CACHE_HOME": "cold"})


PARTS = (_tangram, _pages, _other_pieces, _constructions, _conditions, _guides, _dataset)


def main(argv: list[str]) -> None:
    logging.set_verbosity(logging.ERROR)
    keep_compiled_programs()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for program in ("tangram", "construct"):
            _command(f"{program} --help", program, "--help")
        for part in PARTS:
            if part.__name__[1:] in argv or not argv[1:]:
                part()


if __name__ == "__main__":
    app.run(main)
