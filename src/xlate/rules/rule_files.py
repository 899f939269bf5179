"""Read and validate the user's rule files. `porting.checked_rules` runs their examples too."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from xlate.base import settings_files
from xlate.base.errors import InputError
from xlate.base.locations import SUPPORT
from xlate.base.tables import versioned_lines
from xlate.cpp.syntax import directives
from xlate.cpp.tokens import Tokens, read_source
from xlate.rules.rules import PLACEHOLDER, Rule, RuleFile, UserRules, rename_rule

VERSION = 1
_OWN_HEADERS = "own/"
"""Where the user's headers are among a port's support headers."""
_NAME_IN_TABLE = re.compile(r"(?:[\w:$]|[^\x00-\x7f\s])+")
_CONTROL_CHARACTER = re.compile(r"[\x00\x01]")
# Make, CMake and the shell would each need another way to quote these.
_SPECIAL_IN_BUILDS = re.compile(r"""[$#;&|<>(){}\[\]*?"'`\\\x00-\x1f]""")
_VARIABLE = re.compile(r"\$\{[A-Za-z_][A-Za-z0-9_]*\}")


class _CheckedRule(Rule, frozen=True, forbid_unknown_fields=True):
    """A rule that checks itself when it is read, so that the error has its line."""

    def __post_init__(self) -> None:
        if not self.names or not all(self.names):
            raise ValueError("`names` is empty, or has an empty name")
        if self.status != "ported" and not self.note:
            raise ValueError(f"a rule with status `{self.status}` needs a `note` that gives the reason")
        takes_arguments = self.match in ("call", "template")
        if not takes_arguments and (self.wrap or self.append or self.template or self.arguments is not None):
            raise ValueError("`arguments`, `wrap`, `append` and `template` need match = 'call' or 'template'")
        used = [int(number) for number in re.findall(PLACEHOLDER, self.template or "") if number != "*"]
        if any(number > (self.arguments or 0) for number in used):
            raise ValueError("each `$N` in `template` must be between 1 and `arguments`, or 0 for the name")
        if any(number < 1 or text.count("$") != 1 for number, text in self.wrap.items()):
            raise ValueError("`wrap` maps an argument's number, from 1, to a text with one `$`")
        if special := _SPECIAL_IN_BUILDS.search(_VARIABLE.sub("", " ".join(self.link))):
            raise ValueError(f"`link` may hold ${{NAME}}, but no other syntax of build files, such as {special[0]!r}")
        if _CONTROL_CHARACTER.search("".join([self.to or "", self.template or "", self.append, *self.wrap.values()])):
            raise ValueError("the new text holds a control character")


class _TomlFile(msgspec.Struct, forbid_unknown_fields=True):
    rule: tuple[_CheckedRule, ...] = ()


def read(paths: Iterable[Path]) -> UserRules:
    """The rules of files and directories, with the headers that they name."""
    files = [_read_file(file) for path in paths for file in _files_at(path)]
    places = {(file.path, rule.header): _own_header(file, rule) for file in files for rule in file.rules if rule.header}
    closures = {place: _with_includes(place) for place in places.values() if place}
    if not closures:
        return UserRules(tuple(files))

    # The headers keep their places relative to each other, so that their includes hold.
    every = sorted(set[Path]().union(*closures.values()))
    root = os.path.commonpath([header.parent for header in every])
    names = {header: _OWN_HEADERS + os.path.relpath(header, root) for header in every}

    def with_port_name(file: RuleFile, rule: Rule) -> Rule:
        place = places.get((file.path, rule.header))
        return msgspec.structs.replace(rule, header=names[place]) if place else rule

    return UserRules(
        tuple(replace(file, rules=tuple(with_port_name(file, rule) for rule in file.rules)) for file in files),
        {name: header for header, name in names.items()},
        {names[place]: frozenset(names[header] for header in closure) for place, closure in closures.items()},
    )


def inputs(paths: Iterable[Path]) -> list[Path]:
    """All the files on which the rules at `paths` depend."""
    rules = read(paths)
    return [*(file.path for file in rules.files), *rules.headers.values()]


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.iterdir() if file.suffix.lower() in (".toml", ".tsv"))
    if not files:
        raise InputError(f"{path} has no .toml or .tsv file")
    return files


def _read_file(path: Path) -> RuleFile:
    if path.suffix.lower() == ".tsv":
        return RuleFile(path, tuple(_table_rules(path)))
    table = settings_files.read(path, VERSION)
    return RuleFile(path, settings_files.convert(table, _TomlFile, path).rule)


def _table_rules(path: Path) -> Iterator[Rule]:
    for number, line in enumerate(versioned_lines(path), 1):
        if not line.strip() or line[0] == "#":
            continue
        cells = [cell.strip() for cell in line.rstrip().split("\t")]
        if not _NAME_IN_TABLE.fullmatch(cells[0]) or len(cells) > 3:
            raise InputError(f"{path}:{number}: `{line}` is not a name, a new name and a note separated by tabs")
        name, to, note = [*cells, "", ""][:3]
        yield rename_rule(path.stem, name, to or None, note)


def _own_header(file: RuleFile, rule: Rule) -> Path | None:
    """The user's file that a rule's `header` names, or None if it names one of xlate's support headers."""
    where = f"{file.path}: in rule `{rule.id}`"
    if re.search(r'["\\\x00-\x1f]', rule.header):
        raise InputError(f"{where}: no `#include` can name the header {rule.header!r}. Separate directories with `/`.")
    if ".." not in rule.header and rule.header[0] not in "./" and os.path.isfile(SUPPORT / rule.header):
        return None
    own = Path(os.path.normpath(file.path.parent.resolve() / rule.header))
    if not os.path.isfile(own):
        raise InputError(f"{where}: there is no support header `{rule.header}`, and no file {own}")
    return own


def _with_includes(header: Path) -> set[Path]:
    """A header, and the files that it includes by their paths from itself. Others are the compiler's to find."""
    found, pending = {header}, [header]
    while pending:
        path = pending.pop()
        try:
            tokens = Tokens(read_source(path))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error
        for include in directives.includes(tokens):
            name = os.fsdecode(include.name.encode("latin-1"))
            included = Path(os.path.normpath(path.parent / name))
            if not include.angled and not name.startswith("/") and os.path.isfile(included) and included not in found:
                found.add(included)
                pending.append(included)
    return found
