"""The emulator's side of a build: its headers, and its run-time library, compiled once per compiler."""

import hashlib
from pathlib import Path

from xlate.base import process
from xlate.base.errors import BrokenEnvironmentError
from xlate.base.locations import PACKAGE, cache_dir, locked
from xlate.toolchains.model import Toolchain

EMULATOR = PACKAGE / "emulator" / "include"
FAMILIES = frozenset({"runtime", "driver", "device", "groups", "fp16", "bf16", "complex", "constants", "texture"})
"""The API families that the emulator has."""
SKIP_KERNELS = "XLATE_EMU_SKIP_KERNELS"
"""With this variable set to a file's name, launches do nothing but create that file."""
SEED = "XLATE_EMU_SEED"
ROUND_UPWARD = "XLATE_EMU_ROUND_UPWARD"
_RUNTIMES = ("cudart", "cudart_static", "cuda", "amdhip64")
# A Makefile may name these without using them; a program that does use one fails earlier, for want of its header.
_ABSENT = "cudadevrt culibos cublas curand cufft cusparse cusolver hipblas hiprand hipfft hipsparse hipsolver".split()


def headers(toolchain: Toolchain) -> Path:
    return EMULATOR / toolchain.kind.language


def library(toolchain: Toolchain) -> Path:
    """A directory in which the vendors' run-time libraries, by name, are the emulator."""
    sources = sorted((EMULATOR / "runtime").iterdir())
    identity = repr((toolchain.compiler, Path(toolchain.compiler[0]).stat().st_mtime_ns)).encode()
    digest = hashlib.sha256(identity + b"".join(path.read_bytes() for path in sources))
    directory = cache_dir() / "emulator" / digest.hexdigest()[:12]
    archive = directory / "libxlate_emu.a"
    with locked(directory):
        if archive.is_file():
            return directory
        directory.mkdir(exist_ok=True)
        units = [path for path in sources if path.suffix == ".cpp"]
        objects = [path.with_suffix(".o").name for path in units]
        for command in (
            [*toolchain.compiler, "-std=c++17", "-O2", "-fPIC", "-c", *units],
            ["ar", "rcs", "new.a", *objects],
        ):
            outcome = process.run([str(word) for word in command], cwd=directory, timeout=600)
            if not outcome.ok:
                detail = outcome.stderr.strip() or f"it ended with status {outcome.status}"
                raise BrokenEnvironmentError(f"{command[0]} cannot build the emulator: {detail[:2000]}")
        for name in _RUNTIMES:
            (directory / f"lib{name}.a").write_text("INPUT(-lxlate_emu -lstdc++ -lpthread -lm)\n")
        for name in _ABSENT:
            (directory / f"lib{name}.a").write_bytes(b"!<arch>\n")
        (directory / "new.a").rename(archive)
    return directory
