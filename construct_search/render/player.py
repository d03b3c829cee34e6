"""One self-contained page that steps through a construction."""

import json
import string
from importlib import resources

from construct_search.model.construction import Construction
from construct_search.render.diagram import HEIGHT, WIDTH, Layout, draw_scene
from construct_search.render.scenes import by_move, by_part
from puzzle_io.drawing import as_text, to_svg


def _resource(name: str) -> str:
    return (resources.files("construct_search.render") / name).read_text("utf-8")


def _dragging(construction: Construction, layout: Layout) -> str:
    if not construction.statement:
        return ""
    from construct_search.render.motion import motion_of

    motion = json.dumps(motion_of(construction, construction.statement, layout.view))
    data = motion.replace("<", r"\u003c")  # so that no name can end the script
    script = _resource("dragging.js")
    return f'<script id="motion" type="application/json">{data}</script><script>{script}</script>'


def player_page(title: str, construction: Construction, layout: Layout) -> str:
    """The page, with buttons and arrow keys. The givens of a problem in words can be dragged."""
    figures = [
        f'<figure class="{kind}" data-part="{scene.part}">'
        f"{to_svg(draw_scene(construction, layout, scene))}"
        f"<figcaption>{as_text(scene.caption)}</figcaption></figure>"
        for kind, scenes in (("move", by_move), ("part", by_part))
        for scene in scenes(construction)
    ]
    return string.Template(_resource("player.html")).substitute(
        title=as_text(title),
        figures="\n".join(figures),
        dragging=_dragging(construction, layout),
        width=WIDTH,
        height=HEIGHT,
    )
