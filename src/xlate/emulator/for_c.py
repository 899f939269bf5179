"""The emulator's runtime for C files: a header for each language, and the sources of its functions."""

from collections.abc import Iterator

from xlate.base.catalogue import c_interface, names
from xlate.base.locations import PACKAGE, SUPPORT

HEADER = "xlate_{}_for_c.h"
_INCLUDE = PACKAGE / "emulator" / "include"
_RUNTIME = {"cuda": "cuda_runtime.h", "hip": "hip/hip_runtime.h"}


def _renamer(language: str) -> c_interface.Renamer:
    return lambda name: name if language == "cuda" else row.new_name(language) if (row := names.row(name)) else None


def _runtime(language: str) -> list[c_interface.Declaration]:
    """The libraries have their vendor's own headers. Of functions that get one name, the last counts."""
    rename, listed = _renamer(language), (each for each in c_interface.declarations() if each.family == "runtime")
    return list({(each.text.endswith(");") and rename(each.names[0])) or each.text: each for each in listed}.values())


def header(language: str) -> str:
    shared = (f'"{SUPPORT}/common/{name}"' for name in ("device_properties.h", "c_vectors.h"))
    includes = "<stddef.h>", *shared, f'"{_INCLUDE}/api_library_types.h"'
    extra = ["#define cudaError cudaError_t"] if language == "cuda" else []
    lines = (
        *(f"#include {name}" for name in includes),
        *extra,
        *c_interface.for_c(_runtime(language), _renamer(language)),
    )
    return "\n".join([*lines, ""])


def sources() -> Iterator[tuple[str, str]]:
    """The name and text of each."""
    for language, runtime in _RUNTIME.items():
        functions = c_interface.for_cxx(_runtime(language), _renamer(language), _renamer(language))
        yield f"{language}_for_c.cpp", "\n".join([f'#include "{_INCLUDE}/{language}/{runtime}"', *functions, ""])
