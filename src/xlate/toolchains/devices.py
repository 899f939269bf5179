"""The GPUs of this machine."""

import functools
import re
from pathlib import Path

from xlate import process
from xlate.toolchains.model import Runner

_AMD_NODES = Path("/sys/class/kfd/kfd/topology/nodes")


@functools.cache
def gpu_arch(vendor: Runner) -> str | None:
    """The architecture of the first GPU of `vendor` (`sm_90`, `gfx90a`), or None if there is none."""
    if vendor == "nvidia":
        answer = process.run(["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"], timeout=60)
        found = re.match(r"(\d+)\.(\d)", answer.stdout)
        return f"sm_{found[1]}{found[2]}" if answer.ok and found else None
    for properties in sorted(_AMD_NODES.glob("*/properties")) if vendor == "amd" else ():
        try:
            found = re.search(r"gfx_target_version ([1-9]\d*)", properties.read_text())
        except OSError:
            continue  # a GPU that this job may not use
        if found:
            version = int(found[1])
            return f"gfx{version // 10000}{version // 100 % 100}{version % 100:x}"
    return None


def can_run(runs_on: Runner) -> bool:
    return runs_on == "emulator" or gpu_arch(runs_on) is not None
