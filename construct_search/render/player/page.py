"""Writes the player: one page that needs no other file."""

import json
import string
from importlib import resources

from construct_search.geometry.tracing import Tape
from construct_search.render import diagram, naming, pictures
from construct_search.render.elements import LOOKS, Draft, Element
from construct_search.render.player.motion import Json, motion_of, piece_rows, place_rows
from construct_search.render.scenes import Scene, by_move, by_part, finished
from construct_search.render.task import Task
from puzzle_io.drawing import BASELINE, DASH, HALO, as_text

_SCRIPTS = ("formulas", "following", "view", "naming", "painting", "dragging", "stepping")
_KEY = {
    "given": "given",
    "new": "new",
    "helper": "earlier",
    "unreached": "goal",
    "goal": "reached",
}


def _resource(name: str) -> str:
    return (resources.files(__package__) / name).read_text("utf-8")


def _key() -> str:
    entries = []
    for name, words in _KEY.items():
        colour, width, _, dashed = LOOKS[name]
        dashes = f' stroke-dasharray="{DASH * width:g}"' if dashed else ""
        line = f'<path d="M0 5H24" stroke="{colour}" stroke-width="{width}"{dashes}/>'
        entries.append(f'<span><svg viewBox="0 0 24 10">{line}</svg>{words}</span>')
    return "".join(entries)


def _scenes(draft: Draft, task: Task, scenes: list[Scene]) -> list[Json]:
    first = scenes[0]._replace(caption="Press Next to begin.")
    last = finished(draft)._replace(caption=task.answer, part=scenes[-1].part + 1)
    return [scene._asdict() for scene in (first, *scenes[1:], last)]


def _element(tape: Tape, element: Element) -> Json:
    texts = [piece.text for piece in element.pieces if isinstance(piece, diagram.Inscription)]
    pieces = [piece_rows(tape, piece) for piece in element.pieces]
    return element._asdict() | {"pieces": pieces, "text": "".join(texts)}


def _guide(draft: Draft, task: Task) -> Json:
    construction, tape = draft.construction, Tape()
    motion = motion_of(construction, pictures.focus_of(draft), tape)
    em = tape.variable(0).real
    elements = [_element(tape, e) for e in draft.elements(motion.objects, motion.goal, em)]
    return {
        "parts": _scenes(draft, task, by_part(construction)),
        "moves": _scenes(draft, task, by_move(construction)),
        "elements": elements,
        "motion": motion.for_page,
        "focus": piece_rows(tape, motion.focus),
        "em": place_rows(tape, em)[0],
        "rows": tape.rows,
        "looks": {name: look._asdict() for name, look in LOOKS.items()},
        "font": diagram.FONT,
        "dot": diagram.DOT,
        "dash": DASH,
        "halo": HALO,
        "baseline": BASELINE,
        "margin": pictures.MARGIN,
        "naming": {
            "letterWidth": naming.LETTER_WIDTH,
            "capitalHeight": naming.CAPITAL_HEIGHT,
            "gaps": naming.GAPS,
            "spacing": naming.SAMPLE_SPACING,
            "endShare": naming.END_SHARE,
            "tries": naming.TRIES,
            "dotCost": naming.DOT_COST,
            "nameCost": naming.NAME_COST,
            "strayingCost": naming.STRAYING_COST,
            "frameCost": naming.FRAME_COST,
        },
    }


def player_page(draft: Draft, task: Task) -> str:
    """The page, with buttons and arrow keys. The givens of a problem in words can be dragged."""
    guide = json.dumps(_guide(draft, task), separators=(",", ":"))
    scenes = [
        *by_part(draft.construction),
        *by_move(draft.construction),
        Scene(caption=task.answer),
    ]
    longest = max(scenes, key=lambda scene: len(scene.caption + scene.reason))
    return string.Template(_resource("page.html")).substitute(
        title=as_text(task.title),
        task=as_text(task.words),
        notes="".join(f'<p class="note">{as_text(note)}</p>' for note in task.notes),
        longest_caption=as_text(longest.caption),
        longest_reason=as_text(longest.reason),
        key=_key(),
        guide=guide.replace("<", r"\u003c"),  # so that no name can end the script
        script="\n".join(_resource(f"{name}.js") for name in _SCRIPTS),
    )
