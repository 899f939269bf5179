"""Text files that users write, and the tab-separated ones under `rules/`."""

import codecs
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from xlate.base.errors import InputError

VERSION = 1
LFS_POINTER = "version https://git-lfs.github.com/spec/"


def read_text(path: Path) -> str:
    """Read a file in UTF-8, or in UTF-16 with its mark, with any line ends. Raises InputError."""
    try:
        content = path.read_bytes()
        text = content.decode("utf-16" if content[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: this is not {error.encoding.upper()}. Save the file as UTF-8.") from error
    if "\0" in text:
        raise InputError(f"{path} holds NUL bytes, so it is binary or UTF-16. Save it as UTF-8.")
    if text.startswith(LFS_POINTER):
        raise InputError(f"{path} is a Git LFS pointer. Run `git lfs pull`.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def versioned_lines(path: Path) -> list[str]:
    """The lines of a file, whose first may state the format as `# version 1`."""
    lines = read_text(path).split("\n")
    stated = re.fullmatch(r"#\s*version\s+(\d{1,9})", lines[0].strip())
    if stated and int(stated[1]) > VERSION:
        raise InputError(f"{path}: format version {stated[1]} is not known; this xlate reads up to version {VERSION}")
    return lines


def table_rows(path: Path) -> Iterator[list[str]]:
    """The rows of a tab-separated file, without blank lines and comments."""
    return (line.split("\t") for line in versioned_lines(path) if line.strip() and line[0] != "#")


def read_json(path: Path, newest: int) -> dict[str, Any]:
    """One of xlate's own reports, whose `schema` may not exceed `newest`."""
    try:
        report = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from error
    if not isinstance(report, dict) or not isinstance(report.get("schema"), int):
        raise InputError(f"{path} has no `schema`, so xlate did not write it")
    if report["schema"] > newest:
        raise InputError(f"{path}: schema {report['schema']} is not known; this xlate reads up to schema {newest}")
    return report
