"""The devices of this machine, and the choice among them."""

import functools
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from xlate.base import process
from xlate.base.errors import BrokenEnvironmentError, InputError
from xlate.toolchains.model import Device, Runner

VARIABLE = "XLATE_DEVICE"
"""Holds the choice for xlate's commands, and for a SYCL port that runs by itself."""
_AMD_NODES = Path("/sys/class/kfd/kfd/topology/nodes")
_TYPES = ("cpu", "gpu", "accelerator", "*")


@dataclass(frozen=True)
class DeviceChoice:
    """The value of `--device`: a vendor and a type, either of which may be `*`."""

    vendor: str = "*"
    type: str = "*"

    @classmethod
    def parse(cls, text: str) -> "DeviceChoice":
        vendor, _, type_ = text.lower().partition(":")
        if type_ not in _TYPES or not re.fullmatch(r"\w+|\*", vendor):
            raise InputError(f"`{text}` is not VENDOR:TYPE, such as intel:cpu, amd:gpu or *:gpu")
        return cls(vendor, type_)

    def __str__(self) -> str:
        return f"{self.vendor}:{self.type}"

    def allows(self, device: Device) -> bool:
        return (self.vendor in ("*", device.vendor) or device.vendor == "*") and self.type in ("*", device.type)

    def among(self, devices: Sequence[Device], toolchain: str) -> list[Device]:
        """The devices that match. Raises BrokenEnvironmentError, listing all, if none does."""
        if matching := list(filter(self.allows, devices)):
            return matching
        present = "; ".join(map(str, devices)) or "none"
        raise BrokenEnvironmentError(f"no device matches {self}. Devices present for {toolchain}: {present}")


def vendor_name(text: str) -> str:
    """A vendor's short name, such as `intel` for `Intel(R) Corporation`. support/sycl/selection.h does the same."""
    text = text.lower()
    return "amd" if text.startswith("advanced micro") else re.split(r"[ (,]", text)[0]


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


def nvidia_count() -> int:
    listed = process.run(["nvidia-smi", "-L"], timeout=60).stdout
    return len(re.findall(r"^GPU \d+:", listed, re.MULTILINE))


@functools.cache
def identity(device: Device | None) -> str:
    """What tells `device` from another of the same architecture, as far as that is known without running on it."""
    if device and device.vendor == "nvidia":
        answer = process.run(["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"], timeout=60)
        return "; ".join(sorted(set(answer.stdout.splitlines())))
    names = _AMD_NODES.glob("*/name") if device and device.vendor == "amd" else ()
    return "; ".join(sorted({path.read_text() for path in names if os.access(path, os.R_OK)}))


def devices_for(runs_on: Runner) -> list[Device]:
    """What a toolchain with one kind of device can run on here."""
    if runs_on == "emulator":
        return [Device("*", "cpu", "the emulator")]
    arch = gpu_arch(runs_on)
    return [Device(runs_on, "gpu", arch)] if arch else []
