"""What a build needs to know of the compiler that takes nvcc's place."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from xlate.base.diagnostics import Code, Diagnostic
from xlate.cpp.edits import Edit
from xlate.project.builds.flags import FOR_DEVICE, FOR_HOST, QUIET, Flag, read_nvcc
from xlate.project.builds.makefile import Word
from xlate.project.builds.reading import BuildFacts

_FLAG_WORD = re.compile(r"""(?:\$[({]\w+[)}]|[^\s;"'`()<>:])+""")


@dataclass(frozen=True)
class Compiler:
    """Its flags may refer to its `variables` as ${NAME}, which both CMake and the shell understand."""

    name: str
    flags: str
    translate: Callable[[Flag, str], str]
    variables: Mapping[str, str] = field(default_factory=dict)
    """With their defaults. The environment overrides them."""
    host_flags: str = ""
    runtime: str = ""
    """What a host compiler links with."""
    compiles_host_code: bool = False
    standard: int = 0
    """The oldest C++ that the port compiles with."""
    suffix: str = ".cu"
    kernel_flags: str = ""
    """These go after all others."""

    def library(self, name: str) -> str | None:
        """The flags for one of CUDA's libraries, or None for another name."""
        flag = next(read_nvcc([f"-l{name}"])).flag
        words = self.translate(flag, "") if flag else None
        # A host compiler may link it, and then needs its directory.
        return f"{self.runtime.split()[0]} {words}" if words and self.runtime.startswith("-L") else words


def kernel_flags(project: BuildFacts, level: str) -> str:
    """Where the flags for host code cannot be marked one by one, those that undo them for kernels."""
    if not project.hides_host_flags:
        return ""
    words = ["-fno-fast-math", level, *([] if project.forbids_fma else ["-ffp-contract=fast-honor-pragmas"])]
    return " ".join([*(f"{FOR_DEVICE} {word}" for word in words), QUIET])


@dataclass(frozen=True)
class FlagUse:
    """One of nvcc's flags with its value in a build file, or, without a `flag`, one other word."""

    first: Word
    last: Word
    flag: Flag | None
    value: str


def flag_uses(words: Sequence[Word], *, may_be_hosts: bool = False) -> Iterator[FlagUse]:
    for use in read_nvcc([word.text for word in words], may_be_hosts=may_be_hosts):
        yield FlagUse(words[use.index], words[use.index + use.count - 1], use.flag, use.value)


@dataclass
class BuildEdits:
    edits: list[Edit] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)


class BuildRewriter(BuildEdits):
    """What the rewriters of all kinds of build file share."""

    def __init__(self, shown: str, source: str, compiler: Compiler) -> None:
        super().__init__()
        self._shown, self._source, self._compiler = shown, source, compiler

    def _report(self, offset: int, code: Code, reason: str, advice: str) -> None:
        self.diagnostics.append(Diagnostic.at(self._shown, self._source, offset, code, reason, advice))

    def _translated(self, use: FlagUse, flag: Flag) -> str | None:
        """What stands for a flag, or None if nothing can. That is reported, and so is a loss that matters."""
        text, word = self._compiler.translate(flag, use.value), use.first
        if text == "UNSUPPORTED":
            self._report(word.start, Code.UNSUPPORTED_BUILD, f"`{word.text}` {flag.note}", "Rewrite this step.")
            return None
        if flag.note and not text:
            advice = "It was dropped." if flag.library else "It was dropped; check the timings."
            self._report(word.start, Code.BUILD_FLAG, f"`{word.text}` {flag.note}", advice)
        return text


class FlagRewriter(BuildRewriter):
    """For the build files in which flags are parts of strings: CMake's and configure."""

    def _replace(self, start: int, end: int, text: str) -> None:
        """The first edit of a place stands."""
        if text != self._source[start:end] and not any(e.start < end and start < e.end for e in self.edits):
            self.edits.append(Edit(start, end, (text,), "build-file"))

    def _words(self, start: int, end: int) -> Iterator[Word]:
        return (Word(found[0], found.start()) for found in _FLAG_WORD.finditer(self._source, start, end))

    def _flags(
        self, words: Sequence[Word], separator: str = " ", *, keeps_pairs: bool = True, may_be_hosts: bool = True
    ) -> None:
        """The architecture is among the compiler's own flags, so nvcc's are dropped.

        Without `keeps_pairs` the build system may part a flag from the FOR_HOST before it, so that is left out.
        """
        for use in flag_uses(words, may_be_hosts=may_be_hosts):
            if use.flag is None:
                continue
            first, last = use.first, use.last
            text = "" if use.flag.is_arch else self._translated(use, use.flag)
            if text is not None:
                # The quotes between a flag and its value have their partners elsewhere.
                quotes = '"' if self._source.count('"', first.start, last.end) % 2 else ""
                opens = self._source.count('"', self._source.rfind("\n", 0, first.start), first.start) % 2 == 0
                text = (text if keeps_pairs else text.replace(f"{FOR_HOST} ", "")).replace(" ", separator)
                self._replace(first.start, last.end, quotes + text if opens else text + quotes)
