"""The commands of a CMake project that may run, given its options' defaults and the variables of its command line."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from xlate.cpp.tokens import read_source
from xlate.project.builds import cmake
from xlate.project.builds.cmake import Command
from xlate.project.live.branches import Branches, Truth, all_of, any_of, negated

_FALSE = re.compile(r"(?i)0|OFF|NO|FALSE|N|IGNORE|(.*-)?NOTFOUND|")
_OWN_SWITCH = re.compile(
    r"(?!CMAKE_|PROJECT_|BUILD_TESTING|TRUE|YES)(?!.*_(FOUND|LIBRAR\w+|DIRS?|VERSION|EXECUTABLE)$)[A-Z]\w{2,}"
)
_ON_LINUX = {"UNIX": True, "LINUX": True, "WIN32": False, "MSVC": False, "APPLE": False}


def commands_run(files: set[Path], top: Path, given: Mapping[str, str]) -> Iterator[tuple[Command, Truth]]:
    """Each with True if it runs for certain, or None."""
    commands = {path: list(cmake.commands(read_source(path))) for path in sorted(files)}
    switches = _switches([each for listed in commands.values() for each in listed], given)
    added = set[str]()
    for path, listed in sorted(
        commands.items(),
        key=lambda item: (item[0].name == top.name, len(item[0].parts)) if item[0] != top else (False, 0),
    ):
        if path.name == top.name and path != top and added.isdisjoint((path.parent.name, "$")):
            continue
        branches = Branches(True if path == top else None)
        loops = 0
        for command in listed:
            loops += (command.name == "foreach") - (command.name == "endforeach")
            if command.name in ("if", "function", "macro", "foreach", "while"):
                branches.enter(_holds(command, switches) if command.name == "if" else None)
            elif command.name in ("elseif", "else"):
                branches.otherwise(_holds(command, switches) if command.name == "elseif" else True)
            elif command.name.startswith("end"):
                branches.leave()
            elif (runs := branches.is_taken) is not False:
                yield command, runs
                for name in command.texts[:1] if command.name == "add_subdirectory" else ():
                    # Outside a loop, a variable names somebody else's project.
                    is_any = "$" in Path(name).name and loops > 0
                    added.add("$" if is_any else Path(name).name)


def _switches(commands: list[Command], given: Mapping[str, str]) -> dict[str, bool]:
    """The options whose value is known: only one is ever given to them, or the command line has it."""
    values: dict[str, set[str]] = defaultdict(set)
    for command in commands:
        name, *rest = command.texts or [""]
        if command.name == "option" or (command.name == "set" and "CACHE" in rest and "FORCE" not in rest):
            default = "".join(rest[1:2] if command.name == "option" else rest[:1])
            values[name].add(given.get(name, default))
        elif command.name == "set":
            values[name] |= {" ".join(rest), "$"}  # its value depends on where it is asked
    settled = {name: min(each) for name, each in values.items() if len(each) == 1 and "$" not in min(each)}
    settled |= {name: value for name, value in given.items() if name not in values}
    # What is only ever tested is empty, unless it is CMake's or a package's.
    tested = {word for each in commands if each.name in ("if", "elseif") for word in each.texts}
    elsewhere = {word for each in commands if each.name not in ("if", "elseif") for word in each.texts}
    settled = dict.fromkeys(filter(_OWN_SWITCH.fullmatch, tested - elsewhere), "") | settled
    return {name: not _FALSE.fullmatch(value) for name, value in settled.items()} | _ON_LINUX


def _holds(command: Command, switches: Mapping[str, bool]) -> Truth:
    """Only NOT, and either AND or OR, are understood."""
    text = " ".join(command.texts)
    if " AND " in text and " OR " in text:
        return None
    terms = re.split(" AND | OR ", text)
    if len(terms) > 1 and any(term.startswith("NOT ") for term in terms) and command.has_parentheses:
        return None
    known = (switches.get(re.sub(r"^(NOT )?(\$\{)?|\}$", "", term)) for term in terms)
    values = [negated(value) if term.startswith("NOT ") else value for term, value in zip(terms, known, strict=True)]
    return any_of(values) if " OR " in text else all_of(values)
