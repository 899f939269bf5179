"""Locks on the GPU. Checked runs can share one; a timed run has it to itself, also among several xlates."""

import contextlib
import os
import threading
from collections.abc import Iterator
from pathlib import Path

from xlate.base.locations import cache_dir, locked
from xlate.toolchains.model import Toolchain

_CHOOSERS = {
    "amd": ("ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"),
    "intel": ("ZE_AFFINITY_MASK",),
}


def _lock_of_gpu(toolchain: Toolchain) -> Path:
    """The lock's file. It names the node and the GPU, since the nodes of a cluster share the cache."""
    names = _CHOOSERS.get(toolchain.device.vendor if toolchain.device else "", ("CUDA_VISIBLE_DEVICES",))
    visible = (os.environ.get(name, "").partition(",")[0] for name in names)
    return cache_dir() / "gpus" / f"{os.uname().nodename}-{next(filter(None, visible), '0')}".replace("/", "_")


class DeviceAccess:
    """Limits how many programs run on a GPU at once."""

    def __init__(self, runs_per_gpu: int = 1) -> None:
        self._places = threading.Semaphore(runs_per_gpu)

    @contextlib.contextmanager
    def hold(self, toolchain: Toolchain, *, alone: bool) -> Iterator[None]:
        if toolchain.on_cpu:
            yield
            return
        with self._places, locked(_lock_of_gpu(toolchain), shared=not alone):
            yield
