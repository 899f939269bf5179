"""Derive the rename tables in rules/hip/derived/ from the vendors' installed headers.

Every CUDA name gets a row. Its HIP name comes from the naming conventions below, or from rules/hip/irregular.tsv,
and is kept only if HIP's headers declare it and, for a function, with as many parameters. Other rows are unsupported.

    python scripts/derive_rules.py CUDA_INCLUDE_DIR...

The directories hold the CUDA runtime's and libraries' headers; name several to cover several CUDA versions.
HIP's headers are those of the `hip-amd` toolchain.
"""

import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from xlate.base import process
from xlate.base.locations import RULES
from xlate.base.tables import table_rows
from xlate.toolchains import find


@dataclass(frozen=True)
class Family:
    name: str
    cuda_headers: str
    pattern: str
    hip_headers: str = ""


RUNTIME_HEADERS = "hip/hip_runtime.h hip/hip_fp16.h hip/hip_bf16.h hip/hip_complex.h hip/hip_math_constants.h"
FAMILIES = [
    Family(
        "runtime",
        "cuda_runtime*.h driver_*.h *_types.h channel_descriptor.h cuda_profiler_api.h cuda_gl_interop.h",
        r"(make_)?cuda[A-Z]\w+|CUDA_[RC]_\d+\w+|libraryPropertyType\w*",
        "hip/hip_gl_interop.h",
    ),
    Family("driver", "cuda.h", r"cu[A-Z]\w+|CU[a-z]\w+|CU_[A-Z]\w+|CUDA_(?!CB|VERSION)[A-Z]\w+"),
    Family("complex", "cuComplex.h", r"(make_)?cu[A-Z]\w+"),
    Family("constants", "math_constants.h cuda_fp16.hpp cuda_bf16.hpp", r"CUDART_(?!VERSION)\w+"),
    Family(
        "device",
        "crt/device_*functions.h sm_*.h crt/sm_*_rt.h device_atomic_functions.h",
        r"__(?!builtin|cplusplus|cuda|nv_|alignof|has_|is_|\w+Atomic|.*_impl)[a-z]\w*[a-zA-Z0-9]|atomic[A-Z]\w+",
    ),
    Family("fp16", "cuda_fp16.h", r"__(?!ld|st|shfl|nv_|cuda|cplusplus)[a-z]\w*[a-z0-9]"),
    Family("bf16", "cuda_bf16.h", r"(__\w*|nv_)bfloat16\w*(?<!_)"),
    Family("fp8", "cuda_fp[468].h", r"__nv_(fp|cvt_|satur)\w+|__NV_(E\dM\d|NOSAT|SATFINITE)", "hip/hip_fp8.h"),
    Family(
        "blas", "cublas_*.h cublasLt.h", r"cublas\w+|CUBLAS(LT)?_\w+[A-Z0-9]", "hipblas/hipblas.h hipblaslt/hipblaslt.h"
    ),
    Family("rand", "curand*.h", r"curand\w*|CURAND_\w+[A-Z0-9]", "hiprand/hiprand.h hiprand/hiprand_kernel.h"),
    Family("fft", "cufft.h cufftXt.h", r"cufft\w+|CUFFT_\w+[A-Z0-9]", "hipfft/hipfft.h hipfft/hipfftXt.h"),
    Family("sparse", "cusparse.h", r"cusparse\w+|CUSPARSE_\w+[A-Z0-9]", "hipsparse/hipsparse.h"),
    Family("solver", "cusolver*.h", r"cusolver\w+|CUSOLVER\w*_\w+[A-Z0-9]", "hipsolver/hipsolver.h"),
]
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


def hipcc(source: str, *flags: str) -> process.Outcome:
    toolchain = find.toolchain("hip-amd")
    with tempfile.NamedTemporaryFile("w", suffix=".hip") as file:
        file.write(source)
        file.flush()
        defines = ["-DHIPBLAS_V2", "--offload-arch=gfx90a", "--cuda-device-only", "-std=c++17"]
        return process.run([*toolchain.compiler, *defines, *flags, file.name])


def include(headers: str) -> str:
    return "".join(f"#include <{header}>\n" for header in headers.split())


def preprocessed(headers: str) -> tuple[str, str]:
    """The text that HIP's own headers contribute, and that of the C and C++ libraries."""
    outcome = hipcc(include(headers), "-E", "-dD", "-o", "-")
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


def rows(family: Family, cuda: Headers, hip: Headers, irregular: dict[str, list[str]]) -> Iterator[list[str]]:
    by_letters = defaultdict(list)
    for word in hip.api:
        if word.lower().startswith("hip"):
            by_letters[squashed(word)].append(word)
    for name in sorted(filter(re.compile(family.pattern).fullmatch, cuda.api)):
        if name in irregular:
            row = irregular.pop(name)
            if row and row[0] not in hip.words and row[0]:
                sys.exit(f"irregular.tsv: HIP has no {row[0]}")
            yield [name, *row]
            continue
        if family.name == "device" and name not in cuda.called:
            continue
        # The tag of an opaque struct must not be taken for the pointer type that is spelled almost alike.
        known = [c for c in candidates(name, {} if name in cuda.opaque else by_letters) if c in hip.api]
        wanted = cuda.arities(name) or cuda.arities(re.sub(r"_v\d$", "", name))
        same = [c for c in known if wanted & hip.arities(c) or not (wanted or hip.arities(c))]
        if family.name in ("device", "fp16", "bf16", "fp8", "complex", "rand"):
            same = known  # overloads and templates, which counting cannot judge
        yield [name, same[0]] if same else [name, "", f"takes other arguments than {known[0]}"] if known else [name]


def reserved(cuda_words: set[str]) -> list[str]:
    """Global names and macros that HIP's runtime header brings and CUDA's does not."""
    own, other = preprocessed("hip/hip_runtime.h")
    words = sorted(word for word in Headers(own).words - Headers(other).words - cuda_words if word[0] != "_")
    probes = "".join(f'#line {n + 1} "probe"\nnamespace p{n} {{ using ::{word}; }}\n' for n, word in enumerate(words))
    errors = hipcc(include("hip/hip_runtime.h") + probes, "-fsyntax-only", "-ferror-limit=0").stderr
    absent = {int(line) - 1 for line in re.findall(r"^probe:(\d+):\d+: error", errors, re.MULTILINE)}
    macros = set(re.findall(r"#define (\w+)", own)) - set(re.findall(r"#undef (\w+)", own))
    # A program may repeat these typedefs.
    return [w for n, w in enumerate(words) if (n not in absent or w in macros) and w not in ("uchar", "ullong")]


def write(path: Path, table: list[list[str]]) -> None:
    lines = ["# version 1", "# Written by scripts/derive_rules.py.", *("\t".join(row) for row in table)]
    path.write_text("\n".join(lines) + "\n")
    print(f"{path.name}: {len(table)} rows, {sum(len(row) > 1 and row[1] != '' for row in table)} ported")


def main(directories: list[Path]) -> None:
    irregular = {row[0]: row[1:] for row in table_rows(RULES / "hip" / "irregular.tsv")}
    seen: set[str] = set()
    cuda_words: set[str] = set()
    (RULES / "hip" / "derived").mkdir(exist_ok=True)
    for family in FAMILIES:
        files = [file for d in directories for pattern in family.cuda_headers.split() for file in d.glob(pattern)]
        if not files:
            sys.exit(f"none of the directories holds {family.cuda_headers}")
        cuda = Headers("\n".join(file.read_text(errors="replace") for file in files))
        cuda_words |= cuda.words
        cuda.api -= seen
        hip = Headers(preprocessed(f"{RUNTIME_HEADERS} {family.hip_headers}")[0])
        table = list(rows(family, cuda, hip, irregular))
        seen.update(row[0] for row in table)
        write(RULES / "hip" / "derived" / f"{family.name}.tsv", table)
    if irregular:
        sys.exit(f"irregular.tsv: CUDA has no {', '.join(irregular)}")
    for directory in directories:
        for file in (*directory.glob("crt/*.h*"), *directory.glob("*_functions.h*"), *directory.glob("device_*.h")):
            cuda_words |= Headers(file.read_text(errors="replace")).words
    write(RULES / "hip" / "reserved.tsv", [[name] for name in reserved(cuda_words)])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([Path(argument) for argument in sys.argv[1:]])
