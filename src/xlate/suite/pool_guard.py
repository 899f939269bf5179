"""Run Parsl's pool of workers on a node, and leave a note if it is killed.

A pool keeps its list of tasks in a helper process. Without that it still looks alive, but never returns a result.
A scheduler that ends a job ends this process too. Then there is no note, and Parsl asks for another node.
"""

import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from xlate.base import atomic, lazy

NOTE = "killed.txt"
"""In the directory of Parsl's logs."""
_POOL = "parsl.executors.high_throughput.process_worker_pool"
_POLL_SECONDS = 1
_GRACE_SECONDS = 3
"""In an orderly end, the processes of a job do not all go at the same moment."""


def _has_ended(process: Any) -> bool:
    psutil = lazy.load("psutil")
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def _children(pool: int) -> list[Any]:
    """The helper and the workers, oldest first. Empty if they cannot be listed just now."""
    psutil = lazy.load("psutil")
    try:
        alive = (each for each in psutil.Process(pool).children() if not _has_ended(each))
        started = [each for each in alive if "--multiprocessing-fork" in each.cmdline()]
        return sorted(started, key=lambda each: (each.create_time(), each.pid))
    except psutil.Error:
        return []


def _watch(pool: "subprocess.Popen[bytes]") -> tuple[bool, list[Any]]:
    """Wait until the pool or its helper ends. Returns whether the helper did, and the pool's processes."""
    helper, children = None, list[Any]()
    while pool.poll() is None:
        children = _children(pool.pid) or children
        helper = helper or next(iter(children), None)  # the pool starts it before any worker
        if helper and _has_ended(helper):
            return True, children
        time.sleep(_POLL_SECONDS)
    return False, children


def main() -> int:
    directory, *arguments = sys.argv[1:]
    pool = subprocess.Popen([sys.executable, "-m", _POOL, *arguments])
    helper_ended, children = _watch(pool)
    time.sleep(_GRACE_SECONDS)
    status = pool.poll()
    if status is not None and status >= 0:
        return status
    pool.kill()
    for child in children:
        with contextlib.suppress(lazy.load("psutil").Error):
            child.kill()
    part = "the helper process of Parsl's pool" if helper_ended else "Parsl's pool of workers"
    atomic.write_text(Path(directory, NOTE), f"{part} on {os.uname().nodename}")
    return 1


if __name__ == "__main__":
    sys.exit(main())
