"""The TOML files that users write: their version, and errors that give the place and a suggestion."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import tomli
from msgspec import inspect

from xlate.base.errors import InputError
from xlate.base.tables import read_text
from xlate.base.words import suggestion

_Struct = TypeVar("_Struct")
_UNKNOWN = re.compile(r"unknown field `(.*?)`")
_INVALID_CHOICE = re.compile(r"Invalid enum value '(.*?)'")
_WHERE = re.compile(r" - at `(?:key` in `)?\$(.*)`")


def read(path: Path, newest: int) -> dict[str, Any]:
    """A file's contents without its `version` key, which is 1 when absent and may not exceed `newest`."""
    try:
        table = tomli.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from error
    version = table.pop("version", 1)
    if type(version) is not int:
        raise InputError(f"{path}{_line(path, '', 0, 'version')}: `version` is a whole number, without quotes")
    if not 1 <= version <= newest:
        raise InputError(f"{path}: format version {version!r} is not known; this xlate reads up to version {newest}")
    return table


def convert(
    table: Mapping[str, Any], kind: type[_Struct], path: Path, section: str = "", also: tuple[str, ...] = ()
) -> _Struct:
    """Validate `table` as a `kind`.

    `section` is the header above `table`. `also` are keys that the caller has taken out of it.
    """
    try:
        return msgspec.convert(table, kind, str_keys=True)
    except msgspec.ValidationError as error:
        message = str(error)
    where = _WHERE.search(message)
    steps = re.findall(r"\w+|\.\.\.", where[1]) if where else []
    message, expected = _WHERE.sub("", message), _type_at(kind, steps)
    key = next((step for step in reversed(steps) if step.isidentifier()), "")
    if unknown := _UNKNOWN.search(message):
        key, known = unknown[1], [field.name for field in getattr(expected, "fields", ())]
        hint = suggestion(key, [*known, *(() if steps else ("version", *also))])
        message = f"unknown key `{key}`.{hint or ' The keys are ' + ', '.join(known) + '.'}"
    elif choice := _INVALID_CHOICE.search(message):
        known = list(getattr(expected, "values", ()))
        message = f"`{key}` is one of {', '.join(known)}, not `{choice[1]}`.{suggestion(choice[1], known)}"
    elif key:
        message = f"`{key}`: {message}"
    in_array = not section and len(steps) > 1 and steps[1].isdigit()
    line = _line(path, steps[0], int(steps[1]), key) if in_array else _line(path, section, 0, key)
    if section:
        message = f"[{section}]: {message}"
    raise InputError(f"{path}{line}: {message}")


def _type_at(kind: type, steps: list[str]) -> Any:
    found: Any = inspect.type_info(kind)
    for step in steps:
        fields = {field.name: field.type for field in getattr(found, "fields", ())}
        found = fields.get(step) or getattr(found, "item_type", None) or getattr(found, "value_type", None)
        options = getattr(found, "types", [found])
        found = next((each for each in options if isinstance(each, inspect.StructType)), found)
    return found


def _line(path: Path, section: str, skipped: int, key: str) -> str:
    """`:N` for the first `key` below the header `section`, after `skipped` others of that name."""
    text = read_text(path)
    header = r"\.".join(f"[\"']?{re.escape(part)}[\"']?" for part in section.split("."))
    headers = list(re.finditer(rf"^[ \t]*\[+\s*{header}\s*[\].]", text, re.MULTILINE)) if section else []
    start = headers[skipped].start() if skipped < len(headers) else 0
    pattern = re.compile(rf"""^[^#\n]*?(?<![\w-]){re.escape(key)}["']?\s*[=.\]]""", re.MULTILINE)
    found = pattern.search(text, start) if key else None
    offset = found.start() if found else start if headers else None
    return "" if offset is None else f":{text.count(chr(10), 0, offset) + 1}"
