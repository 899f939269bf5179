"""Who may use a GPU when. Checked runs can share one; a timed run has it to itself, also among several xlates."""

import contextlib
import threading
from collections.abc import Iterator

from xlate.locations import cache_dir, locked
from xlate.toolchains.model import Toolchain


class DeviceAccess:
    def __init__(self, runs_per_gpu: int = 1) -> None:
        self._places = threading.Semaphore(runs_per_gpu)

    @contextlib.contextmanager
    def hold(self, toolchain: Toolchain, *, alone: bool) -> Iterator[None]:
        if toolchain.on_cpu:
            yield
            return
        with self._places, locked(cache_dir() / "gpu", shared=not alone):
            yield
