"""A page that steps through a construction, and follows when its points are dragged."""
