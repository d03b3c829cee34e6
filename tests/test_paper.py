import re
from dataclasses import replace

import numpy as np
import pytest
from pages import PAPERS, guide_files, printed, saved, visit

from construct_search import numbered_steps
from tangram_jax.generator import generate
from tangram_jax.render.sheets import sheet

POINTS_PER_MM = 72 / 25.4


@pytest.fixture
def prints(browser, tmp_path):
    """The pages of a document on each kind of paper."""
    page = browser.new_page()
    yield lambda html: [printed(visit(page, html, tmp_path), paper) for paper in PAPERS]
    page.close()


def squeezed(text):
    """Without its spaces, which a reader of PDF can only guess."""
    return "".join(text.split())


def words_on(page):
    return squeezed(page.get_textpage().get_text_range())


def ink_on(page):
    """Which square millimetres are not white."""
    return np.asarray(page.render(scale=1 / POINTS_PER_MM).to_pil().convert("L")) < 250


def size_of_ink_below(ink, top):
    return [np.ptp(places) for places in np.nonzero(ink[top:])]


def test_a_dozen_tangrams_take_a_page_and_their_solutions_another(prints):
    figures = generate(12, 0, None)
    for pages in prints(sheet("Tangrams", figures)):
        puzzles, solutions = map(words_on, pages)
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
        square, *puzzles, _ = (ink_on(page) for page in pages)
        assert size_of_ink_below(square, 35) == pytest.approx([90, 90], abs=1.5)
        assert [ink[35:].sum() for ink in puzzles] == pytest.approx([90 * 90] * 2, rel=0.09)


@pytest.mark.parametrize("name", ["incircle", "tangent-0.2.0"])
def test_a_sheet_has_every_move_and_a_worksheet_only_the_givens(prints, name):
    construction = replace(saved(name), assumed=("A is not <B>",))
    files = guide_files(construction)
    for pages in prints(files["{}-sheet.html"]):
        words = "".join(map(words_on, pages))
        assert len(pages) <= 3 and all(re.search(r"\d\.[A-Z]", words_on(page)) for page in pages)
        assert words.startswith(squeezed(f"{construction.title} Given the"))
        assert all(squeezed(line) in words for line in numbered_steps(construction))
    for (page,) in prints(files["{}-worksheet.html"]):
        assert "Assumed:Aisnot<B>." in words_on(page)
    names = re.findall(r">(\w+)</text>", files["{}-worksheet.html"])
    assert sorted(names) == sorted(name for name in construction.given if len(name) == 1)
    assert "#1446e0" not in files["{}-worksheet.html"]
