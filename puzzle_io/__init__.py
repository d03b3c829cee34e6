"""What both solvers need at their edges: files, pictures, batches and the compilation cache."""

from puzzle_io.outcome import InputError, Status

__all__ = ["InputError", "Status"]
