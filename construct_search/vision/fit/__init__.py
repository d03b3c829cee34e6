"""From ink to measured points, lines and circles."""
