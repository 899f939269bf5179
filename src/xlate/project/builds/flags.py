"""nvcc's flags and what they mean to other compilers, from `rules/flags.tsv` and `rules/libraries.toml`.

The translation of build files and the compiler wrappers both read this one table.
"""

import functools
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from xlate.base.catalogue.libraries import Link, links
from xlate.base.locations import RULES
from xlate.base.tables import table_rows

ARCH = "--offload-arch="
RDC = "-fgpu-rdc"
# nvcc accepts narrowing in braces, `register` and "%"PRIu64, and keeps a float4 store to an array of floats.
LENIENCY = "-Wno-c++11-narrowing -Wno-register -Wno-reserved-user-defined-literal -fno-strict-aliasing"
LIKE_NVCC = tuple(
    f"-Xsycl-target-frontend -mllvm=-{option}"
    for option in (
        "unroll-threshold=1000",
        "scev-cheap-expansion-budget=64",
        "instcombine-code-sinking=false",
        "disable-machine-sink",
    )
)
"""For DPC++ on NVIDIA. nvcc unrolls larger loops, also where the trip count takes a division. And it leaves
arithmetic where it is written: moved down to its use, that keeps all its operands in registers."""
QUIET = "-Wno-unused-command-line-argument"
FOR_HOST, FOR_DEVICE = "-Xarch_host", "-Xarch_device"
"""Each keeps the flag that follows it to one side."""
C_STANDARD = "-std=gnu17"
"""The host compiler's default, which nvcc leaves alone whatever C++ standard it is given."""
HOST_MATH = re.compile(
    r"-Ofast|-f(fast-math|(unsafe|finite)-math-\w+|(associative|reciprocal|rounding)-math|no-signed-zeros|approx-func)"
    r"|-f(no-honor-\w+|cx-[\w-]+|fp-(contract|model)=[\w-]+|denormal-fp-math=[\w,-]+)"
)
"""The host compiler's flags that change the results of arithmetic."""
# Those that change the code that is made. All others bear on the language, on linking or on warnings, or are kept to
# the host by clang itself, as -march is. A kernel is optimised either way at -O2 and -O3.
_HOST_CODE = re.compile(
    rf"{HOST_MATH.pattern}|-O[01sgz]?|-g(gdb)?\d?|-pg|--coverage|-mfpmath=.*"
    r"|-f(strict-aliasing|trapv|wrapv|(no-)?(unroll|inline|builtin|omit-frame)[\w-]*)"
    r"|-f(sanitize|profile-|test-coverage|instrument-|stack-protector|stack-clash|cf-protection).*"
)
_HOST = "HOST"
_ITEM = re.compile(r"""(?:\\+,|\\?"[^"]*"|\([^()]*(?:\([^()]*\)[^()]*)*\)|\{[^}]*\}|[^,])+""")
"""One of a list. A comma stays if it is escaped, in quotes, or in one of make's functions."""
_SHORT = re.compile(r"(-[DUILl])([^=].*)|(-t)(\d+)")
_CLANG_ONLY = re.compile(
    r"--(offload|amdgpu|rocm|hip|gpu|cuda)-.*|-f(no-)?(gpu|hip|cuda|offload)-.*|-m(no-)?(unsafe-fp-atomics|wavefrontsize64|cumode)"
    r"|-Qunused-arguments|--?(rtlib|unwindlib)=.*"
)
_FOR_HOST_COMPILER = re.compile(
    r"-(W|f|m(?!64)|g.|O\D|std=(?!c\+\+\d\d)|pthread|pedantic|pipe|rdynamic|static|no-pie|pie|-coverage|-param).*"
)
_CXX_STANDARD = re.compile(r"(-std=(?:c|gnu)\+\+)(\w\w)")
_YEARS = {"98": 0, "03": 3, "0x": 11, "11": 11, "1y": 14, "14": 14}


class Flag(Struct, frozen=True):
    """A flag of nvcc, with its spellings for clang and icpx."""

    names: tuple[str, ...]
    takes_value: bool
    clang: str
    icpx: str
    note: str = ""
    library: Link | None = None
    """For a flag that names one of CUDA's libraries."""
    takes_list: bool = False

    @property
    def is_arch(self) -> bool:
        return self.clang == ARCH

    def for_clang(self, value: str) -> list[str]:
        return [word for each in self._values(value) for word in _with_library(_filled(self.clang, each), "hip")]

    def for_icpx(self, value: str) -> list[str]:
        return [word for each in self._values(value) for word in _with_library(_filled(self.icpx, each), "sycl")]

    def _values(self, value: str) -> list[str]:
        return [re.sub(r"\\+,", ",", each) for each in _ITEM.findall(value)] if self.takes_list else [value]


def _with_library(words: list[str], target: str) -> list[str]:
    """The counterpart of `-lNAME`, if that is all of `words` and one of CUDA's libraries."""
    flag = _table().get(words[0]) if len(words) == 1 else None
    return getattr(flag.library, target).split() if flag and flag.library else words


def _filled(spelling: str, value: str) -> list[str]:
    if spelling != _HOST:
        return [word.replace("{}", value) for word in spelling.split()]
    unquoted = value[1:-1] if value[:1] in ("'", '"') and value[-1] == value[0] else value
    words = re.sub(r"(?<!\\),(?=[-$])", " ", unquoted).replace("\\,", ",").split()
    return [part for word in words for part in ([FOR_HOST, word] if _HOST_CODE.fullmatch(word) else [word])]


def is_cxx_standard(word: str) -> bool:
    return _CXX_STANDARD.fullmatch(word) is not None


def with_standard(text: str, least: int) -> str:
    """Flags in which each C++ standard is raised to that of the year `least`."""
    return _CXX_STANDARD.sub(lambda old: f"{old[1]}{least}" if _YEARS.get(old[2], least) < least else old[0], text)


class Use(Struct):
    """`count` words from `index` on: a flag of the table with its value, or one other word."""

    index: int
    count: int
    flag: Flag | None
    value: str = ""


@functools.cache
def _table() -> dict[str, Flag]:
    """By spelling, with the marks of `rules/flags.tsv`."""
    table: dict[str, Flag] = {}
    for names, kind, clang, icpx, *note in table_rows(RULES / "flags.tsv"):
        clang, icpx = ("" if text == "-" else text for text in (clang, clang if icpx == "=" else icpx))
        flag = Flag(tuple(names.split()), kind != "plain", clang, icpx, "".join(note), takes_list=kind == "list")
        table |= dict.fromkeys(flag.names, flag)
    for link in links():
        flag = Flag(tuple(f"-l{name}" for name in link.names), False, link.hip, link.sycl, link.note, link)
        table |= dict.fromkeys(flag.names, flag)
    return table


def read_nvcc(words: Sequence[str], *, may_be_hosts: bool = False) -> Iterator[Use]:
    """With `may_be_hosts` the words may be for a host compiler, so those that it would understand are left alone."""
    index = 0
    while index < len(words):
        following = words[index + 1] if index + 1 < len(words) else ""
        count, flag, value = _read_flag(words[index], following, "" if may_be_hosts else "?")
        yield Use(index, count, flag, value)
        index += count


def _read_flag(word: str, following: str, mark: str) -> tuple[int, Flag | None, str]:
    table, (name, equals, value) = _table(), word.partition("=")
    if word[:1] != "-":
        return 1, None, ""
    if following and (flag := table.get(f"{word}={following}") or table.get(f"{mark}{word}={following}")):
        return 2, flag, ""
    if flag := table.get(word) or table.get(mark + word):
        return (2, flag, following) if flag.takes_value and following else (1, flag, "")
    flag = table.get(name) or (mark and (table.get(mark + name) or table.get(f"+{name}"))) or None
    if equals and flag and flag.takes_value:
        return 1, flag, value
    if mark and (short := _SHORT.fullmatch(word)):
        option, value = short[1] or short[3], short[2] or short[4]
        if short[3] or _is_list(value):
            return 1, table.get(f"+{option}") or table[f"?{option}"], value
    flag = table.get(f"+{word}") if mark else None
    return (2, flag, following) if flag and flag.takes_list and _is_list(following) else (1, None, "")


def _is_list(value: str) -> bool:
    """Whether nvcc reads it otherwise than as it stands."""
    return "," in value and ("\\," in value or len(_ITEM.findall(value)) > 1)


def with_option_files(words: Sequence[str]) -> list[str]:
    """An nvcc command line with the words of each `--options-file` in its place."""
    result: list[str] = []
    for use in read_nvcc(words):
        is_file = use.flag is not None and "--options-file" in use.flag.names
        texts = (Path(name).read_text() for name in use.value.split(",")) if is_file else ()
        result += shlex.split(" ".join(texts)) if is_file else words[use.index : use.index + use.count]
    return result


def without_nvcc_arch(words: Sequence[str]) -> list[str]:
    kept = (use for use in read_nvcc(words) if not (use.flag and use.flag.is_arch))
    return [word for use in kept for word in words[use.index : use.index + use.count]]


def nvcc_to_clang(words: Sequence[str], *, same_libraries: bool = False) -> list[str]:
    """An nvcc command line for clang, without its choice of architecture."""
    words = without_nvcc_arch(words)
    result = []
    for use in read_nvcc(words):
        is_kept = use.flag is None or "UNSUPPORTED" in use.flag.clang or (same_libraries and use.flag.library)
        result += (
            use.flag.for_clang(use.value) if use.flag and not is_kept else words[use.index : use.index + use.count]
        )
    return result


def clang_to_host(words: Sequence[str]) -> list[str]:
    """A clang command line without the flags that concern the GPU."""
    return [word for word in words if not _CLANG_ONLY.fullmatch(word)]


def sides(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each word of a clang command line, after FOR_HOST or FOR_DEVICE if it is kept to one side, and else after ""."""
    stream = iter(words)
    for word in stream:
        yield (word, next(stream, "")) if word in (FOR_HOST, FOR_DEVICE) else ("", word)


def clang_to_nvcc(words: Sequence[str]) -> list[str]:
    """A hipcc command line for nvcc, without its choice of architecture and of language."""
    inverse: dict[str, str] = {}
    for flag in _table().values():
        if (
            flag.clang.split()[:1] != [flag.names[0][1:]]
            and not flag.takes_value
            and flag.clang.startswith(("-f", "-g1", "--"))
        ):
            inverse.setdefault(flag.clang.split()[0], flag.names[0])
    result: list[str] = []
    for side, word in sides(without_nvcc_arch(words)):
        if side:
            result += ["-Xcompiler", word] if side == FOR_HOST else []
        elif result[-1:] in (["-Xcompiler"], ["-Xlinker"]):
            result.append(word)
        elif word in inverse:
            if inverse[word] not in result:
                result.append(inverse[word])
        elif result[-1:] == ["-x"]:
            result.pop()
        elif word.startswith("-Wl,"):
            result += ["-Xlinker", word[4:]]
        elif word.startswith("--include="):
            result += ["-include", word.partition("=")[2]]
        elif word.startswith("-D"):  # for nvcc a comma would start another definition
            result.append(word.replace(",", "\\,"))
        elif word.startswith("-std=gnu++"):  # nvcc has no dialects, and must read the standard that the host's has
            result.append(word.replace("gnu", "c"))
        elif not _CLANG_ONLY.fullmatch(word):
            result += ["-Xcompiler", word] if _FOR_HOST_COMPILER.fullmatch(word) else [word]
    return result
