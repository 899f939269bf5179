"""The library that notes what a process reads, compiled once per host compiler."""

import hashlib
from pathlib import Path

from xlate.base import cache_entries, process
from xlate.base.errors import BrokenEnvironmentError
from xlate.base.locations import PACKAGE, cache_dir
from xlate.toolchains import find

SOURCE = PACKAGE / "building" / "reads" / "recorder.cpp"
_NAME = "libxlate_reads.so"
_FLAGS = "-std=c++17 -O1 -fno-exceptions -fvisibility=hidden -shared -fPIC -Wl,--as-needed".split()


def library() -> Path | None:
    """None on a machine that cannot build it, such as one without a host compiler."""
    try:
        compiler = find.toolchain("cuda-emu").compiler

        def make(directory: Path) -> None:
            if not process.run([*compiler, *_FLAGS, SOURCE, "-o", directory / _NAME, "-ldl"], timeout=600).ok:
                raise BrokenEnvironmentError(f"{compiler[0]} cannot build {_NAME}")

        identity = ascii((compiler, Path(compiler[0]).stat().st_mtime_ns, _FLAGS)).encode() + SOURCE.read_bytes()
        return cache_entries.made_once(cache_dir() / "reads" / hashlib.sha256(identity).hexdigest()[:12], make) / _NAME
    except BrokenEnvironmentError:
        return None
