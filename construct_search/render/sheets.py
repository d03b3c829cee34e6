"""Pages to print: a sheet with the whole method, and a worksheet with only the givens."""

import itertools
from collections.abc import Iterable, Sequence

from construct_search.geometry.shapes import Straight
from construct_search.render.diagram import box_of
from construct_search.render.elements import Draft
from construct_search.render.pictures import Frame, box_for, draw_scenes, layout_of
from construct_search.render.scenes import Scene, by_part, finished
from construct_search.render.task import Task
from puzzle_io import paper
from puzzle_io.drawing import as_text, to_svg
from puzzle_io.paper import PAGE_WIDTH, pixels

# The largest frames. A whole page leaves room for the heading and the task.
MOVE_FRAME = Frame(pixels(86), pixels(62), 11.5)
NAMED_STEP_FRAME = Frame(pixels(100), pixels(76), 12)
SUMMARY_FRAME = Frame(pixels(PAGE_WIDTH), pixels(88), 14)
PAGE_FRAME = Frame(pixels(PAGE_WIDTH), pixels(190), 14)
WORKING_FRAME = Frame(pixels(160), pixels(140), 14)  # a pupil's arcs may be wider than ours
AIM_FRAME = Frame(pixels(70), pixels(45), 10)
LEAST_STEP_HEIGHT = pixels(35)
_KEY = "The givens are black and the goal is heavy blue. Each step is orange in its own picture."
_STYLE = """
.note, .key { font-size: 9pt; color: #333 }
.reason { font-style: italic }
.blanks { display: flex; gap: 8mm; margin: 4mm 0 6mm }
.blanks span { flex: 1; border-bottom: 1px solid #000 }
.blanks span:first-child { flex: 2 }
.row { display: flex; flex-wrap: wrap; gap: 0 6mm; padding: 1.5mm 0; border-top: 1px solid #aaa;
       break-inside: avoid }
.card { flex: 0 1 87mm }
.wordy .card { flex: 1; display: flex; flex-wrap: wrap; gap: 0 3mm; align-items: center }
.wordy .card > div { flex: 1 1 70mm }
.row p { font-size: 10pt; margin-bottom: 1mm }
.row .move { margin-left: 5.5mm; text-indent: -5.5mm; font-size: 9.5pt }
.wordy .caption { font-weight: bold }
"""


def _paragraphs(kind: str, texts: Iterable[str]) -> str:
    return "".join(f'<p class="{kind}">{as_text(text)}</p>' for text in texts if text)


def _head(task: Task) -> str:
    words = _paragraphs("task", [task.words]) + _paragraphs("note", task.notes)
    return f"<h1>{as_text(task.title)}</h1>{words}"


def _reduction(draft: Draft, life_size: float) -> int:
    """The least of 1, 2, 5, 10, 20, ... at which the givens and the goal fit on a page."""
    stated = box_of([*draft.construction.given.values(), *draft.construction.goal])
    room = PAGE_FRAME.room
    needed = life_size * max(stated.size.real / room.real, stated.size.imag / room.imag)
    round_numbers = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    return next(number for number in round_numbers if number >= needed)


def _large_figure(draft: Draft, task: Task, frame: Frame, scene: Scene, *looks: str) -> str:
    """To scale where lengths are stated, and otherwise as large as a frame allows."""
    box, caption = box_for(draft), ""
    zoom = box.zoom_to_fit(frame.room)
    if task.centimetre:
        life_size = 10 * paper.PIXELS_PER_MM / task.centimetre
        reduction = _reduction(draft, life_size)
        frame, zoom = PAGE_FRAME, life_size / reduction
        scale = "full size" if reduction == 1 else f"at a scale of 1 : {reduction}"
        caption = f"Printed at 100%, this figure is {scale}."
        if box.zoom_to_fit(frame.room) < zoom:  # the steps' own pictures show the outer arcs
            stated = box_of([*draft.construction.given.values(), *draft.construction.goal])
            box = box._replace(middle=stated.middle)
    frame = frame if looks else frame.cut_to(box, zoom)
    layout = layout_of(draft, frame, box.view(zoom, frame.corner))
    drawing = layout.draw(scene, looks) if looks else layout.draw(scene)
    return _paragraphs("key", [caption]) + paper.figure(drawing)


def _only_joins(draft: Draft, scene: Scene) -> bool:
    construction = draft.construction
    return all(
        isinstance(construction.objects[step.id], Straight) and step.id in construction.reaching
        for step in construction.steps[scene.start : scene.end]
    )


def _grouped(draft: Draft, scenes: Sequence[Scene]) -> list[list[Scene]]:
    """The sides of a polygon share one picture."""
    groups: list[list[Scene]] = []
    for scene in scenes:
        last = groups and draft.construction.steps[scene.start - 1].id
        if last in draft.construction.reaching and _only_joins(draft, scene):
            groups[-1].append(scene)
        else:
            groups.append([scene])
    return groups


def _as_one(scenes: Sequence[Scene]) -> Scene:
    mentioned = tuple(name for scene in scenes for name in scene.mentioned)
    return scenes[0]._replace(end=scenes[-1].end, mentioned=mentioned)


def _words(scene: Scene) -> str:
    caption = _paragraphs("caption", [scene.caption])
    return caption + _paragraphs("move", scene.moves) + _paragraphs("reason", [scene.reason])


def _steps(draft: Draft) -> str:
    """Rows that no page break divides: a named step beside its words, or two moves abreast."""
    groups, box = _grouped(draft, by_part(draft.construction)[1:]), box_for(draft)
    is_wordy = any(scene.moves or scene.reason for scenes in groups for scene in scenes)
    frame, abreast = (NAMED_STEP_FRAME, 1) if is_wordy else (MOVE_FRAME, 2)
    frame = frame.cut_to(box, box.zoom_to_fit(frame.room))
    frame = frame._replace(height=max(frame.height, LEAST_STEP_HEIGHT))
    drawings = draw_scenes(draft, [*map(_as_one, groups)], frame)
    cards = [
        f'<div class="card">{to_svg(drawing)}<div>{"".join(map(_words, scenes))}</div></div>'
        for drawing, scenes in zip(drawings, groups, strict=True)
    ]
    rows = ("".join(cards[k : k + abreast]) for k in range(0, len(cards), abreast))
    return "".join(f'<div class="row{" wordy" * is_wordy}">{row}</div>' for row in rows)


def sheet(draft: Draft, task: Task) -> str:
    """The task, the finished figure, and every move with a picture."""
    figure = _large_figure(draft, task, SUMMARY_FRAME, finished(draft))
    key = f"{_KEY} Those are not to scale." if task.centimetre else _KEY
    answer = _paragraphs("task", [task.answer]) + _paragraphs("key", [key])
    return paper.printable(task.title, [_head(task) + figure + answer + _steps(draft)], _STYLE)


def worksheet(draft: Draft, task: Task) -> str:
    """The task and the givens, with room around them for the construction."""
    blanks = '<div class="blanks"><span>Name</span><span>Date</span></div>'
    advice = _paragraphs("task", [f"Use {task.tools}. Leave your construction lines showing."])
    aim = paper.figure(draw_scenes(draft, [Scene()], AIM_FRAME)[0]) if task.needs_picture else ""
    figure = aim + _large_figure(draft, task, WORKING_FRAME, Scene(), "given", "mark")
    return paper.printable(task.title, [blanks + _head(task) + advice + figure], _STYLE)
