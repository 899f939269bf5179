"""Renew HIP's column of rules/api/, and rules/hip/reserved.tsv, from the vendors' installed headers.

Every CUDA name that a library's `derive` entry finds gets a row. Its HIP name comes from the naming conventions below,
and is kept only if HIP's headers declare it and, for a function, with as many parameters. Otherwise it is unsupported.
SYCL's column, the rows marked `by-hand` and the rows of names that these headers lack stay as they are.

    python scripts/derive_rules.py CUDA_INCLUDE_DIR...

The directories hold the CUDA runtime's and libraries' headers; name several to cover several CUDA versions.
HIP's headers are those of the `hip-amd` toolchain. A name that the installed `hip-amd-6` lacks gets a caveat.
"""

import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from xlate.base import process
from xlate.base.catalogue import names
from xlate.base.catalogue.libraries import Derivation, libraries
from xlate.base.catalogue.names import Fate, Row
from xlate.base.locations import RULES
from xlate.toolchains import find, rocm

RUNTIME_HEADERS = [
    header
    for library in libraries().values()
    if library.emulated and library.derive
    for include in library.include
    if (header := include.hip.to or "").startswith("hip/")
]
HEADING = "A name, its fate in HIP and in SYCL, and details. docs/catalogue.md describes the cells."
NEEDS_ROCM_7 = "needs ROCm 7 or newer"
CONVENTIONS = [
    (r"^cudaDevAttr", "hipDeviceAttribute"),
    (r"^cudaHostAlloc", "hipHostMalloc"),
    (r"^CUDART_(\w+_B?FP?16)", r"HIPRT_\1"),
    (r"^CUDART_", "HIP_"),
    (r"^cu(?=[A-Z])", "hipDrv"),
    (r"^CUDA_(?!ERROR)", "HIP_"),
    (r"^(__|make_)?(cuda|cu|nv)", r"\1hip"),
    (r"^(__)?(CU(?!DA)|NV)", r"\1HIP"),
    (r"^CUBLASLT_", "HIPBLAS_"),
    (r"^cublasLt", "hipblas"),
    (r"^nv_", "__hip_"),
    (r"^", ""),
]
COMMENT = re.compile(r'/\*.*?\*/|//[^\n]*|"(?:[^"\\\n]|\\.)*"', re.DOTALL)
WORD = re.compile(r"[A-Za-z_]\w*")
PROTOTYPE = re.compile(r"(\w+)[\s*&]+(\w+)\s*\(((?:[^()]|\([^()]*\))*)\)\s*(?=[;{]|__)")
PARAMETER_NAME = re.compile(r"\w[ *]+(\w+)\s*(?=[,)]|__dv)")


class Headers:
    def __init__(self, text: str) -> None:
        text = COMMENT.sub(" ", text)
        self.words = set(WORD.findall(text))
        self.api = set(WORD.findall(PARAMETER_NAME.sub(lambda found: found[0][: found.start(1) - found.start()], text)))
        self.called = set(re.findall(r"(\w+)\s*\(", text))
        self.opaque = set(re.findall(r"typedef\s+struct\s+(\w+)\s*\*", text))
        self.aliases = dict(re.findall(r"#\s*define\s+(\w+)\s+(?:__\w+\()?(\w+)\)?\s*$", text, re.MULTILINE))
        self._arities: dict[str, set[int]] = defaultdict(set)
        for before, name, parameters in PROTOTYPE.findall(text):
            if before != "return":
                count = 0 if parameters.strip() in ("", "void") else re.sub(r"\(.*?\)", "", parameters).count(",") + 1
                optional = len(re.findall(r"=|__dv\(", parameters))
                self._arities[name].update(range(count - optional, count + 1))

    def arities(self, name: str) -> set[int]:
        return self._arities.get(name, set()) | self._arities.get(self.aliases.get(name, ""), set())


def compilers() -> list[Sequence[str]]:
    """The hipcc of ROCm 7, and that of HIP 6.4."""
    return [find.toolchain("hip-amd").compiler, rocm.older().compiler]


def hipcc(compiler: Sequence[str], source: str, *flags: str) -> process.Outcome:
    with tempfile.NamedTemporaryFile("w", suffix=".hip") as file:
        file.write(source)
        file.flush()
        defines = ["-DHIPBLAS_V2", "--offload-arch=gfx90a", "--cuda-device-only", "-std=c++17"]
        return process.run([*compiler, *defines, *flags, file.name])


def include(*headers: str) -> str:
    return "".join(f"#include <{header}>\n" for header in headers)


def preprocessed(compiler: Sequence[str], *headers: str) -> tuple[str, str]:
    """The text that HIP's own headers contribute, and that of the C and C++ libraries."""
    outcome = hipcc(compiler, include(*headers), "-E", "-dD", "-o", "-")
    if not outcome.ok:
        sys.exit(outcome.stderr)
    pieces = re.split(r'^# \d+ "(.*)".*$', outcome.stdout, flags=re.MULTILINE)
    own: list[str] = []
    other: list[str] = []
    for path, text in zip(pieces[1::2], pieces[2::2], strict=True):
        (own if re.search(r"include/(hip|roc)|__clang_hip", path) else other).append(text)
    return "".join(own), "".join(other)


def squashed(name: str) -> str:
    """What is left of a name without its prefix, suffix, case and underscores."""
    return re.sub(r"^(cuda|cu|hip)|_t$|_st$|_enum$|_", "", re.sub(r"_v\d$", "", name.lower()))


def candidates(name: str, by_letters: dict[str, list[str]]) -> Iterator[str]:
    for spelling in dict.fromkeys([name, re.sub(r"_v\d(?=(_64)?$)", "", name)]):
        for pattern, replacement in CONVENTIONS:
            if re.search(pattern, spelling) and (pattern != "^" or not re.match(r"(?i)(__|make_)?(cu|nv)", name)):
                yield re.sub(pattern, replacement, spelling, count=1)
    if re.match(r"cuda|cu[A-Z]|CU[a-z_]|CUDA_|cu\w+_t$", name):
        similar = by_letters.get(squashed(re.sub("^cudaDevAttr", "cudaDeviceAttribute", name)), [])
        yield from sorted(similar, key=lambda other: (not other.endswith("_t"), other))


def hip_fates(derive: Derivation, cuda: Headers, hip: Headers, older: Headers) -> Iterator[tuple[str, Fate]]:
    by_letters = defaultdict(list)
    for word in hip.api:
        if word.lower().startswith("hip"):
            by_letters[squashed(word)].append(word)
    for name in filter(re.compile(derive.names).fullmatch, cuda.api):
        if derive.only_functions and name not in cuda.called:
            continue
        # The tag of an opaque struct must not be taken for the pointer type that is spelled almost alike.
        known = [c for c in candidates(name, {} if name in cuda.opaque else by_letters) if c in hip.api]
        wanted = cuda.arities(name) or cuda.arities(re.sub(r"_v\d$", "", name))
        same = [c for c in known if derive.overloaded or wanted & hip.arities(c) or not (wanted or hip.arities(c))]
        if same:
            # Of spellings that differ only in case, the one that both versions have.
            new = next((c for c in same if c.lower() == same[0].lower() and c in older.api), same[0])
            alike = derive.overloaded or not wanted or not hip.arities(new).isdisjoint(older.arities(new))
            note = "" if new in older.api and (alike or not hip.arities(new)) else NEEDS_ROCM_7
            yield name, Fate(names.SAME if new == name else new, note=note)
        else:
            yield name, Fate(note=f"takes other arguments than {known[0]}" if known else "")


def reserved(compiler: Sequence[str], cuda_words: set[str]) -> list[str]:
    """Global names and macros that HIP's runtime header brings and CUDA's does not."""
    own, other = preprocessed(compiler, "hip/hip_runtime.h")
    words = sorted(word for word in Headers(own).words - Headers(other).words - cuda_words if word[0] != "_")
    probes = "".join(f'#line {n + 1} "probe"\nnamespace p{n} {{ using ::{word}; }}\n' for n, word in enumerate(words))
    errors = hipcc(compiler, include("hip/hip_runtime.h") + probes, "-fsyntax-only", "-ferror-limit=0").stderr
    absent = {int(line) - 1 for line in re.findall(r"^probe:(\d+):\d+: error", errors, re.MULTILINE)}
    macros = set(re.findall(r"#define (\w+)", own)) - set(re.findall(r"#undef (\w+)", own))
    # A program may repeat these typedefs.
    return [w for n, w in enumerate(words) if (n not in absent or w in macros) and w not in ("uchar", "ullong")]


def write(path: Path, comment: str, lines: Iterable[str]) -> None:
    path.write_text("\n".join(["# version 1", f"# {comment}", *lines, ""]))


def renew(rows: dict[str, Row], family: str, fates: Iterable[tuple[str, Fate]]) -> None:
    """A name that another family has already stays there."""
    for name, fate in fates:
        row = rows.setdefault(name, Row(name, family))
        if row.family == family and not row.by_hand:
            rows[name] = replace(row, hip=fate)


def main(directories: list[Path]) -> None:
    rows = {row.name: row for family in libraries() for row in names.rows_of(family)}
    cuda_words: set[str] = set()
    for family, library in libraries().items():
        if derive := library.derive:
            files = [file for d in directories for pattern in derive.headers for file in sorted(d.glob(pattern))]
            if not files:
                sys.exit(f"none of the directories holds {' or '.join(derive.headers)}")
            cuda = Headers("\n".join(file.read_text(errors="replace") for file in files))
            cuda_words |= cuda.words
            hip, older = (Headers(preprocessed(each, *RUNTIME_HEADERS, *derive.hip_headers)[0]) for each in compilers())
            renew(rows, family, hip_fates(derive, cuda, hip, older))
            table = [row for _, row in sorted(rows.items()) if row.family == family]
            write(names.DIRECTORY / f"{family}.tsv", HEADING, map(Row.line, table))
            print(f"{family}: {len(table)} rows, {sum(row.hip.cell != names.UNSUPPORTED for row in table)} in HIP")
    for directory in directories:
        for file in (*directory.glob("crt/*.h*"), *directory.glob("*_functions.h*"), *directory.glob("device_*.h")):
            cuda_words |= Headers(file.read_text(errors="replace")).words
    words = {word for each in compilers() for word in reserved(each, cuda_words)}
    write(RULES / "hip" / "reserved.tsv", "Written by scripts/derive_rules.py.", sorted(words))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([Path(argument) for argument in sys.argv[1:]])
