"""Python's packages, for the headers and libraries in them."""

import sys
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

from xlate.base import lazy
from xlate.toolchains.packages.steps import checked


def unpack_wheels(specs: Sequence[str], prefix: Path) -> None:
    """Unpack the headers and libraries of wheels into `prefix`, and add the links that a linker needs."""
    lazy.require("pip", f"this needs pip. Run `{sys.executable} -m ensurepip`.")
    with tempfile.TemporaryDirectory() as name:
        checked(sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--dest", name, *specs)
        for wheel in Path(name).glob("*.whl"):
            with zipfile.ZipFile(wheel) as archive:
                for member in archive.infolist():
                    if path := member.filename.partition(".data/data/")[2]:
                        member.filename = path
                        archive.extract(member, prefix)
    for library in prefix.glob("lib/*.so.*"):
        library.with_suffix("").symlink_to(library.name)
