"""From a measured figure to the exact relations that it shows."""
