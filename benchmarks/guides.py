"""Drags each bundled example's player in Chromium, and prints its sheets on A4 and on Letter.

python benchmarks/guides.py [--drags 20] [--timeout 10] [EXAMPLE or ANSWER.json ...]

A notice that the steps fail is needless if `construct apply` carries them out on that figure.
"""

import argparse
import random
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import pypdfium2
from playwright.sync_api import Locator, Page, sync_playwright

from construct_search import Construction, apply, solve
from construct_search.model.statement import evaluate
from construct_search.model.steps import count_moves
from construct_search.pipeline import sources
from construct_search.pipeline.applying import method_of
from construct_search.render.guide import drawings
from construct_search.render.handles import givens_alone


def _visit(page: Page, html: str | bytes, folder: str) -> None:
    (path := Path(folder) / "page.html").write_text(str(html), "utf-8")
    page.goto(path.as_uri())


def _middle(grip: Locator) -> complex:
    return complex(*(float(grip.get_attribute(name) or 0) for name in ("cx", "cy")))


def _apply_succeeds(page: Page, construction: Construction) -> bool:
    """On the figure that the page shows."""
    statement = construction.statement
    assert statement
    grips = page.locator("#grips circle:visible").all()
    shown = {grip.get_attribute("data-name"): _middle(grip) for grip in grips}
    places = {name: shown.get(name, at) for name, at in statement.places.items()}
    return apply(construction, evaluate(givens_alone(statement), places).given).status == "solved"


def _failures(page: Page, construction: Construction, drags: int) -> tuple[int, int]:
    """Drags any given point to anywhere in view. Counts the notices, and the needless ones."""
    rng, notices, needless = random.Random(0), 0, 0
    grips = page.locator("#grips circle:visible").all()
    frame = page.locator("#figure").bounding_box()
    assert frame
    for _ in range(drags if grips else 0):
        start = _middle(rng.choice(grips))
        page.mouse.move(start.real, start.imag)
        page.mouse.down()
        page.mouse.move(rng.uniform(0, frame["width"]), rng.uniform(0, frame["height"]))
        page.mouse.up()
        if page.inner_text("#notice"):
            notices, needless = notices + 1, needless + _apply_succeeds(page, construction)
            page.click("#reset")
    return notices, needless


def _page_counts(page: Page) -> str:
    counts = []
    for paper in ("A4", "Letter"):
        with pypdfium2.PdfDocument(page.pdf(format=paper)) as document:
            counts.append(str(len(document)))
    return "/".join(counts)


def _row(page: Page, name: str, options: argparse.Namespace, folder: str) -> str:
    answer = name if name.endswith(".json") else solve(name, options.timeout, textbook=True)
    construction, start = method_of(answer), time.perf_counter()
    files = drawings(construction, name, "svg", guide=True)
    cells: list[object] = [count_moves(construction.steps), f"{time.perf_counter() - start:.2f}"]
    for ending in ("-sheet.html", "-worksheet.html"):
        _visit(page, files["{}" + ending], folder)
        cells.append(_page_counts(page))
    _visit(page, files["{}.html"], folder)
    return _line(Path(name).stem, [*cells, *_failures(page, construction, options.drags)])


def _line(name: str, cells: Sequence[object]) -> str:
    return f"{name:34}" + "".join(f"{cell:>10}" for cell in cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(sources.examples()))
    parser.add_argument("--drags", type=int, default=20)
    parser.add_argument("--timeout", type=float, default=10)
    options = parser.parse_args()
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        page.on("pageerror", print)
        print(_line("", ["moves", "seconds", "sheet", "worksheet", "notices", "needless"]))
        for name in options.names:
            print(_row(page, name, options, folder), flush=True)


if __name__ == "__main__":
    main()
