"""Rules, and their index. docs/rules.md describes the formats."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec
import tomli
from msgspec.structs import replace

from xlate.base.catalogue import names as api
from xlate.base.catalogue.libraries import Status as Status
from xlate.base.catalogue.libraries import libraries
from xlate.base.locations import RULES
from xlate.base.tables import table_rows

TARGETS = ("hip", "sycl")
Match = Literal["name", "call", "template", "member", "namespace", "include", "declaration", "defined"]
NAMESPACES = RULES / "namespaces.tsv"
PLACEHOLDER = r"\$([0-9]+|\*)"
_WORD_BREAK = r"(?<=[a-z])(?=[A-Z]|\dD)|(?<=[0-9D])(?=[A-Z][a-z])"


def as_source(text: str) -> str:
    """`text` as it reads in a source that was saved as UTF-8. Sources are held with one character for each byte."""
    return text.encode("utf-8", "surrogateescape").decode("latin-1")


def as_text(source: str) -> str:
    """The inverse of `as_source`, for messages."""
    return source.encode("latin-1").decode("utf-8", "replace")


class Example(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    before: str
    after: str | dict[Literal["hip", "sycl", "cuda"], str]
    """One result for all targets, or one for each."""

    def expected(self, target: str) -> str | None:
        if isinstance(self.after, str):
            return self.after
        return next((text for name, text in self.after.items() if name == target), None)


class Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One `[[rule]]` of a TOML file, or one row of a table."""

    id: str
    names: tuple[str, ...]
    match: Match = "name"
    target: Literal["hip", "sycl", "cuda"] | None = None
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

    def replacement(self, name: str) -> str | None:
        """What `name` becomes. A `*` in `to` stands for the name without `strip`, or a leading `__` or `cuda`."""
        if self.to is None or "*" not in self.to:
            return self.to
        stem = name.removeprefix(self.strip) if self.strip else name.lstrip("_").removeprefix("cuda")
        if self.snake_case:
            stem = re.sub(_WORD_BREAK, "_", re.sub("^(nv_|cu(?=[A-Z]))", "", stem))
            # `str.lower` would also change the bytes of characters beyond ASCII.
            stem = re.sub("[A-Z]+", lambda capitals: capitals[0].lower(), stem)
        return self.to.replace("*", stem)


@dataclass(frozen=True)
class RuleFile:
    """One of the user's files."""

    path: Path
    rules: tuple[Rule, ...]

    def rules_for(self, target: str) -> list[Rule]:
        return [rule for rule in self.rules if rule.target in (None, target)]


@dataclass(frozen=True)
class UserRules:
    files: tuple[RuleFile, ...] = ()
    """Later files take precedence."""
    headers: Mapping[str, Path] = field(default_factory=dict)
    """The user's own headers, by the names that they have among a port's support headers."""
    needed_headers: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """For each of those that a rule names: itself, and the ones that it includes."""


class RuleSet:
    """The rules for one target, indexed by the last component of the name that they match.

    The user's rules come first, then the built-in TOML rules, then the rows of `rules/api/`. The names and the new
    text of all of them are spelled `as_source`.
    """

    def __init__(self, target: str, user: UserRules | None = None) -> None:
        self.target, self.user = target, user or UserRules()
        self._entries: dict[str, list[tuple[str, Rule]]] = {}
        self._row_names = api.names_with_fate(target) if target in TARGETS else frozenset()
        self._found: dict[str, list[tuple[str, Rule]]] = {}
        self._includes: dict[str, Rule] = {}
        self._index(_built_in_rules(target), with_api_families=target in TARGETS)
        for file in self.user.files:
            self._override([_for_sources(rule) for rule in file.rules_for(target)])
        self.names = self._row_names.union(self._entries)
        self.headers = sorted(self._includes)
        self._patterns = sorted((name for name in self.headers if name[-1] == "*"), key=len, reverse=True)
        reserved = RULES / target / "reserved.tsv"
        self.reserved = frozenset(row[0] for row in table_rows(reserved)) if reserved.exists() else frozenset()
        """Global names that the target's headers declare and CUDA's do not."""

    @functools.cached_property
    def written(self) -> list[Rule]:
        """The built-in rules that say more than a new name: all but the rows that need no support header."""
        rows = (_rule_of_row(row, self.target) for row in api.rows_with_header(self.target))
        return [*_built_in_rules(self.target), *rows]

    def _override(self, rules: list[Rule]) -> None:
        """A rule for every use of a name takes the place of all earlier rules for it."""
        plain = {name for rule in rules if rule.match == "name" for name in rule.names}
        for name in plain:
            self._entries.pop(name, None)
        self._row_names -= plain
        self._index(rules, with_api_families=False)

    def _index(self, rules: Iterable[Rule], with_api_families: bool) -> None:
        """`with_api_families` gives a name the family of its row, if it has one."""
        lines = api.lines() if with_api_families else {}
        for rule in rules:
            for name in rule.names:
                if rule.match == "include":
                    self._includes[name] = rule
                    continue
                scope, _, last = name.rpartition("::")
                family = lines[name][0] if name in lines else rule.family
                entry = rule if family == rule.family else replace(rule, family=family)
                self._entries.setdefault(last, []).insert(0, (scope, entry))

    def lookup(self, name: str) -> list[tuple[str, Rule]]:
        """The rules for `name`, best first, each with the namespace that it expects the name in."""
        if name not in self._found:
            found = list(self._entries.get(name, ()))
            if name in self._row_names and (row := api.row(name)):
                found.append(("", _rule_of_row(row, self.target)))
            self._found[name] = found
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


def rename_rule(family: str, name: str, to: str | None, note: str = "", header: str = "") -> Rule:
    """The rule that a row of a table stands for. A name is unsupported without `to`, and a note makes a caveat."""
    if to is None:
        return Rule(name, (name,), family=family, status="unsupported", note=note or "has no counterpart in the target")
    return Rule(name, (name,), to=to, header=header, family=family, status="caveat" if note else "ported", note=note)


def _rule_of_row(row: api.Row, target: str) -> Rule:
    fate = row.fate(target)
    return rename_rule(row.family, row.name, row.new_name(target), fate.note, fate.header)


@functools.cache
def _built_in_rules(target: str) -> list[Rule]:
    """All but the rows. The tests validate these files as a user's are, so that a start need not."""
    rules = list(_library_rules(target)) if target in TARGETS else []
    for directory in ("common", target) if target in TARGETS else (target,):
        for path in sorted((RULES / directory).glob("*.toml")):
            rules += msgspec.convert(tomli.loads(path.read_text("utf-8"))["rule"], list[Rule], str_keys=True)
    return [*_lacking(target, rules), *rules] if target in TARGETS else rules


def _lacking(target: str, rules: list[Rule]) -> Iterator[Rule]:
    """The names of NVIDIA's C++ libraries that the target has not, unless a rule lists their namespace's `members`."""
    listed, note = {name for rule in rules if rule.members for name in rule.names}, "has no counterpart in the target"
    rows = list(table_rows(NAMESPACES))
    lacking = {row[0]: row for row in rows if row[2 + TARGETS.index(target)] == "-"}
    for name, (_, family, *cells) in lacking.items():
        scope, _, last = name.rpartition("::")
        rule = Rule(name, (name,), family=family, status="unsupported", note=note)
        if "member" in cells and scope not in lacking:
            yield replace(rule, names=(last,), match="member", when_project_uses=(scope.rpartition("::")[2],))
        elif "member" not in cells and name.partition("::")[0] not in listed:
            yield rule


def _library_rules(target: str) -> Iterator[Rule]:
    """The rules for the headers in `rules/libraries.toml`, and for their guard macros."""
    for family, library in libraries().items():
        for include in library.include:
            keys = msgspec.structs.asdict(include.fate(target))
            guard = keys.pop("guard")
            yield Rule(include.names[0], include.names, "include", family=family, **keys)
            if guard:
                # A test for a library is no use of it, so this rule is not of its family.
                yield Rule(include.guards[0], include.guards, "defined", to=guard)


def _for_sources(rule: Rule) -> Rule:
    """A rule with all that it matches or writes spelled `as_source`. Its messages stay as they are."""
    return replace(
        rule,
        names=tuple(map(as_source, rule.names)),
        to=rule.to and as_source(rule.to),
        strip=as_source(rule.strip),
        wrap={number: as_source(text) for number, text in rule.wrap.items()},
        append=as_source(rule.append),
        template=rule.template and as_source(rule.template),
        members=tuple(map(as_source, rule.members)),
        defines=tuple(map(as_source, rule.defines)),
        link=tuple(map(as_source, rule.link)),
        when_project_uses=tuple(map(as_source, rule.when_project_uses)),
        stand_in=as_source(rule.stand_in),
    )
