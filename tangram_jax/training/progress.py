"""What a run shows as it goes: a bar or lines of text, and TensorBoard's events."""

import sys
import time
from pathlib import Path

import jax
import numpy as np
from tensorboardX import SummaryWriter
from tqdm import tqdm

LINE_SECONDS = 60  # the longest silence between checkpoints, where there is no bar


class Progress:
    """Only the first host shows anything. Where output is redirected, lines replace the bar."""

    def __init__(self, events: Path, first: int, total: int) -> None:
        leads = jax.process_index() == 0
        self._board = SummaryWriter(str(events), purge_step=first + 1, write_to_disk=leads)
        self._bar = tqdm(total=total, initial=first, disable=None if leads else True, unit="step")
        self._prints = leads and self._bar.disable
        self._step, self._total = first, total
        self._began = self._last_line = time.monotonic()

    def advance(self) -> None:
        """Counts a step."""
        self._step += 1
        self._bar.update()
        if time.monotonic() - self._last_line > LINE_SECONDS:
            self._print_line("")

    def record(self, step: int, row: dict[str, float], samples: np.ndarray | None) -> None:
        """Shows a checkpoint's metrics, and a picture as `[height, width, 1]` from 0 to 1."""
        for name, value in row.items():
            self._board.add_scalar(name, value, step)
        if samples is not None:
            self._board.add_image("validation/samples", samples, step, dataformats="HWC")
        losses = f"loss {row['train/loss']:.4g}, validation {row['validation/loss']:.4g}"
        self._bar.set_postfix_str(losses)
        self._print_line(f": {losses}")

    def close(self) -> None:
        self._bar.close()
        self._board.close()

    def _print_line(self, ending: str) -> None:
        self._last_line = time.monotonic()
        if self._prints:
            elapsed = tqdm.format_interval(self._last_line - self._began)
            print(f"step {self._step} of {self._total} after {elapsed}{ending}", file=sys.stderr)
