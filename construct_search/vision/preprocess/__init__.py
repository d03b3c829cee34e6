"""From pixels to clean ink."""
