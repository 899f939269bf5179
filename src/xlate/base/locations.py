"""Where xlate's own data and its cache are."""

import contextlib
import fcntl
import functools
import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

PACKAGE = Path(os.path.realpath(__file__)).parents[1]
SUPPORT = PACKAGE / "support"
"""The C++ and CMake files that ports receive."""
# A wheel carries the rules inside the package; a checkout keeps them at its top.
_PACKAGED_RULES = PACKAGE / "rules" / "data"
RULES = _PACKAGED_RULES if _PACKAGED_RULES.is_dir() else PACKAGE.parents[1] / "rules"


def cache_dir() -> Path:
    """The directory for scratch builds and the compiled emulator."""
    chosen = os.environ.get("XLATE_CACHE")
    return Path(chosen).absolute() if chosen else _user_cache()


def toolchains_dir() -> Path:
    """The directory that `xlate toolchain install` fills. It does not follow XLATE_CACHE, which is disposable."""
    chosen = os.environ.get("XLATE_TOOLCHAINS")
    return Path(chosen).absolute() if chosen else _user_cache() / "toolchains"


def _user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "xlate"


@contextlib.contextmanager
def locked(path: Path, *, shared: bool = False) -> Iterator[None]:
    """Keep other threads and processes away from `path`, by way of a lock file beside it. Sharers admit each other."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(path.name + ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        yield


def fingerprint(places: Iterable[Path]) -> str:
    """A hash of the names and contents of files, and of those under directories."""
    digest = hashlib.sha256()
    for place in places:
        for file in sorted(place.rglob("*")) if place.is_dir() else [place]:
            if file.is_file() and file.parent.name != "__pycache__":
                digest.update(os.fsencode(file.name) + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


@functools.cache
def product_fingerprint() -> str:
    """Changes whenever the code or headers with which xlate builds a project change."""
    # A port carries its own copy of the headers in hip/ and sycl/.
    headers = (SUPPORT / part for part in ("cmake", "common"))
    code = (PACKAGE / part for part in ("building", "emulator", "tracing", "cpp", "toolchains", "rules", "project"))
    return fingerprint([*headers, *sorted(RULES.glob("*.tsv")), *code])


def cpu_count() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
