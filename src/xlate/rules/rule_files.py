"""Read and validate rule files."""

import re
import typing
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from xlate.base import settings_files
from xlate.base.errors import InputError
from xlate.base.locations import SUPPORT
from xlate.base.tables import versioned_lines
from xlate.rules.rules import PLACEHOLDER, Example, Rule, row_rule

VERSION = 1


def _check(rule: Any) -> None:
    if not rule.names or not all(rule.names):
        raise ValueError("`names` is empty, or has an empty name")
    if rule.status != "ported" and not rule.note:
        raise ValueError(f"a rule with status `{rule.status}` needs a `note` that gives the reason")
    takes_arguments = rule.match in ("call", "template")
    if not takes_arguments and (rule.wrap or rule.append or rule.template or rule.arguments is not None):
        raise ValueError("`arguments`, `wrap`, `append` and `template` need match = 'call' or 'template'")
    used = [int(number) for number in re.findall(PLACEHOLDER, rule.template or "") if number != "*"]
    if any(number > (rule.arguments or 0) for number in used):
        raise ValueError("each `$N` in `template` must be between 1 and `arguments`, or 0 for the name")
    if any(number < 1 or text.count("$") != 1 for number, text in rule.wrap.items()):
        raise ValueError("`wrap` maps an argument's number, from 1, to a text with one `$`")
    if rule.header and (".." in rule.header or rule.header[0] == "/" or not (SUPPORT / rule.header).is_file()):
        raise ValueError(f"in rule `{rule.id}`: there is no support header `{rule.header}`")


def _schema(kind: Any, checks: dict[str, Any], **types: Any) -> Any:
    """A named tuple's fields as a struct, which msgspec can validate."""
    hints, defaults = typing.get_type_hints(kind) | types, kind._field_defaults
    fields: Any = [(name, hints[name], *([defaults[name]] if name in defaults else [])) for name in kind._fields]
    return msgspec.defstruct(kind.__name__, fields, namespace=checks, forbid_unknown_fields=True)


_RULE = _schema(Rule, {"__post_init__": _check}, example=_schema(Example, {}) | None, wrap=dict[int, str])
_FILE = msgspec.defstruct("RuleFile", [("rule", list[_RULE], [])], forbid_unknown_fields=True)  # type: ignore[valid-type]


def _table(path: Path) -> Iterator[Rule]:
    for number, line in enumerate(versioned_lines(path), 1):
        row = [cell.strip() for cell in line.rstrip().split("\t")]
        if line.strip() and line[0] != "#":
            if not re.fullmatch(r"[\w:$]+", row[0]) or len(row) > 3:
                raise InputError(f"{path}:{number}: `{line}` is not a name, a new name and a note separated by tabs")
            yield row_rule(path.stem, *row)


def _toml(path: Path) -> Iterator[Rule]:
    table = settings_files.read(path, VERSION)
    settings_files.convert(table, _FILE, path)
    return map(Rule.of, table.get("rule", ()))


def load(path: Path) -> list[list[Rule]]:
    """The rules of a file, or of each in a directory."""
    files = sorted(f for f in path.iterdir() if f.suffix.lower() in (".toml", ".tsv")) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} has no .toml or .tsv file")
    return [list(_table(file) if file.suffix.lower() == ".tsv" else _toml(file)) for file in files]
