"""A progress bar on standard error, where that is a terminal."""

import contextlib
import sys
from collections.abc import Callable, Iterator

from xlate.base import lazy


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function that takes the steps done and the steps in all."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    console = lazy.load("rich.console").Console(stderr=True)
    # No refresh thread, so that worker processes can be forked.
    bar = lazy.load("rich.progress").Progress(
        console=console, transient=True, auto_refresh=False, redirect_stdout=False
    )
    with bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=done % (total // 200 + 1) == 0)
