"""The lines of a Makefile that make reads, given its own defaults and the variables of its command line."""

import re
from collections.abc import Mapping
from pathlib import Path

from xlate.cpp.tokens import read_source
from xlate.project.builds import makefile
from xlate.project.builds.makefile import Line
from xlate.project.live.branches import Branches, Truth, negated
from xlate.project.live.systems import compared, follow, holds_on_linux
from xlate.project.paths import spelled_path

_PRESET = "CC CXX AR MAKE MAKECMDGOALS MAKEFLAGS MAKELEVEL CURDIR SHELL PWD HOME PATH USER HOSTNAME".split()
"""The variables that make or any shell sets. Another that no Makefile sets is empty."""
_PLAIN = re.compile(r"\$[({]([\w.-]+)[)}]")
_STRIP = re.compile(r"\$\(strip ([^$()]*)\)")
_MAX_DEPTH = 20


class MakeRun:
    def __init__(self, top: Path, given: Mapping[str, str | None], known_files: set[Path]) -> None:
        """`given` has None for a variable whose value is not known. Only includes among `known_files` are followed."""
        self._base, self._given, self._unread = top.parent, given, set(known_files)
        self._values: dict[str, str | None] = {**dict.fromkeys(_PRESET), **given}
        self._is_complete = True
        """False once a file is included that is not at hand, which may set anything."""
        self.lines: list[tuple[Line, Truth]] = []
        """Each with True if it is read for certain, or None. Those that are not read are left out."""
        self._read(top, True)

    def _read(self, path: Path, outer: Truth) -> None:
        self._unread.discard(path)
        branches, has_targets = Branches(outer), True
        for line in makefile.parse(read_source(path)):
            texts = [word.text for word in line.words]
            head = texts[0] if line.kind == "other" else ""
            if not follow(branches, line, self._holds) and (is_read := branches.is_taken) is not False:
                if line.kind == "other" and ":" in " ".join(texts):
                    has_targets = self._expanded(" ".join(texts).partition(":")[0]) != ""
                if line.kind == "assignment":
                    self._assign(line, is_read)
                elif head in ("include", "-include", "sinclude"):
                    self._include(texts[1:], is_read, is_optional=head != "include")
                elif has_targets:
                    self.lines.append((line, is_read))

    def _include(self, names: list[str], is_read: Truth, *, is_optional: bool) -> None:
        for name in map(self._expanded, names):
            path = spelled_path(self._base, name) if name else None
            if path and path in self._unread:
                self._read(path, is_read)
            elif not is_optional:
                self._is_complete = False

    def _assign(self, line: Line, is_read: Truth) -> None:
        name, text = line.variable, " ".join(word.text for word in line.words)
        if self._given.get(name) is not None or (line.operator == "?=" and self._values.get(name)):
            return
        self.lines.append((line, is_read))
        before = self._values.get(name, "") if line.operator in ("+=", "?=") else ""
        is_known = is_read and before is not None and line.operator != "!=" and name not in self._given
        self._values[name] = f"{before} {text}".strip() if is_known else None
        if line.operator.startswith(":") and is_known:
            self._values[name] = self._expanded(text)

    def _expanded(self, text: str) -> str | None:
        """None if it has a function, or a variable whose value is not known."""
        for _ in range(_MAX_DEPTH):
            values = {name: self._values.get(name, "" if self._is_complete else None) for name in _PLAIN.findall(text)}
            if None in values.values():
                return None
            text = _STRIP.sub(r"\1", _PLAIN.sub(lambda found: values[found[1]] or "", text))  # noqa: B023
            if "$" not in text:
                return text.strip()
        return None

    def _holds(self, condition: str) -> Truth:
        if (truth := holds_on_linux(condition)) is not None:
            return truth
        found = re.fullmatch(r"if(n?)(eq|def)\s*(.*)", condition)
        sides = found and compared(found[3])
        if found and found[2] == "def":
            value = self._values.get(found[3], "" if self._is_complete and "$" not in found[3] else None)
            truth = None if value is None else value != ""
        elif found and sides:
            left, right = map(self._expanded, sides)
            truth = None if left is None or right is None else left == right
        else:
            return None
        return negated(truth) if found[1] else truth
