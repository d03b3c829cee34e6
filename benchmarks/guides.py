"""Drags each bundled example's player in Chromium, and prints its sheets on A4 and on Letter.

python benchmarks/guides.py [--drags 20] [--timeout 10] [NAME...]
"""

import argparse
import random
import shutil
import tempfile
import time
from pathlib import Path

import pypdfium2
from playwright.sync_api import Page, sync_playwright

from construct_search import solve, sources
from construct_search.render.guide import drawings


def _visit(page: Page, html: str | bytes, folder: str) -> None:
    (path := Path(folder) / "page.html").write_text(str(html), "utf-8")
    page.goto(path.as_uri())


def _held(page: Page, drags: int) -> int:
    """After how many drags, each of any given point to anywhere in view, the goal is reached."""
    rng, held = random.Random(0), 0
    grips, frame = (
        page.locator("#grips circle:visible").all(),
        page.locator("#figure").bounding_box(),
    )
    for _ in range(drags if grips and frame else 0):
        box = rng.choice(grips).bounding_box()
        assert box and frame
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.mouse.down()
        page.mouse.move(rng.uniform(0, frame["width"]), rng.uniform(0, frame["height"]))
        page.mouse.up()
        held += not page.inner_text("#notice")
    return held if grips else drags


def _page_counts(page: Page) -> str:
    counts = []
    for paper in ("A4", "Letter"):
        with pypdfium2.PdfDocument(page.pdf(format=paper)) as document:
            counts.append(str(len(document)))
    return "/".join(counts)


def _row(page: Page, name: str, options: argparse.Namespace, folder: str) -> str:
    solution = solve(name, options.timeout, textbook=True)
    if not solution.construction:
        return f"{name:28}{solution.status}"
    start = time.perf_counter()
    files = drawings(solution.construction, name, "svg", guide=True)
    seconds, counts = time.perf_counter() - start, []
    for ending in ("-sheet.html", "-worksheet.html"):
        _visit(page, files["{}" + ending], folder)
        counts.append(_page_counts(page))
    _visit(page, files["{}.html"], folder)
    held = f"{_held(page, options.drags)}/{options.drags}"
    return f"{name:28}{solution.moves:6}{seconds:9.2f}{held:>8}{counts[0]:>8}{counts[1]:>11}"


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
        print(f"{'':28}{'moves':>6}{'seconds':>9}{'held':>8}{'sheet':>8}{'worksheet':>11}")
        for name in options.names:
            print(_row(page, name, options, folder), flush=True)


if __name__ == "__main__":
    main()
