"""A construction as GeoGebra objects, each defined by earlier ones so that it follows them."""
