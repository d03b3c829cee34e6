"""Ctrl-C for a command.

Python acts on a signal only between the main thread's bytecodes, and drops a `KeyboardInterrupt`
that is raised in a library's callback. So a thread of its own listens for the signal instead.
"""

import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

INTERRUPTED = 130  # the exit status
LONGEST_WRITE = 1.0  # seconds to wait for a result that is half written

writing = threading.RLock()  # held while a result is written
_actions: list[Callable[[], None]] = []


def _listen(receiver: socket.socket, _sender: socket.socket) -> None:
    while True:
        if receiver.recv(1)[0] != signal.SIGINT:
            continue
        try:
            action = _actions.pop()
        except IndexError:
            writing.acquire(timeout=LONGEST_WRITE)
            os._exit(INTERRUPTED)
        action()


def exit_on_ctrl_c() -> None:
    """From now on, Ctrl-C ends the process at once and quietly."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        receiver, sender = socket.socketpair()
        sender.setblocking(False)
        threading.Thread(target=_listen, args=[receiver, sender], daemon=True).start()
        signal.set_wakeup_fd(sender.fileno())
        signal.signal(signal.SIGINT, lambda *_: None)


@contextmanager
def on_ctrl_c(action: Callable[[], None]) -> Iterator[None]:
    """Inside, the first Ctrl-C calls `action` from another thread; only a second one exits."""
    _actions.append(action)
    try:
        yield
    finally:
        _actions.clear()
