"""Deadlines, on a clock that stands still during one-time work such as compilation."""

import contextvars
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager

GRACE = 0.5  # seconds in which work that checks its deadline can hand in what it has
POLL = 0.05  # seconds; shorter than a person notices
_WORKER = "within a deadline"


class _Clock:
    """`time.monotonic`, less the time in which any thread had it paused."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._pauses = 0
        self._paused_at = self._skipped = 0.0

    def now(self) -> float:
        with self._lock:
            return (self._paused_at if self._pauses else time.monotonic()) - self._skipped

    def pause(self) -> None:
        with self._lock:
            if not self._pauses:
                self._paused_at = time.monotonic()
            self._pauses += 1

    def resume(self) -> None:
        with self._lock:
            if self._pauses == 1:
                self._skipped += time.monotonic() - self._paused_at
            self._pauses = max(self._pauses - 1, 0)


_clock = _Clock()
now, pause, resume = _clock.now, _clock.pause, _clock.resume


@contextmanager
def paused() -> Iterator[None]:
    """Keeps one-time work, such as loading a network, from counting against any deadline."""
    pause()
    try:
        yield
    finally:
        resume()


class Deadline:
    """The moment, `seconds` from now, at which work on an input ends. By default, never."""

    def __init__(self, seconds: float = math.inf) -> None:
        self._end = now() + seconds
        self._interrupted = threading.Event()

    @classmethod
    def of(cls, timeout: "float | Deadline") -> "Deadline":
        return timeout if isinstance(timeout, Deadline) else cls(timeout)

    @property
    def remaining(self) -> float:
        """Seconds; never negative."""
        return 0.0 if self.interrupted else max(self._end - now(), 0.0)

    @property
    def passed(self) -> bool:
        return self.remaining == 0

    @property
    def interrupted(self) -> bool:
        return self._interrupted.is_set()

    def interrupt(self) -> None:
        """Makes the deadline pass now. Any thread may call this."""
        self._interrupted.set()

    def share(self, fraction: float) -> "Deadline":
        """A deadline after this fraction of the remaining time, interrupted along with this one."""
        earlier = Deadline(fraction * self.remaining)
        earlier._interrupted = self._interrupted
        return earlier

    def check(self) -> None:
        """Raises `TimeoutError` once the deadline has passed."""
        if self.passed:
            raise TimeoutError("interrupted" if self.interrupted else "time ran out")

    def run[Result](self, work: Callable[[], Result]) -> Result:
        """The result of `work`, or `TimeoutError` soon after the deadline, even inside a library.

        Work that is late is left behind in its thread, until its own next `check`.
        """
        if self is NEVER:
            return work()
        outcome: Future[Result] = Future()

        def attempt() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        run_in_context = contextvars.copy_context().run
        threading.Thread(target=run_in_context, args=[attempt], name=_WORKER, daemon=True).start()
        try:
            while not wait([outcome], POLL).done:
                if self.interrupted or now() > self._end + GRACE:
                    self.check()
        except KeyboardInterrupt:
            self.interrupt()
            raise
        return outcome.result()


def is_work_left_behind() -> bool:
    """Whether something that `Deadline.run` gave up on is still running."""
    return any(thread.name == _WORKER for thread in threading.enumerate())


NEVER = Deadline()  # a default for arguments
