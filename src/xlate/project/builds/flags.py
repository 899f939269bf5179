"""nvcc's flags and what they mean to other compilers, from `rules/flags.tsv` and `rules/libraries.toml`.

The translation of build files and the compiler wrappers both read this one table.
"""

import functools
import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from xlate.base.catalogue.libraries import Link, links
from xlate.base.locations import RULES
from xlate.base.tables import table_rows

ARCH = "--offload-arch="
RDC = "-fgpu-rdc"
# nvcc accepts narrowing in braces, `register` and "%"PRIu64, and keeps a float4 store to an array of floats.
LENIENCY = "-Wno-c++11-narrowing -Wno-register -Wno-reserved-user-defined-literal -fno-strict-aliasing"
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
_CLANG_ONLY = re.compile(
    r"--(offload|amdgpu|rocm|hip|gpu|cuda)-.*|-f(no-)?(gpu|hip|cuda|offload)-.*|-m(no-)?(unsafe-fp-atomics|wavefrontsize64|cumode)"
    r"|-Qunused-arguments"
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

    @property
    def is_arch(self) -> bool:
        return self.clang == ARCH

    def for_clang(self, value: str) -> list[str]:
        return _filled(self.clang, value)

    def for_icpx(self, value: str) -> list[str]:
        return _filled(self.icpx, value)


def _filled(spelling: str, value: str) -> list[str]:
    if spelling != _HOST:
        return spelling.replace("{}", value).split()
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
    table: dict[str, Flag] = {}
    for names, kind, clang, icpx, *note in table_rows(RULES / "flags.tsv"):
        clang, icpx = ("" if text == "-" else text for text in (clang, clang if icpx == "=" else icpx))
        flag = Flag(tuple(names.split()), kind == "value", clang, icpx, "".join(note))
        table |= dict.fromkeys(flag.names, flag)
    for link in links():
        flag = Flag(tuple(f"-l{name}" for name in link.names), False, link.hip, link.sycl, library=link)
        table |= dict.fromkeys(flag.names, flag)
    return table


def read_nvcc(words: Sequence[str]) -> Iterator[Use]:
    table, index = _table(), 0
    while index < len(words):
        word, following = words[index], words[index + 1] if index + 1 < len(words) else ""
        name, equals, value = word.partition("=")
        if following and (flag := table.get(f"{word}={following}")):
            use = Use(index, 2, flag)
        elif flag := table.get(word):
            use = Use(index, 2, flag, following) if flag.takes_value and following else Use(index, 1, flag)
        elif equals and (flag := table.get(name)) and flag.takes_value:
            use = Use(index, 1, flag, value)
        else:
            use = Use(index, 1, None)
        yield use
        index += use.count


def without_nvcc_arch(words: Sequence[str]) -> list[str]:
    kept = (use for use in read_nvcc(words) if not (use.flag and use.flag.is_arch))
    return [word for use in kept for word in words[use.index : use.index + use.count]]


def nvcc_to_clang(words: Sequence[str], *, same_libraries: bool = False) -> list[str]:
    """An nvcc command line for clang, without its choice of architecture."""
    words = without_nvcc_arch(words)
    result = []
    for use in read_nvcc(words):
        word = words[use.index]
        result += use.flag.for_clang(use.value) if use.flag and not (same_libraries and use.flag.library) else [word]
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
        if not flag.takes_value and flag.clang.startswith(("-f", "-g1", "--")):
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
        elif not _CLANG_ONLY.fullmatch(word):
            result += ["-Xcompiler", word] if _FOR_HOST_COMPILER.fullmatch(word) else [word]
    return result
