"""Modules for the driver API. include/runtime/modules.h says what they are on the emulator."""

from collections.abc import Sequence
from pathlib import Path

FLAG = "--genco"
LINK_FLAGS = ("-shared", "-Wl,-Bsymbolic", "-Wl,-u,xlate_emu_module_entries")
_MARK = "// A module for xlate's emulator\n"


def default_name(words: Sequence[str], source: str) -> str:
    """The file that nvcc writes if it is not given one."""
    kind = next((word.lstrip("-") for word in words if word.lstrip("-") in ("ptx", "cubin", "fatbin")), "out")
    return f"{Path(source).stem}.{kind}"


def write(shared_object: Path, module: Path) -> None:
    module.write_text(f"{_MARK}{shared_object.read_bytes().hex()}\n")
