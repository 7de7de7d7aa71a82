"""Signals from the user, and messages to a terminal that may have hung up."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

INTERRUPTED = 130
# GNU timeout signals the process and then its group, and a hang-up comes from kernel and shell.
ECHO_SECONDS = 1.0

interrupted_at: float | None = None
is_shielded = False


def handle_signals() -> None:
    """The first signal winds the run down, and a later one ends it at once."""
    for number in [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]:
        # A handler would undo nohup, for the children too.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, interrupt)


def interrupt(_number: int, _frame: FrameType | None) -> None:
    global interrupted_at
    if interrupted_at is None:
        interrupted_at = time.monotonic()
        if not is_shielded:
            raise KeyboardInterrupt
    elif time.monotonic() - interrupted_at > ECHO_SECONDS:
        os._exit(INTERRUPTED)


def stop_if_interrupted() -> None:
    """Python drops the handler's exception if it strikes in a destructor."""
    if interrupted_at is not None:
        raise KeyboardInterrupt


@contextmanager
def shielded() -> Iterator[None]:
    """Puts off a wind-down. What is started here never gets the terminal's signals."""
    global is_shielded
    is_shielded = True
    # SIGTERM stays, as the way to end those processes.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
        is_shielded = False
        stop_if_interrupted()


def tell(text: str, end: str = "\n") -> None:
    try:
        print(text, end=end, file=sys.stderr, flush=True)
    except OSError:
        # Otherwise Python's last flush fails too, and changes the exit status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


class Progress:
    """One line that is rewritten on a terminal, and elsewhere a line now and then."""

    def __init__(self) -> None:
        self.shown = 0.0

    def show(self, text: str, is_last: bool = False) -> None:
        is_terminal = sys.stderr.isatty()
        if is_last or time.monotonic() - self.shown > (0.1 if is_terminal else 10):
            self.shown = time.monotonic()
            end = "" if is_terminal and not is_last else "\n"
            tell(f"\r\x1b[K{text}" if is_terminal else text, end)
