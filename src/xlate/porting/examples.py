"""Translate a few lines of code by themselves, as the examples of rules and `xlate explain` need."""

import re
import tempfile
from pathlib import Path

from msgspec import Struct

from xlate.porting.port import Port
from xlate.porting.tree.translation import translate
from xlate.rules.rules import Rule, RuleSet, as_source

_ADDED_INCLUDE = re.compile(r'^#include ("xlate_support/.*|<hip/hip_runtime.h>)$\n?', re.MULTILINE)
_ANY_INCLUDE = re.compile(r"^(#define \w+ 1\n)*[ \t]*#[ \t]*include\b.*", re.MULTILINE)


class Snippet(Struct, frozen=True):
    """Translated lines, and the port that holds them."""

    text: str
    port: Port

    @property
    def code(self) -> str:
        """Without the includes that every port gets, unless nothing else is there."""
        return _ADDED_INCLUDE.sub("", self.text).strip() or self.text.strip()

    def reads_as(self, expected: str) -> bool:
        """White space does not count. Includes count if `expected` has one, but never those that every port gets."""
        includes = _ADDED_INCLUDE if _ANY_INCLUDE.search(expected) else _ANY_INCLUDE
        return _words(includes.sub("", self.text)) == _words(includes.sub("", expected))


def translate_snippet(code: str, rules: RuleSet, rule: Rule | None = None) -> Snippet:
    """`code` as a `.cu` file, in a program that uses what `rule` waits for in `when_project_uses`."""
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name).resolve()
        source = directory / "example.cu"
        source.write_bytes(as_source(code + "\n").encode("latin-1"))
        if rule and rule.when_project_uses:
            (directory / "context.cu").write_bytes(_use_of(rule.when_project_uses[0], rules).encode("latin-1"))
        port = translate([directory], rules)
        content = next(file.content for file in port.files.values() if file.origin == source)
        return Snippet((source.read_bytes() if content is None else content).decode("utf-8", "replace"), port)


def _use_of(name_or_family: str, rules: RuleSet) -> str:
    for header in rules.headers:
        found = rules.for_include(header)
        if found and found[0].family == name_or_family:
            return f"#include <{header.replace('*', 'any.h')}>\n"
    return f"auto used = {as_source(name_or_family)};\n"


def _words(code: str) -> list[str]:
    return re.findall(r"\w+|\S", code)
