"""The entries of `rules/libraries.toml`. docs/catalogue.md describes their keys."""

import functools
from collections.abc import Mapping
from typing import Literal

import msgspec
import tomli

from xlate.base.locations import RULES

Status = Literal["ported", "caveat", "unsupported"]


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A table of the file."""


class IncludeFate(_Table, frozen=True):
    """What an include becomes in one target. The keys mean what they do in a rule."""

    to: str | None = None
    defines: tuple[str, ...] = ()
    header: str = ""
    status: Status = "ported"
    note: str = ""
    advice: str = ""
    guard: str = ""
    """The macro that the new header defines."""


_NO_COUNTERPART = IncludeFate(
    status="unsupported",
    note="is NVIDIA's, and has no counterpart that a renaming could reach",
    advice="Port its uses by hand.",
)


class Include(_Table, frozen=True):
    """Headers of CUDA's that fare alike."""

    names: tuple[str, ...]
    guards: tuple[str, ...] = ()
    """The macros by which programs test whether these headers were included."""
    hip: IncludeFate = _NO_COUNTERPART
    sycl: IncludeFate = _NO_COUNTERPART

    def fate(self, target: str) -> IncludeFate:
        return self.hip if target == "hip" else self.sycl


class Link(_Table, frozen=True):
    """Libraries that a build names with `-l`, and the flags that take their place."""

    names: tuple[str, ...]
    hip_target: str = ""
    """The CMake target in ROCm, whose package has its last name."""
    cmake_names: tuple[str, ...] = ()
    """CMake's other names for these libraries."""
    hip: str = ""
    sycl: str = ""
    sycl_only_with: str = ""
    """The support header without which a SYCL port needs no flags."""
    note: str = ""
    """For the user, where a target has no flags for it."""

    @property
    def hip_names(self) -> list[str]:
        return [flag[2:] for flag in self.hip.split() if flag.startswith("-l")]


class Derivation(_Table, frozen=True):
    """How scripts/derive_rules.py finds a family's names."""

    headers: tuple[str, ...]
    names: str
    hip_headers: tuple[str, ...] = ()
    overloaded: bool = False
    """Whether it has overloads and templates, so that counting parameters proves nothing."""
    only_functions: bool = False


class Library(_Table, frozen=True):
    """A library, or a part of the runtime that has a header of its own."""

    title: str = ""
    """Its name in `scan` and the docs, where rules/topics.tsv does not sort its APIs more finely."""
    one_blocker: bool = False
    """Whether `scan` counts all that a target lacks of it as one blocker."""
    toolkit: bool = False
    """Whether it comes with the compiler."""
    emulated: bool = False
    part_of: str = ""
    """A family whose names its headers declare too."""
    prefixes: tuple[str, ...] = ()
    hip_prefixes: tuple[str, ...] = ()
    """What HIP has for each of `prefixes`."""
    hip_standard: int = 11
    """The oldest C++ that its counterpart in HIP compiles with."""
    vector_types: dict[str, str] = {}
    """Its other names for built-in vector types."""
    include: tuple[Include, ...] = ()
    link: tuple[Link, ...] = ()
    on_nvidia: dict[str, tuple[str, ...]] = {}
    """HIP's headers, each with those of NVIDIA's that stand in for it on an NVIDIA GPU."""
    on_nvidia_namespaces: dict[str, str] = {}
    """HIP's namespaces, each with the one of NVIDIA's that stands in for it."""
    sycl_headers: tuple[str, ...] = ()
    """Its support headers outside `sycl/libraries/`."""
    sycl_flags: dict[str, str] = {}
    """Support headers, each with the compiler flags that it needs."""
    derive: Derivation | None = None


@functools.cache
def libraries() -> Mapping[str, Library]:
    """By family, in the order of the file."""
    table = tomli.loads((RULES / "libraries.toml").read_text("utf-8"))
    del table["version"]
    return msgspec.convert(table, dict[str, Library])


def links() -> list[Link]:
    return [link for library in libraries().values() for link in library.link]


def runtime_link() -> Link:
    """The runtime's own library."""
    return libraries()["runtime"].link[0]


def renamed_libraries() -> list[Library]:
    """The libraries outside the toolkit whose names HIP has under other prefixes: cuBLAS and its like."""
    return [library for library in libraries().values() if library.hip_prefixes and not library.toolkit]
