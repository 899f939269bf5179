"""How xlate's programs end: with an exit status and perhaps a message, but never a traceback."""

import os
import signal
import sys
from collections.abc import Callable
from types import FrameType

from xlate.base import process
from xlate.base.errors import EXIT_ENVIRONMENT, EXIT_USAGE, XlateError

_BAD_PATH = (PermissionError, FileNotFoundError, NotADirectoryError, IsADirectoryError, FileExistsError)


def _stop(number: int, frame: FrameType | None) -> None:
    process.interrupt_all()
    raise KeyboardInterrupt


def _explain(error: Exception) -> tuple[str, int]:
    """The message and the exit status for an exception."""
    if isinstance(error, XlateError):
        return str(error), error.exit_status
    if isinstance(error, OSError):
        place = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes | os.PathLike) else ""
        return f"{place}{error.strerror or error}", EXIT_USAGE if isinstance(error, _BAD_PATH) else EXIT_ENVIRONMENT
    if os.environ.get("XLATE_TRACEBACK"):
        raise error
    cause = "it ran out of memory" if isinstance(error, MemoryError) else repr(error)
    return f"xlate itself failed: {cause}. XLATE_TRACEBACK=1 shows where.", EXIT_ENVIRONMENT


def guarded(program: str, run: Callable[[], int]) -> int:
    """Call `run`, and turn signals and exceptions into an exit status. Messages start with `program`."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        status = run()
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except Exception as error:
        if isinstance(error, OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the last flush would fail again
        if isinstance(error, BrokenPipeError):
            return 128 + signal.SIGPIPE
        message, status = _explain(error)
        print(f"{program}: error: {message}", file=sys.stderr)
    return status
