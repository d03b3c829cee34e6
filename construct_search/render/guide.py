"""Writes a construction's drawings to files."""

from pathlib import Path

from construct_search.model.construction import Construction
from construct_search.render import scenes
from construct_search.render.elements import Draft
from construct_search.render.pictures import Frame, captioned, draw_scenes
from puzzle_io.drawing import Drawing, file_content, save
from puzzle_io.files import PathLike, write_atomically
from puzzle_io.outputs import Files

PLAYER, SHEET, WORKSHEET = ".html", "-sheet.html", "-worksheet.html"
STEPS, GEOGEBRA = "-steps", ".ggb"


def _figure(draft: Draft, stage: int | None = None) -> Drawing:
    if stage is None:
        scene = scenes.finished(draft, names_curves=True)  # the printed steps refer to them
    else:
        scene = scenes.by_move(draft.construction)[: stage + 1][-1]
    return draw_scenes(draft, [scene], Frame())[0]


def draw(construction: Construction, path: PathLike, stage: int | None = None) -> None:
    """Writes a `.svg` or a `.png` of the figure, finished or after `stage` moves; or a `.ggb`."""
    if Path(path).suffix.lower() != GEOGEBRA:
        save(_figure(Draft(construction), stage), path)
        return
    from construct_search.render.geogebra.document import geogebra_file
    from construct_search.render.task import task_of

    task = task_of(construction, Path(path).stem)
    write_atomically(Path(path), geogebra_file(Draft(construction), task))


def _guides(draft: Draft, untitled: str, picture_format: str) -> Files:
    from construct_search.render import sheets
    from construct_search.render.geogebra.document import geogebra_file
    from construct_search.render.player.page import player_page
    from construct_search.render.task import task_of

    task, steps = task_of(draft.construction, untitled), scenes.by_part(draft.construction)
    captions = [[task.words, *task.notes], *([s.caption, *s.moves, s.reason] for s in steps[1:])]
    pictures = map(captioned, draw_scenes(draft, steps, Frame()), captions)
    files = {
        f"{{}}{STEPS}/{number:02}.{picture_format}": file_content(picture, picture_format)
        for number, picture in enumerate(pictures)
    }
    return files | {
        "{}" + SHEET: sheets.sheet(draft, task),
        "{}" + WORKSHEET: sheets.worksheet(draft, task),
        "{}" + PLAYER: player_page(draft, task),
        "{}" + GEOGEBRA: geogebra_file(draft, task),
    }


def drawings(construction: Construction, title: str, picture_format: str, guide: bool) -> Files:
    """The finished figure; with `guide`, also a picture a step, two sheets, a player and a `.ggb`.

    `title` serves for a problem that has none of its own.
    """
    draft = Draft(construction)
    files = {"{}." + picture_format: file_content(_figure(draft), picture_format)}
    return {**files, **_guides(draft, title, picture_format)} if guide else files
