"""Rules, and their index. docs/rules.md describes the formats."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

import tomli

from xlate.base.locations import RULES
from xlate.base.tables import table_rows, versioned_lines

TARGETS = ("hip", "sycl")
Match = Literal["name", "call", "template", "member", "namespace", "include", "declaration", "defined"]
Status = Literal["ported", "caveat", "unsupported"]
PLACEHOLDER = r"\$(\d+|\*)"
_WORD_BREAK = r"(?<=[a-z])(?=[A-Z]|\dD)|(?<=[0-9D])(?=[A-Z][a-z])"


class Example(NamedTuple):
    before: str
    after: str


class Rule(NamedTuple):
    id: str
    names: tuple[str, ...]
    match: Match = "name"
    to: str | None = None
    snake_case: bool = False
    strip: str = ""
    arguments: int | None = None
    wrap: Mapping[int, str] = {}
    append: str = ""
    template: str | None = None
    members: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    header: str = ""
    link: tuple[str, ...] = ()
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

    @classmethod
    def of(cls, table: Mapping[str, Any]) -> "Rule":
        """From a table that is known to be valid."""
        fields: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in table.items()
        }
        fields["wrap"] = {int(number): text for number, text in table.get("wrap", {}).items()}
        fields["example"] = Example(**table["example"]) if "example" in table else None
        return cls(**fields)

    def replacement(self, name: str) -> str | None:
        """What `name` becomes. A `*` in `to` stands for the name without `strip`, or a leading `__` or `cuda`."""
        stem = name.removeprefix(self.strip) if self.strip else name.lstrip("_").removeprefix("cuda")
        if self.snake_case:
            stem = re.sub(_WORD_BREAK, "_", re.sub("^(nv_|cu(?=[A-Z]))", "", stem)).lower()
        return None if self.to is None else self.to.replace("*", stem)


class RuleSet:
    """Rules, indexed by the last component of the name that they match. Later files take precedence.

    The tests validate the built-in files, so that a start need not.
    """

    def __init__(self, target: str, extra: Iterable[Path] = ()) -> None:
        self.target = target
        self.written: list[Rule] = []
        self._derived: list[tuple[str, dict[str, str]]] = []
        """Each family with its lines by name. They are thousands, so a line becomes a rule when it is asked for."""
        self._entries: dict[str, list[tuple[str, Rule]]] = {}
        self._overridden: set[str] = set()
        self._found: dict[str, list[tuple[str, Rule]]] = {}
        self._includes: dict[str, Rule] = {}
        built_in = RULES / target
        for path in _files(RULES / "hip" / "derived", ".tsv") if target != "cuda" else ():
            lines = versioned_lines(path)
            self._derived.insert(
                0, (path.stem, {line.partition("\t")[0]: line for line in lines if line[:1] not in "#"})
            )
        for path in _files(built_in / "renames", ".tsv"):
            self._index(row_rule(path.stem, *row) for row in table_rows(path))
        for path in _files(built_in, ".toml"):
            self.written += map(Rule.of, tomli.loads(path.read_text("utf-8"))["rule"])
        self._index(self.written)
        for path in extra:
            self._override(path)
        self.names = frozenset(self._entries).union(*(lines for _, lines in self._derived))
        self.headers = sorted(self._includes)
        self._patterns = sorted((name for name in self.headers if name[-1] == "*"), key=len, reverse=True)
        reserved = built_in / "reserved.tsv"
        self.reserved = frozenset(row[0] for row in table_rows(reserved)) if reserved.exists() else frozenset()
        """Global names that the target's headers declare and CUDA's do not."""

    def _override(self, path: Path) -> None:
        from xlate.rules.rule_files import load  # noqa: PLC0415

        for rules in load(path):
            plain = {name for rule in rules if rule.match == "name" for name in rule.names}
            self._entries = {name: entries for name, entries in self._entries.items() if name not in plain}
            self._overridden |= plain
            self._index(rules)

    def _index(self, rules: Iterable[Rule]) -> None:
        for rule in rules:
            for name in rule.names:
                if rule.match == "include":
                    self._includes[name] = rule
                else:
                    scope, _, last = name.rpartition("::")
                    self._entries.setdefault(last, []).insert(0, (scope, rule))

    def lookup(self, name: str) -> list[tuple[str, Rule]]:
        """The rules for `name`, best first, each with the namespace that it expects the name in."""
        if name not in self._found:
            # The derived tables list all of CUDA's names. For another target, one is unsupported until a rule has it.
            columns = 3 if self.target == "hip" else 1
            rows = [(family, *lines[name].split("\t")[:columns]) for family, lines in self._derived if name in lines]
            derived = [("", row_rule(*row)) for row in rows if name not in self._overridden]
            self._found[name] = [*self._entries.get(name, ()), *derived]
        return self._found[name]

    def plain(self, name: str) -> Rule | None:
        """The rule for the global `name` wherever it stands."""
        rules = (rule for scope, rule in self.lookup(name) if not scope and rule.match == "name")
        return next((rule for rule in rules if not rule.when_project_uses), None)

    def for_include(self, header: str) -> tuple[Rule, str] | None:
        """The rule for a header, and what the `*` that ends the rule's name stands for."""
        if header in self._includes:
            return self._includes[header], ""
        best = next((name for name in self._patterns if header.startswith(name[:-1])), None)
        return None if best is None else (self._includes[best], header[len(best) - 1 :])


def _files(directory: Path, suffix: str) -> list[Path]:
    return sorted(path for path in directory.iterdir() if path.suffix == suffix) if directory.is_dir() else []


def row_rule(family: str, name: str, to: str = "", note: str = "") -> Rule:
    status: Status = "unsupported" if not to else "caveat" if note else "ported"
    note = note or ("" if to else "has no counterpart in the target")
    return Rule(name, (name,), to=to or None, family=family, status=status, note=note)
