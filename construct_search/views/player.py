"""One self-contained page that steps through a construction."""

import string
from importlib import resources

from construct_search.construction import Construction
from construct_search.views.diagram import draw_stage
from construct_search.views.words import captions
from puzzle_io.drawing import as_text, to_svg


def player_page(title: str, construction: Construction) -> str:
    """The page, with buttons and arrow keys."""
    figures = [
        f"<figure>{to_svg(draw_stage(construction, k))}"
        f"<figcaption>{as_text(text)}</figcaption></figure>"
        for k, text in enumerate(captions(construction))
    ]
    template = (resources.files("construct_search.views") / "player.html").read_text("utf-8")
    return string.Template(template).substitute(title=as_text(title), figures="\n".join(figures))
