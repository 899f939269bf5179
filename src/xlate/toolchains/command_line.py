"""A compiler's command line, taken apart."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from xlate.project import projects

_TAKES_VALUE = frozenset(
    "-I -L -D -U -l -include -isystem -iquote -idirafter -Xlinker -MF -MT -MQ -Xarch_host -Xarch_device".split()
)
_OBJECTS = (".o", ".a", ".so", ".obj")
_MARKED_BY_HIPCC = {".c": "c"} | dict.fromkeys((".cpp", ".cxx", ".cc", ".C", ".cu", ".cuh", ".hip"), "hip")


@dataclass(frozen=True)
class Source:
    """A source file on a command line."""

    path: str
    language: str
    """`gpu`, or the name that `-x` takes."""


@dataclass
class CommandLine:
    """A compiler's arguments. `items` are the flags, sources and other inputs in their order, without `-o` and `-x`."""

    items: list[str | Source] = field(default_factory=list)
    output: str | None = None

    @classmethod
    def parse(cls, words: Sequence[str], *, cpp_is_gpu: bool) -> "CommandLine":
        """Read clang-style `words`. hipcc compiles C++ files for the GPU too, up to the first `-x`."""
        line, forced, stream = cls(), None, iter(words)
        for word in stream:
            suffix = Path(word).suffix
            if word == "-o":
                line.output = next(stream, None)
            elif word.startswith("-x"):
                forced = word[2:] or next(stream, None)
            elif word in _TAKES_VALUE:
                line.items += [word, next(stream, "")]
            elif word.startswith("-") or suffix in _OBJECTS:
                line.items.append(word)
            elif forced not in (None, "none"):
                line.items.append(Source(word, "gpu" if forced in ("hip", "cu", "cuda") else str(forced)))
            elif suffix == ".c":
                line.items.append(Source(word, "c"))
            elif suffix in (".cu", ".hip") or suffix.lower() in projects.HOST_UNITS:
                is_gpu = (cpp_is_gpu and forced is None) or suffix in (".cu", ".hip")
                line.items.append(Source(word, "gpu" if is_gpu else "c++"))
            else:
                line.items.append(word)
        return line

    @property
    def sources(self) -> list[Source]:
        return [item for item in self.items if isinstance(item, Source)]

    @property
    def others(self) -> list[str]:
        return [item for item in self.items if isinstance(item, str)]

    @property
    def flags(self) -> list[str]:
        """The flags that bear on compiling a source, each with its value."""
        kept = []
        for before, word in zip(["", *self.others], self.others, strict=False):
            is_flag = word.startswith("-") or before in _TAKES_VALUE
            if is_flag and not (before if before in _TAKES_VALUE else word).startswith(
                ("-l", "-L", "-Wl,", "-Xlinker")
            ):
                kept.append(word)
        return kept

    @property
    def only_preprocesses(self) -> bool:
        return any(flag in self.items for flag in ("-E", "-M", "-MM"))

    @property
    def links(self) -> bool:
        stops_early = any(
            flag in self.items for flag in ("-c", "-S", "-fsyntax-only", "--version", "--emit-static-lib", "--genco")
        )
        return not (stops_early or self.only_preprocesses)

    def drop_cxx_standard_from_c(self) -> None:
        """Remove `-std=c++` if all sources are C. nvcc accepts it there, and clang does not."""
        if self.sources and all(source.language == "c" for source in self.sources):
            self.items = [item for item in self.items if not str(item).startswith("-std=c++")]

    def words(self, gpu_language: str) -> list[str]:
        """The command line again, with each source's language stated."""
        words = []
        for item in self.items:
            if isinstance(item, Source):
                words += ["-x", gpu_language if item.language == "gpu" else item.language, item.path, "-x", "none"]
            else:
                words.append(item)
        last = max((place for place, word in enumerate(words) if word == "none"), default=None)
        if last and all(word.startswith("-") for word in words[last + 1 :]):
            del words[last - 1 : last + 1]  # clang warns about a language that no file follows
        return [*words, "-o", self.output] if self.output else words


def instead_of_device_link(words: Sequence[str]) -> list[str] | None:
    """For nvcc's `-dlink`, the flags that make an empty object: other compilers link device code in the final link."""
    if "-dlink" not in words and "--device-link" not in words:
        return None
    return ["-x", "c++", "-c", os.devnull, "-o", CommandLine.parse(words, cpp_is_gpu=False).output or "a_dlink.o"]


def hipcc_refusal(words: Sequence[str]) -> str | None:
    """Why the real hipcc would fail on the files of this command line, if it would.

    It puts `-x` before each word that ends like a source, until it meets a `-x` of the user's.
    """
    standard = next((word for word in reversed(words) if word.startswith("-std=")), "")
    language, marks = "none", True
    for before, word in zip(["", *words], words, strict=False):
        suffix = Path(word).suffix
        if "-x" in (before, word[:2]):
            language, marks = word.removeprefix("-x"), False
        elif word.startswith("-") or before == "-o":
            continue
        elif before in _TAKES_VALUE:
            if marks and suffix in _MARKED_BY_HIPCC:
                return f"hipcc takes {word} for a source, and not for the value of {before}"
        else:
            language = _MARKED_BY_HIPCC.get(suffix, language) if marks else language
            if suffix in _OBJECTS and language != "none":
                return f"hipcc reads {word} as a source. Put `-x none` before it"
            if suffix == ".cu" and language == "none":
                return f"after a `-x`, hipcc reads {word} as CUDA. Put `-x hip` before it"
            if standard and language != "none" and (language == "c") == ("++" in standard):
                return f"invalid argument '{standard}' not allowed with {word}"
    return None
