"""An SVG is read as a browser shows it."""

import base64
import io

import pytest
from figures import faults_on, picture, placed

from tangram_jax import InputError, generate, solve

RINGS, SIZE = placed(generate(1, seed=8)[0], 40, 13)
PIECES = "".join(f'<polygon points="{" ".join(map(repr, r.ravel().tolist()))}"/>' for r in RINGS)
SQUARE = '<rect x="20" y="20" width="300" height="300" {}/>'
CARD = '<rect x="5" y="5" width="400" height="400" fill="{}"/>'
A4 = 'width="210mm" height="297mm" viewBox="0 0 420 594"'


@pytest.fixture
def solve_svg(tmp_path):
    def solved(body, root=A4, **options):
        text = f'<svg xmlns="http://www.w3.org/2000/svg" {root}>{body}</svg>'
        (tmp_path / "a.svg").write_text(text)
        return solve(tmp_path / "a.svg", **{"timeout": 60} | options)

    return solved


@pytest.mark.parametrize(
    "body",
    [
        PIECES + SQUARE.format('opacity="0"'),
        PIECES + "<style>.a{display:none}</style>" + SQUARE.format('class="a"'),
        f'<symbol id="s">{SQUARE.format("")}</symbol>{PIECES}',
        f'<defs><g id="g">{PIECES}</g></defs><use href="#g"/>',
        '<rect width="100%" height="100%" fill="#eee"/>' + CARD.format("#fff") + PIECES,
        f'<rect width="100%" height="100%"/><g fill="#fff">{PIECES}</g>',
        CARD.format("navy") + f'<g fill="#fff">{PIECES}</g>',
        f'<g fill="none" stroke="#000">{PIECES}</g>',
    ],
    ids=["opacity", "style", "symbol", "use", "card", "dark page", "dark card", "outlines"],
)
def test_what_is_seen_is_solved_exactly_in_the_files_own_units(solve_svg, body):
    solution = solve_svg(body)
    assert solution.fit.deviation < 1e-4
    assert not faults_on(RINGS, solution.pieces)


@pytest.mark.parametrize(
    "root", ["", 'width="5in" height="400"', 'viewBox="-5000 -5000 10000 10000"']
)
def test_any_size_of_document(solve_svg, root):
    assert not faults_on(RINGS, solve_svg(PIECES, root).pieces)


@pytest.mark.parametrize(
    "cover", ['<clipPath id="c">{}</clipPath>', '<mask id="c"><g fill="#fff">{}</g></mask>']
)
def test_clips_and_masks(solve_svg, cover):
    attribute = "mask" if "mask" in cover else "clip-path"
    covered = f'<rect width="420" height="420" {attribute}="url(#c)"/>'
    assert not faults_on(RINGS, solve_svg(cover.format(PIECES) + covered).pieces)
    disc = '<circle cx="170" cy="170" r="120"/>'
    assert solve_svg(cover.format(disc) + covered).status == "no_solution"


@pytest.mark.parametrize(("rule", "status"), [("nonzero", "solved"), ("evenodd", "no_solution")])
def test_fill_rules(solve_svg, rule, status):
    path = f'<path fill-rule="{rule}" d="M20 20h300v300h-300z M100 100h150v150h-150z"/>'
    assert solve_svg(path).status == status


def test_white_paint_makes_a_hole_and_not_a_figure(solve_svg):
    coin = '<circle cx="170" cy="170" r="150"/><path d="M120 120h99v99h-99z" fill="#fff"/>'
    assert solve_svg(coin).status == "no_solution"


def test_a_square_that_fills_the_view_box(solve_svg):
    assert solve_svg('<rect width="8" height="8"/>', 'viewBox="0 0 8 8"').fit.iou == 1


def test_an_embedded_picture_is_read_but_no_other_file(solve_svg, tmp_path):
    png = io.BytesIO()
    picture(RINGS, SIZE).save(png, "PNG")
    (tmp_path / "b.png").write_bytes(png.getvalue())
    image = f'<image width="{SIZE[0]}" height="{SIZE[1]}" href="{{}}"/>'
    embedded = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
    assert not faults_on(RINGS, solve_svg(image.format(embedded)).pieces)
    assert "no figure" in solve_svg(image.format(tmp_path / "b.png")).message


def test_copies_of_copies_are_refused(solve_svg):
    doubled = "".join(
        f'<g id="g{k + 1}"><use href="#g{k}"/><use href="#g{k}"/></g>' for k in range(40)
    )
    with pytest.raises(InputError, match="past the limit"):
        solve_svg(f'<g id="g0">{PIECES}</g>{doubled}')


def test_a_drawing_that_takes_hours_times_out(solve_svg):
    slow = '<filter id="f"><feMorphology radius="90"/></filter>'
    assert solve_svg(slow + SQUARE.format('filter="url(#f)"') * 200, timeout=1).status == "timeout"


def test_a_shared_sheet(shared):
    solution = solve(shared / "faults/tangram/sheet-of-71.svg", timeout=120)
    assert (solution.status, len(solution.figures)) == ("solved", 72)
