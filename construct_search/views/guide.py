"""Writes a construction's drawings to files."""

from pathlib import Path

from construct_search.construction import Construction
from construct_search.views import diagram
from construct_search.views.player import player_page
from puzzle_io.drawing import printable, save
from puzzle_io.files import PathLike, write_atomically

PLAYER, SHEET, STEPS = ".html", "-sheet.html", "-steps"


def draw(construction: Construction, path: PathLike, stage: int | None = None) -> None:
    """Writes a `.svg` or a `.png` of the finished figure, or of the figure after `stage` moves."""
    save(diagram.draw_stage(construction, stage), path)


def endings(picture_format: str) -> list[str]:
    """What `write_drawings` may add to a stem."""
    return [f".{picture_format}", PLAYER, SHEET, STEPS]


def write_drawings(
    construction: Construction, stem: str, picture_format: str, guide: bool
) -> list[str]:
    """The finished figure, and with `guide`, a picture a step, a sheet to print and a player."""
    written = [f"{stem}.{picture_format}"]
    draw(construction, written[0])
    if guide:
        pictures, title = diagram.step_pictures(construction), Path(stem).name
        for number, picture in enumerate(pictures):
            save(picture, Path(stem + STEPS) / f"{number:02}.{picture_format}")
        write_atomically(Path(stem + SHEET), printable(title, diagram.pages(pictures)))
        write_atomically(Path(stem + PLAYER), player_page(title, construction))
        written += [stem + STEPS, stem + SHEET, stem + PLAYER]
    return written
