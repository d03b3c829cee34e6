"""The part of a GeoGebra file that comes before its objects: the format, the panes and the view."""

from xml.etree.ElementTree import Element, fromstring

from construct_search.render.diagram import View
from construct_search.render.geogebra.book import decimal
from construct_search.render.pictures import Frame

FRAME = Frame(720, 540)
LIST_WIDTH = 280  # pixels
# Without a `version`, GeoGebra treats a file as older than any of its changes. Without a
# perspective, it puts axes and a grid back. View 1 is the figure, and view 2 the list of objects.
_TEMPLATE = """
<geogebra format="5.0" version="5.2.0.0" app="classic"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:noNamespaceSchemaLocation="https://www.geogebra.org/apps/xsd/ggb.xsd">
<gui>
  <window width="{window_width}" height="{height}"/>
  <perspectives><perspective id="tmp">
    <panes><pane location="" divider="{divider}" orientation="1"/></panes>
    <views>
      <view id="1" visible="true" inframe="false" stylebar="false" location="1" size="{width}"
          window="100,100,600,400"/>
      <view id="2" visible="true" inframe="false" stylebar="false" location="3" size="{list_width}"
          window="100,100,600,400"/>
    </views>
    <toolbar show="true" position="1" help="false"/>
    <input show="true" cmd="true" top="algebra"/>
  </perspective></perspectives>
  <font size="16"/>
</gui>
<euclidianView>
  <viewNumber viewNo="1"/>
  <size width="{width}" height="{height}"/>
  <coordSystem xZero="{x}" yZero="{y}" scale="{zoom}" yscale="{zoom}"/>
  <evSettings axes="false" grid="false" pointCapturing="0"/>
</euclidianView>
<kernel><continuous val="false"/><usePathAndRegionParameters val="true"/></kernel>
</geogebra>
"""


def empty_document(view: View, top: int) -> Element:
    """A document that shows FRAME in a view, with `top` pixels to spare above it."""
    window_width = FRAME.width + LIST_WIDTH
    text = _TEMPLATE.format(
        window_width=window_width,
        list_width=LIST_WIDTH,
        divider=LIST_WIDTH / window_width,
        width=FRAME.width,
        height=FRAME.height + top,
        x=decimal(view.shift.real),
        y=decimal(view.shift.imag + top),
        zoom=decimal(view.zoom),
    )
    return fromstring(text)
