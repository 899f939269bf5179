"""The tab-separated files under `rules/`, and users' own."""

import re
from collections.abc import Iterator
from pathlib import Path

from xlate.errors import InputError

VERSION = 1


def table_rows(path: Path) -> Iterator[list[str]]:
    """The rows of a tab-separated file, without blank lines and comments."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}") from error
    stated = re.fullmatch(r"#\s*version\s+(\d+)", lines[0]) if lines else None
    if stated and int(stated[1]) > VERSION:
        raise InputError(f"{path}: format version {stated[1]} is not known; this xlate reads up to version {VERSION}")
    return (line.split("\t") for line in lines if line.strip() and line[0] != "#")
