"""Paths as sources and build files spell them, above all the `../` paths that lead out of a project."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from xlate.project import projects

HERE = (
    r"(?:\./|\$[({](?:CURDIR|PWD|shell pwd|CMAKE_CURRENT_(?:SOURCE|LIST)_DIR|CMAKE_SOURCE_DIR|PROJECT_SOURCE_DIR)[)}]/)"
)
_UPWARD_PATH = rf"(?:(?<=-[IL])|(?<![\w./)}}-])){HERE}?(\.\.(?![\w.])(?:/(?:[\w.+@~\x80-\xff-]|\\ )*)*)"
_UP_TO_QUOTE = re.compile(r"""(?: [\w.+@~/\x80-\xff][\w.+@~/\x80-\xff-]*)+(?=["'])""")


class Reference(Struct, frozen=True):
    """`text`, at the offset `start` of a file, names `target` relative to the directory `base`."""

    start: int
    text: str
    target: Path
    base: Path
    in_string: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def joined(base: Path, text: str) -> str:
    """The normalised path that `text`, a piece of a source file, names from the directory `base`."""
    return projects.reached(os.path.join(base, os.fsdecode(text.encode("latin-1", "replace"))))


def spelled_path(base: Path, text: str) -> Path:
    """As `joined`, but a Path."""
    return Path(joined(base, text))


def upward_paths(text: str, base: Path, offset: int = 0) -> Iterator[Reference]:
    """The `../` paths in a Makefile's word, each up to its last literal component."""
    for found in re.finditer(_UPWARD_PATH, text):
        literal, before = found[1], text[: found.start()]
        # In quotes a blank may be part of the path, or may part it from the next word.
        rest = _UP_TO_QUOTE.match(text, found.end()) if before.endswith(('"', "'", '"-I', '"-L')) else None
        if rest and os.path.exists(joined(base, literal + rest[0])):
            literal += rest[0]
        if text[found.end() : found.end() + 1] in ("$", "%", "*"):
            literal = literal.rpartition("/")[0] or literal
        yield Reference(
            offset + found.start(1), literal.rstrip("/"), spelled_path(base, literal.replace("\\ ", " ")), base
        )


def named_by(argument: str, base: Path) -> list[Path]:
    """The `../` paths in one of a program's arguments."""
    if argument.startswith("../") and os.path.exists(base / argument):
        return [Path(projects.reached(str(base / argument)))]
    return [found.target for found in upward_paths(os.fsencode(argument).decode("latin-1"), base)]
