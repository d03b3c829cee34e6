"""HTML documents that print alike on A4 and on Letter."""

from puzzle_io.drawing import Drawing, as_text, to_svg

# In millimetres: A4's width and Letter's height, less the margins and a little for rounding.
PAGE_WIDTH, PAGE_HEIGHT = 180, 247
PIXELS_PER_MM = 96 / 25.4  # as CSS defines them
_STYLE = f"""
@page {{ margin: 15mm 14mm }}
body {{ font: 10.5pt/1.3 Helvetica, Arial, sans-serif; color: #000; background: #fff;
        max-width: {PAGE_WIDTH}mm; margin: 0 auto; overflow-wrap: anywhere }}
h1 {{ font-size: 17pt; line-height: 1.2; margin: 0 0 2mm }}
p {{ margin: 0 0 1.5mm }}
figure {{ margin: 0; break-inside: avoid }}
svg {{ font-family: inherit; display: block; margin: 0 auto }}
section + section {{ break-before: page }}
@media screen {{
  body {{ padding: 0 4mm }}
  section {{ margin: 10mm 0 }}
  svg {{ max-width: 100%; height: auto }}
}}
"""


def pixels(millimetres: float) -> int:
    """The size that a drawing needs, to be so large on paper."""
    return round(millimetres * PIXELS_PER_MM)


def figure(drawing: Drawing, caption: str = "") -> str:
    """A drawing and its caption, which no page break divides."""
    words = f"<figcaption>{as_text(caption)}</figcaption>" if caption else ""
    return f"<figure>{to_svg(drawing)}{words}</figure>"


def printable(title: str, sections: list[str], style: str = "") -> str:
    """A whole document. Each section is HTML, and begins a page."""
    head = (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{as_text(title)}</title>\n<style>{_STYLE}{style}</style>\n"
    )
    return head + "".join(f"<section>{section}</section>\n" for section in sections) + "</html>\n"
