"""What passes need to know of CUDA's libraries, from `rules/libraries.toml`."""

import functools
import re
from collections.abc import Iterable

from xlate.base.catalogue.libraries import libraries, renamed_libraries

_SYCL_LIBRARIES = "sycl/libraries/"


def included_families(family: str) -> set[str]:
    """The families whose names a header of `family` declares."""
    library = libraries().get(family)
    if library and library.part_of:
        return {family, library.part_of}
    return {family}


@functools.cache
def _hip_prefixes() -> dict[str, str]:
    prefixes: dict[str, str] = {}
    for library in libraries().values():
        if library.hip_prefixes:
            prefixes.update(zip(library.prefixes, library.hip_prefixes, strict=True))
    return prefixes


def _names_with(prefixes: Iterable[str]) -> str:
    """A pattern for `cublasName` and `CUBLAS_NAME`."""
    return "|".join(prefix + (r"_\w+" if prefix.isupper() else r"[A-Z]\w+") for prefix in prefixes)


@functools.cache
def ported_api_pattern() -> re.Pattern[str]:
    """Matches what looks like a function or type of the runtime, or of a library that HIP has: `cublasSomething`."""
    return re.compile(_names_with(prefix for prefix in _hip_prefixes() if prefix.islower()))


@functools.cache
def ported_constant_pattern() -> re.Pattern[str]:
    """Matches what looks like a constant of a library that HIP has: `CUBLAS_SOMETHING`."""
    runtime = libraries()["runtime"].prefixes  # programs name their own macros `CUDA_SOMETHING`
    return re.compile(_names_with(prefix for prefix in _hip_prefixes() if prefix.isupper() and prefix not in runtime))


@functools.cache
def any_api_pattern() -> re.Pattern[str]:
    """Matches what looks like a name from any of NVIDIA's libraries, constants included."""
    prefixes = [prefix for library in libraries().values() for prefix in library.prefixes]
    return re.compile(_names_with(prefixes) + r"|__nv_\w+")


def with_hip_prefix(fragment: str) -> str:
    """The start of a name, with HIP's prefix for CUDA's. A fragment that has no such prefix comes back as it is."""
    for prefix, new in _hip_prefixes().items():
        if fragment.startswith(prefix):
            rest = fragment.removeprefix(prefix)
            # `cudart` and `cudapp` only begin as the runtime's names do.
            if prefix not in libraries()["runtime"].prefixes or not rest[:1].islower():
                return new + rest
    return fragment


@functools.cache
def library_call_pattern() -> re.Pattern[str]:
    """Matches the functions of cuBLAS and its like, under CUDA's names and under HIP's."""
    prefixes = [prefix for library in renamed_libraries() for prefix in (*library.prefixes, *library.hip_prefixes)]
    return re.compile(_names_with(prefix for prefix in prefixes if prefix.islower()))


def is_sycl_library(header: str) -> bool:
    """Whether a support header belongs to a library. Those take long to compile, so only their users get them."""
    return header.startswith(_SYCL_LIBRARIES) or any(header in each.sycl_headers for each in libraries().values())
