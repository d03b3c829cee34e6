"""Drives the pages that a guide writes, in a real browser."""

import contextlib
import functools
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from construct_search.pipeline.applying import method_of
from construct_search.render.guide import drawings


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )


@functools.cache
def saved(name):
    """One of the answers in `answers/`, which spare these tests a search."""
    return method_of(Path(__file__).with_name("answers") / f"{name}.json")


def visit(page, html, folder):
    (path := folder / "page.html").write_text(html, "utf-8")
    page.goto(path.as_uri())
    return page


def guide_files(construction):
    return drawings(construction, "guide", "svg", guide=True)


def middle_of(locator):
    box = locator.bounding_box()
    return complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def grip(page, name):
    return page.locator(f'#grips [data-name="{name}"]')


def drag(page, name, to):
    start = middle_of(grip(page, name))
    page.mouse.move(start.real, start.imag)
    page.mouse.down()
    page.mouse.move(to.real, to.imag, steps=3)
    page.mouse.up()


def circles(page):
    """The middle and the radius of each named dot and whole circle, in the figure's own pixels."""
    read = """marks => marks.map(mark => [
        mark.dataset.name, ...["cx", "cy", "r"].map(name => Number(mark.getAttribute(name)))
    ])"""
    found = page.locator("#marks circle").evaluate_all(read)
    return {name: (complex(x, y), radius) for name, x, y, radius in found if name}


def dots(page, names):
    found = circles(page)
    return [found[name][0] for name in names]
