"""The emulator's side of a build: its headers, and its run-time library, compiled once per compiler."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from xlate.base import atomic
from xlate.base.catalogue.libraries import libraries
from xlate.base.locations import PACKAGE, SUPPORT, cache_dir
from xlate.emulator import for_c, stand_ins
from xlate.toolchains.model import Toolchain
from xlate.toolchains.own_libraries import Command, compiled_once

EMULATOR = PACKAGE / "emulator" / "include"
FAMILIES = frozenset(family for family, each in libraries().items() if each.emulated)
"""The API families that the emulator has."""
SKIP_KERNELS = "XLATE_EMU_SKIP_KERNELS"
"""With this variable set to a file's name, launches do nothing but create that file."""
SEED = "XLATE_EMU_SEED"
ADVERSE = "XLATE_EMU_ADVERSE"
"""With this set, threads and blocks run from the last to the first, and work is held back as long as CUDA allows."""
ROUNDING = "XLATE_EMU_ROUNDING"
"""`up` or `down`: the direction in which kernels round."""
_STANDARD_IN_LIBCU = """
    algorithm array bit bitset cassert cfloat climits cmath complex concepts cstddef cstdint cstdlib cstring functional
    initializer_list iterator limits memory numbers numeric optional ratio span string_view tuple type_traits utility
    variant version
""".split()
_FOR_CHECKS = ("-DXLATE_EMU_CHECK", "-fno-omit-frame-pointer", "-ftls-model=initial-exec")


def include_dirs(toolchain: Toolchain) -> tuple[str, ...]:
    language = toolchain.kind.language
    if language == "cuda":
        nvidia = _nvidia_headers(toolchain)
        return (
            str(EMULATOR / language),
            str(_forwarding_headers()),
            *map(str, (EMULATOR / "libraries", nvidia) if nvidia else ()),
        )
    return str(EMULATOR / language), str(_written({for_c.HEADER.format(language): for_c.header(language)}))


def _nvidia_headers(toolchain: Toolchain) -> Path | None:
    """`check` does without the libraries, since it would not see what they read and write."""
    return None if toolchain.checked or toolchain.kind.language != "cuda" else stand_ins.nvidia_headers()


def with_cccl(toolchain: Toolchain, options: Sequence[str]) -> list[str] | None:
    """A compiler's options for a file that uses Thrust or CUB, if those are there."""
    nvidia = _nvidia_headers(toolchain)
    if nvidia is None:
        return None
    directories = ["-isystem", str(EMULATOR / "cccl"), "-isystem", str(nvidia / "cccl")]
    return [*directories, *options, "-include", "prelude.h"]


def math_libraries(toolchain: Toolchain) -> Path | None:
    """The shared object that stands in for NVIDIA's math libraries, if it can be had."""
    if _nvidia_headers(toolchain) is None:
        return None
    return stand_ins.prepare("cuda", toolchain.compiler, include_dirs(toolchain))


def _forwarding_headers() -> Path:
    """A directory with the headers that have no file of their own. Each includes the first of its catalogue's entry."""
    own = EMULATOR / "cuda"
    text_of = {f"cuda/std/{name}": f"#include <{name}>\n#include <cuda/atomic>\n" for name in _STANDARD_IN_LIBCU}
    for family in sorted(FAMILIES):
        for first, *others in (include.names for include in libraries()[family].include):
            lacking = (name for name in others if "*" not in name and not (own / name).exists())
            text_of |= dict.fromkeys(lacking, f"#include <{first}>\n") if (own / first).exists() else {}
    return _written(text_of | {for_c.HEADER.format("cuda"): for_c.header("cuda")})


def _written(text_of: dict[str, str]) -> Path:
    """A directory with these files."""
    directory = cache_dir() / "emulator" / f"include-{hashlib.sha256(repr(text_of).encode()).hexdigest()[:12]}"
    for name, text in text_of.items():
        if not (directory / name).is_file() or (directory / name).read_bytes() != text.encode():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            atomic.write_text(directory / name, text)
    return directory


def library(toolchain: Toolchain) -> Path:
    """A directory in which the vendors' run-time libraries, by name, are the emulator."""
    parts = ("runtime", "check") if toolchain.checked else ("runtime",)
    sources = sorted(path for part in parts for path in (EMULATOR / part).iterdir())
    sources += [SUPPORT / "common" / name for name in ("graph_nodes.h", "graph_store.h", "pool_books.h")]
    sources += [*sorted(EMULATOR.glob("api_*.h")), SUPPORT / "common/device_properties.h"]
    written = dict(for_c.sources())
    units = [*(path for path in sources if path.suffix == ".cpp"), *map(Path, written)]
    objects = [path.with_suffix(".o").name for path in units]
    options = ["-std=c++17", "-O2", "-fPIC", *(_FOR_CHECKS if toolchain.checked else ())]
    commands: list[Command] = [[*toolchain.compiler, *options, "-c", *units]]
    if toolchain.checked:
        # As one object, so that a program and its shared libraries use the same copy of all of it.
        commands.append([*toolchain.compiler, "-r", "-nostdlib", *objects[: -len(written)], "-o", "whole.o"])
        objects = ["whole.o", *objects[-len(written) :]]
    return compiled_once(
        "emulator", [*commands, ["ar", "rcs", "libxlate_emu.a", *objects]], sources, _library_stubs() | written
    )


def _library_stubs() -> dict[str, str]:
    """An archive for each of the vendors' libraries. It leads to the emulator, or is empty if the emulator lacks it.

    A Makefile may name a library without using it. A program that does use one fails earlier, for want of its header.
    """
    stubs: dict[str, str] = {}
    for each in libraries().values():
        text = "INPUT(-lxlate_emu -lstdc++ -lpthread -lm -ldl)\n" if each.emulated else "!<arch>\n"
        stubs |= {f"lib{name}.a": text for link in each.link for name in (*link.names, *link.hip_names)}
    return stubs
