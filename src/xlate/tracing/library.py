"""The libraries that traced programs load, compiled once per host compiler."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from xlate.base import cache_entries, process
from xlate.base.errors import BrokenEnvironmentError
from xlate.base.locations import PACKAGE, cache_dir
from xlate.toolchains import find

HEADERS = PACKAGE / "tracing" / "include"
CLOCKS = "XLATE_CLOCKS"
"""`fast` or `steady`: what the library `clocks` makes of a program's clocks."""
# Without -fno-builtin-malloc the compiler may turn the library's own malloc into a call of itself.
_FLAGS = "-std=c++17 -O2 -fno-builtin-malloc -ffp-contract=off -fvisibility=hidden -shared -fPIC -pthread".split()


def library(name: str = "hooks") -> Path:
    """The one that is made from include/runtime/NAME.cpp."""
    compiler = find.toolchain("cuda-emu").compiler
    identity = repr((compiler, Path(compiler[0]).stat().st_mtime_ns, _FLAGS)).encode()
    sources = [HEADERS / "interface.h", *sorted((HEADERS / "runtime").iterdir())]
    digest = hashlib.sha256(identity + b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
    source, product = HEADERS / "runtime" / f"{name}.cpp", f"libxlate_{name}.so"

    def make(directory: Path) -> None:
        made = process.run([*compiler, *_FLAGS, source, "-o", directory / product, "-ldl"], timeout=600)
        if not made.ok:
            detail = made.stderr.strip() or f"it ended with status {made.status}"
            raise BrokenEnvironmentError(f"{compiler[0]} cannot build the tracing library: {detail[:2000]}")

    return cache_entries.made_once(cache_dir() / "trace" / f"{name}-{digest}", make) / product


def trace_environment(directory: Path, requests: Mapping[str, int]) -> dict[str, str]:
    """The variables that set a program's probes to work. The trace goes into `directory`."""
    variables = {"LIBRARY": library(), "DIRECTORY": directory, **requests}
    return {f"XLATE_TRACE_{name}": str(value) for name, value in variables.items()}
