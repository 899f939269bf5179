"""configure and what it is made from. The host compiler stays, and gets what it needs when all checks are done."""

import re

from xlate.base.catalogue.libraries import links
from xlate.cpp.edits import Edit, line_end
from xlate.porting.builds.compiler import Compiler, FlagRewriter
from xlate.rules.rules import RuleSet

_NVCC = re.compile(r"(?:(?:/|\$\{?\w+\}?/)[\w./${}-]*)?(?<![\w$-])nvcc(?![\w.=-])")
_ASSIGNMENT = re.compile(r"^[^#\n]*?\b\w*(?:NVCC|CUDA|nvcc|cuda)\w*\+?=(.*)", re.MULTILINE)
_LIBRARY = re.compile(r"(?<![\w-])-l(\w+)")
_CHECK_LIB = re.compile(r"AC_CHECK_LIB\(\s*\[?(\w+)\]?\s*,\s*\[?(\w+)\]?(\s*,\s*(?:\[\s*\])?)?(?=\s*[,)])?")
_CACHED_LIBRARY = re.compile(r"\bac_cv_lib_([A-Za-z]+)_\w+")
_HEADER = re.compile(r"\b(?:\w+\.h|\w+/[\w./]+)\b")
_START = re.compile(r"\A#!.*\n|^AC_INIT\((?:[^()]|\([^()]*\))*\).*\n", re.MULTILINE)
END = re.compile(r"^(cat >confcache <<|AC_OUTPUT\b)", re.MULTILINE)


def answers(source: str) -> dict[str, str]:
    """The cache variables that make the checks for CUDA's headers and libraries succeed without being run."""
    ported = {name for link in links() if link.hip for name in link.names}
    rules = RuleSet("hip")
    named = {name for path in set(_HEADER.findall(source)) for name in _endings(path) if "." in name}
    headers = (name for name in named if (found := rules.for_include(name)) and found[0].status != "unsupported")
    names = {"ac_cv_header_" + re.sub(r"\W", "_", header) for header in headers}
    names |= {found[0] for found in _CACHED_LIBRARY.finditer(source) if found[1] in ported}
    names |= {f"ac_cv_lib_{lib}_{name}" for lib, name, _ in _CHECK_LIB.findall(source) if lib in ported}
    return dict.fromkeys(sorted(names), "yes")


def _endings(path: str) -> list[str]:
    """`a/b.h` and `b.h`: a script may name a header with the directory that holds it."""
    parts = path.split("/")
    return ["/".join(parts[first:]) for first in range(len(parts))]


class ConfigureRewriter(FlagRewriter):
    def __init__(self, shown: str, source: str, compiler: Compiler, seeds: dict[str, str]) -> None:
        """`seeds` are the `answers` of all the project's scripts."""
        super().__init__(shown, source, compiler)
        for found in _NVCC.finditer(source):
            if not source[source.rfind("\n", 0, found.start()) + 1 : found.start()].lstrip().startswith(("#", "dnl")):
                self._replace(*found.span(), compiler.name)
        for found in _ASSIGNMENT.finditer(source):
            self._flags([word for word in self._words(*found.span(1)) if not word.text.startswith("-l")])
        for found in _LIBRARY.finditer(source):
            if (flags := self._compiler.library(found[1])) is not None:
                # A flag that is not in quotes must stay one word.
                bare = source[found.start() - 1] == "=" and " " in flags
                self._replace(*found.span(), f'"{flags}"' if bare else flags)
        for found in _CHECK_LIB.finditer(source):
            self._library_check(found)
        start, end = _START.search(source), END.search(source)
        if start and end:
            used = " ".join(self._host_settings())
            defaults = [f': "${{{name}:={value}}}"' for name, value in compiler.variables.items() if name in used]
            seeded = [f"{name}={value}" for name, value in seeds.items()]
            self._insert(
                start.end(), f"This port is built with {compiler.name}, and needs nothing of CUDA.", defaults + seeded
            )
            self._insert(end.start(), "What host code needs, now that it can disturb no check.", self._host_settings())

    def _library_check(self, found: re.Match[str]) -> None:
        """With no action of its own, a check that succeeds would add CUDA's library."""
        flags = self._compiler.library(found[1])
        if flags is not None and self._source[found.end() :].lstrip()[:1] in (",", ")"):
            define = f"AC_DEFINE([HAVE_LIB{found[1].upper()}], [1], [Set in the port as it was in the original.])"
            action = f', [{define} LIBS="{flags} $LIBS"]'
            self.edits.append(Edit(found.start(3) if found[3] else found.end(), found.end(), (action,), "build-file"))

    def _host_settings(self) -> list[str]:
        compiler = self._compiler
        if compiler.compiles_host_code:
            return [f'CXX="{compiler.name} {compiler.flags}"']
        return [f'CPPFLAGS="$CPPFLAGS {compiler.host_flags}"', f'LIBS="$LIBS {compiler.runtime}"']

    def _insert(self, offset: int, comment: str, lines: list[str]) -> None:
        text = line_end(self._source).join([f"# {comment}", *lines, ""])
        self.edits.append(Edit(offset, offset, (text,), "build-file"))
