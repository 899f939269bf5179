"""The files that a command in a Makefile reads."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from xlate.project import projects
from xlate.project.builds import flags
from xlate.project.builds.makefile import Variables, Word

OBJECTS = (".o", ".a", ".so")
_TAKES_FILE = ("-include", "-MF", "-MT", "-MQ")
# The file may be the last word in one of make's functions.
_SUFFIX = re.compile(r"""(\.[\w+]+)[)}'"]*$""")
_SUFFIX_RULE = re.compile(r"(\.[\w+]+)(\.\w+)?:")
_REFERENCE_OR_COLON = re.compile(r"\$[({][^)}]*|:")
_CXX = (projects.CUDA_UNITS | projects.HOST_UNITS | {".C"}) - {".c"}


@dataclass(frozen=True)
class Input:
    """A word of a command, with the suffixes of the files that it may stand for."""

    word: Word
    text: str
    """What is to stand in its place."""
    suffixes: frozenset[str]

    @property
    def has_c(self) -> bool:
        return ".c" in self.suffixes

    @property
    def has_cxx(self) -> bool:
        return not self.suffixes.isdisjoint(_CXX)

    @property
    def has_objects(self) -> bool:
        return not self.suffixes.isdisjoint(OBJECTS)

    @property
    def is_option(self) -> bool:
        """Whether it is a flag, a flag's value or a variable that holds no source."""
        return not (self.has_c or self.has_cxx)

    def without_c(self) -> "Input":
        if not self.has_c:
            return self
        text = f"$(filter-out %.c,{self.text})" if "$" in self.text else ""
        return replace(self, text=text, suffixes=self.suffixes - {".c"})


def inputs_of(command: Sequence[Word], rule: Sequence[Word], variables: Variables) -> list[Input]:
    """Each argument of a command but its output. `rule` has the targets and prerequisites of the recipe."""
    prerequisites = [file for text in _prerequisites(rule) for file in variables.expand(text)]
    automatic = {"$^": prerequisites, "$+": prerequisites, "$?": prerequisites, "$<": prerequisites[:1]}
    pairs = (use for use in flags.read_nvcc([word.text for word in command]) if use.count == 2)
    values = {command[use.index + 1] for use in pairs}
    inputs = []
    for before, word in itertools.pairwise(command):
        if word in values or before.text in _TAKES_FILE:
            inputs.append(Input(word, word.text, frozenset()))
        elif "-o" not in (before.text, word.text):
            files = (file for text in variables.expand(word.text) for file in automatic.get(text) or [text])
            found = (_SUFFIX.search(file) for file in files if not file.startswith("-"))
            inputs.append(Input(word, word.text, frozenset(each[1] for each in found if each)))
    return inputs


def _prerequisites(rule: Sequence[Word]) -> list[str]:
    """Those after a rule's last colon, as a static pattern rule has two, and up to those that only set an order."""
    found: list[str] = []
    for word in itertools.takewhile(lambda word: word.text != "|", rule):
        colons = [each.end() for each in _REFERENCE_OR_COLON.finditer(word.text) if each[0] == ":"]
        found = [word.text[colons[-1] :]] if colons else [*found, word.text]
    old_style = _SUFFIX_RULE.fullmatch("".join(word.text for word in rule))
    return [f"%{old_style[1]}"] if old_style else [text for text in found if text]
