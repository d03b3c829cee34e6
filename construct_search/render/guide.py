"""Writes a construction's drawings to files."""

import itertools
from pathlib import Path

from construct_search.model.construction import Construction
from construct_search.render import diagram, scenes
from construct_search.render.player import player_page
from puzzle_io.drawing import printable, save
from puzzle_io.files import PathLike, write_atomically

PLAYER, SHEET, STEPS, GEOGEBRA = ".html", "-sheet.html", "-steps", ".ggb"


def draw(construction: Construction, path: PathLike, stage: int | None = None) -> None:
    """Writes a `.svg` or a `.png` of the figure, finished or after `stage` moves; or a `.ggb`."""
    if Path(path).suffix.lower() == GEOGEBRA:
        from construct_search.render.geogebra.document import geogebra_file

        write_atomically(Path(path), geogebra_file(construction))
        return
    scene = (
        scenes.finished(construction)
        if stage is None
        else scenes.by_move(construction)[: stage + 1][-1]
    )
    save(diagram.draw_scene(construction, diagram.layout_of(construction), scene), path)


def endings(picture_format: str) -> list[str]:
    """What `write_drawings` may add to a stem."""
    return [f".{picture_format}", STEPS, SHEET, PLAYER, GEOGEBRA]


def write_drawings(
    construction: Construction, stem: str, picture_format: str, guide: bool
) -> list[str]:
    """The finished figure; with `guide`, also a picture a step, a sheet, a player and a `.ggb`."""
    layout, written = diagram.layout_of(construction), [stem + e for e in endings(picture_format)]
    save(diagram.draw_scene(construction, layout, scenes.finished(construction)), written[0])
    if not guide:
        return written[:1]
    pictures = [
        diagram.captioned(diagram.draw_scene(construction, layout, scene), scene.caption)
        for scene in scenes.by_part(construction) or scenes.by_move(construction)
    ]
    title, folder = Path(stem).name, Path(stem + STEPS)
    for number, picture in enumerate(pictures):
        save(picture, folder / f"{number:02}.{picture_format}")
    for number in itertools.count(len(pictures)):  # those of an earlier, longer construction
        if not (stale := folder / f"{number:02}.{picture_format}").is_file():
            break
        stale.unlink()
    write_atomically(Path(stem + SHEET), printable(title, diagram.pages(pictures)))
    write_atomically(Path(stem + PLAYER), player_page(title, construction, layout))
    draw(construction, stem + GEOGEBRA)
    return written
