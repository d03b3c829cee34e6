"""Runs the libraries that draw SVG and PDF, each in a process of its own.

A file can keep them busy for hours, or crash them, and only a process can be stopped. This file is
also that process's program: the document comes in on standard input, and a picture goes out.
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from puzzle_io.clock import Deadline

PIXELS_PER_INCH = 96  # as in CSS
FONT = "DejaVu Sans"
POLL = 0.05  # seconds between looks at the deadline


def _draw_svg(document: bytes, *font_files: str) -> bytes:
    """A PNG. Text is left out unless a font is given, as it would depend on the machine's."""
    import resvg_py

    return bytes(
        resvg_py.svg_to_bytes(
            svg_string=document.decode(),
            skip_system_fonts=True,
            font_files=list(font_files),
            serif_family=FONT,  # which also stands in for any family that is missing
            sans_serif_family=FONT,
            dpi=PIXELS_PER_INCH,
        )
    )


def _draw_pdf(document: bytes, index: str, longest: str) -> bytes:
    """A line with the page count, the pixels' shape and their number to a point; then RGBX."""
    import pypdfium2

    pages = pypdfium2.PdfDocument(document)
    page = pages[int(index)]
    zoom = int(longest) / max(page.get_size())
    bitmap = page.render(zoom, rev_byteorder=True, prefer_bgrx=True)
    head = f"{len(pages)} {bitmap.height} {bitmap.width} {zoom}\n"
    return head.encode() + bytes(bitmap.buffer)


def rendered(kind: str, document: bytes, deadline: "Deadline", *options: int | str) -> bytes:
    """What the library for "SVG" or "PDF" makes of a document."""
    from puzzle_io import InputError

    command = [sys.executable, "-P", __file__, kind, *map(str, options)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as child:
        with ThreadPoolExecutor(1) as pool:
            exchange = pool.submit(child.communicate, document)
            try:
                while not wait([exchange], POLL).done:
                    deadline.check()
            finally:
                child.kill()
        picture, complaint = exchange.result()
    if child.returncode:
        lines = complaint.decode(errors="replace").strip().splitlines() or ["its renderer crashed"]
        raise InputError(f"the {kind} cannot be drawn: {lines[-1].partition(': ')[2] or lines[-1]}")
    return picture


if __name__ == "__main__":
    given = sys.stdin.buffer.read()
    sys.stdout.buffer.write(
        (_draw_svg if sys.argv[1] == "SVG" else _draw_pdf)(given, *sys.argv[2:])
    )
