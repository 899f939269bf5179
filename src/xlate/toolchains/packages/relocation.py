"""Make programs for a newer Linux run from a private prefix, on the C library that is unpacked there."""

from collections.abc import Sequence
from pathlib import Path

from xlate.toolchains.packages.steps import checked

LIBRARIES = "usr/lib/x86_64-linux-gnu"
LOADER = f"{LIBRARIES}/ld-linux-x86-64.so.2"
PATCHER = "patchelf"
"""The package that a prefix must have."""


def use_own_libraries(prefix: Path, folders: Sequence[Path]) -> None:
    """Give the programs in some folders the prefix's loader, and a search path that holds for their libraries too."""
    patch: list[str | Path] = [prefix / LOADER, "--library-path", prefix / LIBRARIES, prefix / "usr/bin" / PATCHER]
    search = ":".join(map(str, [prefix / LIBRARIES, *prefix.glob("usr/lib/llvm-*/lib")]))
    for path in (path for folder in folders for path in sorted(folder.iterdir())):
        if path.name != PATCHER and _is_program(path):
            checked(*patch, "--set-interpreter", prefix / LOADER, path)
            checked(*patch, "--force-rpath", "--set-rpath", search, path)
    # A library with a search path of its own ignores that of the program.
    for path in (prefix / LIBRARIES).glob("lib*.so*"):
        if _is_elf(path) and checked(*patch, "--print-rpath", path).strip():
            checked(*patch, "--remove-rpath", path)


def _is_elf(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def _is_program(path: Path) -> bool:
    return _is_elf(path) and b"/ld-linux-x86-64.so.2" in path.read_bytes()
