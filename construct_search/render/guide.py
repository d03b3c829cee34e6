"""Writes a construction's drawings to files."""

from pathlib import Path

from construct_search.model.construction import Construction
from construct_search.render import diagram, scenes
from construct_search.render.player import player_page
from puzzle_io.drawing import file_content, printable, save
from puzzle_io.files import PathLike, write_atomically
from puzzle_io.outputs import Files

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


def drawings(construction: Construction, title: str, picture_format: str, guide: bool) -> Files:
    """The finished figure; with `guide`, also a picture a step, a sheet, a player and a `.ggb`."""
    layout = diagram.layout_of(construction)
    finished = diagram.draw_scene(construction, layout, scenes.finished(construction))
    files = {"{}." + picture_format: file_content(finished, picture_format)}
    if not guide:
        return files
    from construct_search.render.geogebra.document import geogebra_file

    pictures = [
        diagram.captioned(diagram.draw_scene(construction, layout, scene), scene.caption)
        for scene in scenes.by_part(construction) or scenes.by_move(construction)
    ]
    for number, picture in enumerate(pictures):
        files[f"{{}}{STEPS}/{number:02}.{picture_format}"] = file_content(picture, picture_format)
    return files | {
        "{}" + SHEET: printable(title, diagram.pages(pictures)),
        "{}" + PLAYER: player_page(title, construction, layout),
        "{}" + GEOGEBRA: geogebra_file(construction),
    }
