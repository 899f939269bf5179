"""The rule schema, and the loading of rule files. docs/rules.md describes the formats."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec

from xlate import settings_files
from xlate.errors import InputError
from xlate.locations import INCLUDE, RULES
from xlate.tables import table_rows

VERSION = 1
TARGETS = ("hip", "sycl")
Match = Literal["name", "call", "template", "member", "namespace", "include", "declaration", "defined"]
Status = Literal["ported", "caveat", "unsupported"]
PLACEHOLDER = re.compile(r"\$(\d+|\*)")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z]|\dD)|(?<=[0-9D])(?=[A-Z][a-z])")


class Example(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    before: str
    after: str


class Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    names: tuple[str, ...]
    match: Match = "name"
    to: str | None = None
    snake_case: bool = False
    strip: str = ""
    arguments: int | None = None
    wrap: dict[int, str] = {}
    append: str = ""
    template: str | None = None
    members: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    header: str = ""
    family: str = "runtime"
    status: Status = "ported"
    note: str = ""
    advice: str = ""
    when_project_uses: tuple[str, ...] = ()
    only_on_host: bool = False
    only_on_device: bool = False
    stand_in: str = ""
    incidental: bool = False
    example: Example | None = None

    def __post_init__(self) -> None:
        if not self.names:
            raise ValueError("`names` is empty")
        if self.status != "ported" and not self.note:
            raise ValueError(f"a rule with status `{self.status}` needs a `note` that gives the reason")
        takes_arguments = self.match in ("call", "template")
        if not takes_arguments and (self.wrap or self.append or self.template or self.arguments is not None):
            raise ValueError("`arguments`, `wrap`, `append` and `template` need match = 'call' or 'template'")
        used = [int(number) for number in PLACEHOLDER.findall(self.template or "") if number != "*"]
        if any(number > (self.arguments or 0) for number in used):
            raise ValueError("each `$N` in `template` must be between 1 and `arguments`, or 0 for the name")
        if any(number < 1 or text.count("$") != 1 for number, text in self.wrap.items()):
            raise ValueError("`wrap` maps an argument's number, from 1, to a text with one `$`")

    def replacement(self, name: str) -> str | None:
        """What `name` becomes. A `*` in `to` stands for the name without `strip`, or a leading `__` or `cuda`."""
        stem = name.removeprefix(self.strip) if self.strip else name.lstrip("_").removeprefix("cuda")
        if self.snake_case:
            stem = _WORD_BREAK.sub("_", re.sub("^(nv_|cu(?=[A-Z]))", "", stem)).lower()
        return None if self.to is None else self.to.replace("*", stem)


class _RuleFile(msgspec.Struct, forbid_unknown_fields=True):
    rule: list[Rule] = []


class RuleSet:
    """Rules, indexed by the last component of the name that they match. Later files take precedence."""

    def __init__(self, target: str, extra: Iterable[Path] = ()) -> None:
        self.target = target
        self.written: list[Rule] = []
        self._entries: dict[str, list[tuple[str, Rule | list[str]]]] = {}
        self._includes: dict[str, Rule] = {}
        built_in = RULES / target
        for path in sorted((RULES / "hip" / "derived").glob("*.tsv")) if target != "cuda" else ():
            # These tables list all of CUDA's names. For another target, a name is unsupported until a rule has it.
            self._index((name, row if target == "hip" else row[:2]) for name, row in self._table(path))
        for path in (*sorted((built_in / "renames").glob("*.tsv")), *sorted(built_in.glob("*.toml"))):
            self._load(path)
        for path in extra:
            for file in sorted(path.glob("*.t[so][vm]*")) if path.is_dir() else [path]:
                self._load(file, overrides=True)
        self.names = frozenset(self._entries)
        self.headers = sorted(self._includes)
        reserved = built_in / "reserved.tsv"
        self.reserved = frozenset(row[0] for row in table_rows(reserved)) if reserved.exists() else frozenset()
        """Global names that the target's headers declare and CUDA's do not."""

    def _load(self, path: Path, overrides: bool = False) -> None:
        entries: list[tuple[str, Rule | list[str]]] = [
            *(self._table(path) if path.suffix == ".tsv" else self._rules(path))
        ]
        if overrides:
            for name, entry in entries:
                if not isinstance(entry, Rule) or entry.match == "name":
                    self._entries.pop(name, None)
        self._index(entries)

    def _index(self, entries: Iterable[tuple[str, Rule | list[str]]]) -> None:
        for name, entry in entries:
            if isinstance(entry, Rule) and entry.match == "include":
                self._includes[name] = entry
            else:
                scope, _, last = name.rpartition("::")
                self._entries.setdefault(last, []).insert(0, (scope, entry))

    @staticmethod
    def _table(path: Path) -> Iterable[tuple[str, list[str]]]:
        for row in table_rows(path):
            if " " in row[0] or len(row) > 3:
                raise InputError(f"{path}: `{' '.join(row)}` is not a name, a new name and a note separated by tabs")
            yield row[0], [path.stem, *row]

    def _rules(self, path: Path) -> Iterable[tuple[str, Rule | list[str]]]:
        rules = settings_files.convert(settings_files.read(path, VERSION), _RuleFile, path).rule
        for rule in rules:
            if rule.header and (".." in rule.header or not (INCLUDE / rule.header).is_file()):
                raise InputError(f"{path}: rule `{rule.id}`: there is no support header `{rule.header}`")
        self.written += rules
        return [(name, rule) for rule in rules for name in rule.names]

    def lookup(self, name: str) -> list[tuple[str, Rule]]:
        """The rules for `name`, best first, each with the namespace that it expects the name in."""
        entries = self._entries.get(name, [])
        for place, (scope, entry) in enumerate(entries):
            if not isinstance(entry, Rule):
                entries[place] = scope, _row_rule(*entry)
        return [(scope, entry) for scope, entry in entries if isinstance(entry, Rule)]

    def plain(self, name: str) -> Rule | None:
        """The rule for the global `name` wherever it stands."""
        rules = (rule for scope, rule in self.lookup(name) if not scope and rule.match == "name")
        return next((rule for rule in rules if not rule.when_project_uses), None)

    def for_include(self, header: str) -> tuple[Rule, str] | None:
        """The rule for a header, and what the `*` that ends the rule's name stands for."""
        if header in self._includes:
            return self._includes[header], ""
        patterns = [name for name in self._includes if name[-1] == "*" and header.startswith(name[:-1])]
        best = max(patterns, key=len, default=None)
        return None if best is None else (self._includes[best], header[len(best) - 1 :])


def _row_rule(family: str, name: str, to: str = "", note: str = "") -> Rule:
    status: Status = "unsupported" if not to else "caveat" if note else "ported"
    note = note or ("" if to else "has no counterpart in the target")
    return Rule(name, (name,), to=to or None, family=family, status=status, note=note)
