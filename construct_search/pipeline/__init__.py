"""Takes a problem from its source, through a solver, to a verified `Solution`."""
