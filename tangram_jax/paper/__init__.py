"""The tangram paper's tables and figures, from trained runs."""
