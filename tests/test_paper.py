import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pypdfium2
import pytest
from pages import guide_files, saved, visit

from construct_search import Straight, numbered_steps
from construct_search.model.construction import carried_out
from construct_search.render.elements import Draft
from construct_search.render.sheets import worksheet
from construct_search.render.task import task_of
from tangram_jax.generator import generate
from tangram_jax.render.sheets import sheet

DOTS_PER_MM = 4
POINTS_PER_MM = 72 / 25.4


class Page(NamedTuple):
    words: str
    ink: np.ndarray  # where it is not white

    def ink_below(self, millimetres):
        return self.ink[millimetres * DOTS_PER_MM :]


def squeezed(text):
    """Without its spaces, which a reader of PDF can only guess."""
    return "".join(text.split())


def pages_of(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        for page in document:
            picture = page.render(scale=DOTS_PER_MM / POINTS_PER_MM).to_pil().convert("L")
            yield Page(squeezed(page.get_textpage().get_text_range()), np.asarray(picture) < 235)


@pytest.fixture
def prints(browser, tmp_path):
    """The pages of a document on A4, and on Letter."""
    tab = browser.new_page()

    def prints(html):
        visit(tab, html, tmp_path)
        return [[*pages_of(tab.pdf(format=paper))] for paper in ("A4", "Letter")]

    yield prints
    tab.close()


def test_a_dozen_tangrams_take_a_page_and_their_solutions_another(prints):
    figures = generate(12, 0, None)
    for pages in prints(sheet("Tangrams", figures)):
        puzzles, solutions = (page.words for page in pages)
        assert puzzles.startswith("Tangrams") and puzzles.count("Puzzle") == 12
        assert solutions.count("Solution") == 12


def test_all_the_puzzles_on_a_sheet_have_one_scale(browser, tmp_path):
    page = visit(browser.new_page(), sheet("Tangrams", generate(12, 3, None)), tmp_path)
    sides = page.locator("section:last-of-type path:first-of-type").evaluate_all(
        "pieces => pieces.map(piece => piece.getTotalLength() * piece.getScreenCTM().a)"
    )
    assert sides == pytest.approx([sides[0]] * 12, abs=0.1)


def test_life_size_puzzles_have_the_area_of_the_set_to_cut_out(prints):
    for pages in prints(sheet("Tangrams", generate(2, 0, "sprawling"), life_size=True)):
        square, *puzzles, _ = (page.ink_below(35) for page in pages)
        assert np.ptp(np.nonzero(square), axis=1) / DOTS_PER_MM == pytest.approx([90, 90], abs=0.6)
        areas = [ink.sum() / DOTS_PER_MM**2 for ink in puzzles]
        assert areas == pytest.approx([90 * 90] * 2, rel=0.03)


@pytest.mark.parametrize("name", ["incircle", "tangent-0.2.0"])
def test_a_sheet_has_every_move_and_a_worksheet_only_the_givens(prints, name):
    construction = replace(saved(name), assumed=("A is not <B>",))
    files = guide_files(construction)
    for pages in prints(files["{}-sheet.html"]):
        words = "".join(page.words for page in pages)
        assert len(pages) <= 3 and all(re.search(r"\d\.[A-Z]", page.words) for page in pages)
        assert words.startswith(squeezed(f"{construction.title} Given the"))
        lines = [squeezed(line).removeprefix("Why:") for line in numbered_steps(construction)]
        assert all(line in words for line in lines)
    for (page,) in prints(files["{}-worksheet.html"]):
        assert "Assumed:Aisnot<B>." in page.words
    names = re.findall(r">(\w+)</text>", files["{}-worksheet.html"])
    assert sorted(names) == sorted(name for name in construction.given if len(name) == 1)
    assert "#1446e0" not in files["{}-worksheet.html"]


@pytest.mark.parametrize(
    ("centimetres", "printed_as", "note"), [(7, 70, "fullsize"), (30, 150, "1:2")]
)
def test_stated_lengths_print_to_scale(prints, centimetres, printed_as, note):
    draft = Draft(carried_out({"s": Straight("segment", 0j, 3 + 0j)}, [], []))
    task = task_of(draft.construction, "A segment")._replace(centimetre=3 / centimetres)
    for (page,) in prints(worksheet(draft, task._replace(needs_picture=False))):
        assert note in page.words
        assert page.ink_below(80).sum(1).max() / DOTS_PER_MM == pytest.approx(printed_as, abs=0.5)
