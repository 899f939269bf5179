"""Write rules/namespaces.tsv: the names in NVIDIA's C++ libraries, and whether each target's headers have them.

NVIDIA's headers are those of the `cuda-clang` toolchain, which libclang reads. AMD's are those of `hip-amd`.
A target has a name if the code of its headers for that library has the word.
"""

import functools
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from clang import cindex

from xlate.base import process
from xlate.base.locations import RULES, SUPPORT
from xlate.cpp.tokens import Tokens
from xlate.toolchains import find

Kinds = cindex.CursorKind
CLASSES = (Kinds.STRUCT_DECL, Kinds.CLASS_DECL, Kinds.CLASS_TEMPLATE)
FUNCTIONS = (Kinds.FUNCTION_DECL, Kinds.FUNCTION_TEMPLATE, Kinds.CXX_METHOD)
OTHERS = (Kinds.ENUM_DECL, Kinds.TYPEDEF_DECL, Kinds.TYPE_ALIAS_DECL, Kinds.TYPE_ALIAS_TEMPLATE_DECL, Kinds.VAR_DECL)
INTERNAL = re.compile(r"/(detail|agent|dispatch|specializations|system|backend/cub|cuda/std)/")
"""Directories whose names are not for users, or are another vendor's."""
HEADING = """\
# version 1
# Written by scripts/derive_namespaces.py. Columns: a name; its family; whether HIP's headers have it (=) or not (-);
# the same for SYCL's; and `member` for a member function of an object.
"""


class Library(NamedTuple):
    family: str
    namespace: str
    headers: list[str]
    """Patterns for NVIDIA's."""
    hip: list[Path]
    sycl: list[Path]


def own(*patterns: str) -> list[Path]:
    return [file for pattern in patterns for file in SUPPORT.glob(pattern)]


def amd(directory: str) -> list[Path]:
    include = Path(find.toolchain("hip-amd").compiler[0]).resolve()
    root = next(found for parent in include.parents for found in parent.glob(f"**/include/{directory}"))
    return [file for file in root.rglob("*.h*") if "/backend/cub/" not in str(file) and "/cuda/" not in str(file)]


def libraries() -> list[Library]:
    groups, wmma = own("common/group*.h", "common/tiles.h"), own("common/wmma.h")
    libcu = own("common/cuda_*.h", "common/*_objects.h")
    primitives = own("sycl/libraries/thread_primitives.h", "sycl/libraries/*_primitives.h")
    thrust = [file for file in own("sycl/libraries/*.h") if "namespace xlate::dpl" in file.read_text()]
    return [
        Library("thrust", "thrust", ["thrust/*.h", "thrust/iterator/*.h"], amd("thrust"), thrust),
        Library("cub", "cub", ["cub/cub.cuh"], amd("hipcub") + own("hip/cub_warps.h"), primitives),
        Library("groups", "cooperative_groups", ["cooperative_groups.h", "cooperative_groups/*.h"], groups, groups),
        Library("wmma", "nvcuda::wmma", ["mma.h"], wmma, wmma),
        Library("libcu++", "cuda", ["cuda/[a-z]*"], libcu, libcu),
    ]


def words(files: list[Path]) -> set[str]:
    """With the names that the macros of our own headers paste together."""
    ours = "".join(re.sub(r"(?m)^#include.*", "", file.read_text()) for file in files if file.is_relative_to(SUPPORT))
    expanded = subprocess.run(["cpp", "-P", "-x", "c++"], input=ours, capture_output=True, text=True, check=True).stdout
    return {word for text in (expanded, *(file.read_text("latin-1") for file in files)) for word in Tokens(text).words}


@functools.cache
def search_path() -> list[str]:
    """The compiler's own include directories, for CUDA."""
    command = [*find.toolchain("cuda-clang").compiler, "-x", "cuda", "--cuda-gpu-arch=sm_90", "-E", "-v", "/dev/null"]
    listed = process.run([*command, "--cuda-device-only", "-o", "/dev/null"]).stderr.partition(
        "<...> search starts here:"
    )[2]
    return listed.partition("End of search")[0].split()


def parse(library: Library) -> Any:
    toolkit = next(Path(each) for each in search_path() if Path(each, "mma.h").exists())
    files = sorted(file for pattern in library.headers for file in toolkit.glob(pattern) if file.is_file())
    source = "".join(f"#include <{file.relative_to(toolkit)}>\n" for file in files)
    flags = ["-x", "cuda", "--cuda-gpu-arch=sm_90", "--cuda-device-only", "-nocudalib", "-nocudainc", "-std=c++17"]
    flags += ["-ferror-limit=0", "-include", "__clang_cuda_runtime_wrapper.h", *(f"-isystem{d}" for d in search_path())]
    options = cindex.TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
    return cindex.Index.create().parse("all.cu", flags, [("all.cu", source)], options).cursor


def declared(scope: Any, path: list[str]) -> Iterator[Any]:
    """What the namespace at `path` declares. Inline namespaces, whose names start with `_` or hold a version, count."""
    for child in scope.get_children():
        if child.kind != Kinds.NAMESPACE:
            yield from () if path else [child]
        elif path[:1] == [child.spelling]:
            yield from declared(child, path[1:])
        elif not path and re.fullmatch(r"(THRUST|CUB)_\w+|__v?\d+", child.spelling):
            yield from declared(child, path)


def public_names(library: Library) -> Iterator[tuple[str, bool]]:
    """Each without its namespace, and whether it is called on an object."""
    for each in declared(parse(library), library.namespace.split("::")):
        if INTERNAL.search(each.location.file.name) or each.kind not in (*CLASSES, *FUNCTIONS, *OTHERS):
            continue
        if each.kind in FUNCTIONS and each.semantic_parent.kind != Kinds.NAMESPACE:
            continue
        yield each.spelling, False
        if each.kind == Kinds.ENUM_DECL and not each.is_scoped_enum():
            yield from ((child.spelling, False) for child in each.get_children())
        if each.kind in CLASSES and re.match("Block|Warp|Device", each.spelling):
            members = (child for child in each.get_children() if child.kind in FUNCTIONS)
            public = (child for child in members if child.access_specifier == cindex.AccessSpecifier.PUBLIC)
            yield from ((f"{each.spelling}::{child.spelling}", each.spelling[0] != "D") for child in public)


def main() -> None:
    lines = []
    for library in libraries():
        targets = words(library.hip), words(library.sycl)
        for name, is_member in sorted(set(public_names(library))):
            parts = name.split("::")
            if all(re.fullmatch(r"[A-Za-z]\w*", part) for part in parts):
                fates = ("=" if target.issuperset(parts) else "-" for target in targets)
                cells = f"{library.namespace}::{name}", library.family, *fates, *(["member"] if is_member else [])
                lines.append("\t".join(cells) + "\n")
    (RULES / "namespaces.tsv").write_text(HEADING + "".join(lines))


if __name__ == "__main__":
    main()
