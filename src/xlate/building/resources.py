"""What each kernel needs of a GPU, as its compiler noted in the program. Reading that takes no GPU."""

import contextlib
import io
import re
import struct
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import yaml
from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from xlate.building.driver import Build
from xlate.cpp.syntax.names import bare_name
from xlate.toolchains import ocloc

# The start of a 64-bit ELF file whose machine is EM_CUDA.
_CUBIN = re.compile(rb"\x7fELF\x02\x01\x01.{11}\xbe\x00", re.DOTALL)
_REGISTER_COUNT, _FRAME_SIZE = 0x2F, 0x11
_RESERVED_SHARED_BYTES = 1024
"""From sm_90 on, a kernel's section has this much for the driver."""
# An ELF note of the type NT_AMDGPU_METADATA, with its length.
_AMD_NOTE = re.compile(rb"\x07\0\0\0(.{4})\x20\0\0\0AMDGPU\0\0", re.DOTALL)
_INTEL_NOTE = re.compile(rb"version: +'[\d.]+'\nkernels:\n[\n -~]*?\n\.\.\.\n")


@dataclass(frozen=True)
class Resources:
    """Those of one kernel, compiled for one architecture."""

    kernel: str
    registers: int
    spill_bytes: int
    """For each thread. NVIDIA's programs only have the whole stack frame, so its local arrays count too."""
    shared_bytes: int
    """For each block, without what a launch adds."""


def of_build(built: Build) -> list[Resources]:
    """Empty if it failed, or is for the CPU."""
    return of_programs(built.programs()) if built.ok and not built.toolchain.emulated else []


def of_programs(programs: Iterable[Path]) -> list[Resources]:
    """Empty where the code for the GPU is compressed, or is compiled only when the program starts."""
    found: list[Resources] = []
    for content in map(Path.read_bytes, programs):
        for pattern, read in ((_CUBIN, _nvidia), (_AMD_NOTE, _amd), (_INTEL_NOTE, _intel)):
            for start in pattern.finditer(content):
                # Compressed code may keep its first bytes.
                with contextlib.suppress(
                    ELFError, yaml.YAMLError, struct.error, LookupError, ValueError, OverflowError
                ):
                    found += list(read(start))
    if not found:
        return []
    mangled = "\n".join(each.kernel for each in found)
    names = subprocess.check_output(["c++filt", "--no-params"], input=mangled, text=True).splitlines()
    named = (replace(each, kernel=name) for each, name in zip(found, map(_as_written, names), strict=True) if name)
    return sorted(set(named), key=lambda each: (-each.spill_bytes, -each.registers, each.kernel, each.shared_bytes))


def most_by_name(listed: Iterable[Resources]) -> dict[str, Resources]:
    """For each bare name, the one of its overloads and instances that needs most."""
    named: dict[str, list[Resources]] = defaultdict(list)
    for each in listed:
        named[bare_name(each.kernel)].append(each)
    return {name: max(group, key=lambda each: (each.spill_bytes, each.registers)) for name, group in named.items()}


def new_spills(original: list[Resources], port: list[Resources]) -> Iterator[str]:
    """A line for each kernel that spills only in the port."""
    before = most_by_name(original)
    for name, after in most_by_name(port).items():
        if name in before and after.spill_bytes and not before[name].spill_bytes:
            yield f"`{name}` spills {after.spill_bytes} bytes a thread in the port, and none in the original"


def _as_written(name: str) -> str:
    """A SYCL kernel is named by a type. The runtime's own have no name."""
    if not name.startswith("typeinfo name for "):
        return name
    kernel, launcher = ocloc.kernel_and_launcher(name)
    return kernel or (launcher and f"(launched by {launcher})")


def _nvidia(start: re.Match[bytes]) -> Iterator[Resources]:
    cubin = ELFFile(io.BytesIO(start.string[start.start() :]))
    sections = {section.name: section for section in cubin.iter_sections()}
    arch = cubin["e_flags"] >> (8 if cubin["e_ident"]["EI_ABIVERSION"] >= 8 else 0) & 0xFF
    reserved = _RESERVED_SHARED_BYTES if arch >= 90 else 0
    table = sections[".symtab"]
    symbols = [symbol.name for symbol in table.iter_symbols()] if isinstance(table, SymbolTableSection) else []
    for number, values in _attributes(sections[".nv.info"].data()).items():
        name = symbols[number]
        if f".nv.constant0.{name}" in sections:  # only a kernel has parameters there
            shared = sections.get(f".nv.shared.{name}")
            shared_bytes = max(shared["sh_size"] - reserved, 0) if shared else 0
            yield Resources(name, values.get(_REGISTER_COUNT, 0), values.get(_FRAME_SIZE, 0), shared_bytes)


def _attributes(data: bytes) -> dict[int, dict[int, int]]:
    """By symbol and attribute. An entry has a form, an attribute and a size, and in form 4 so many bytes after that."""
    found: dict[int, dict[int, int]] = defaultdict(dict)
    place = 0
    while place < len(data):
        form, attribute, size = struct.unpack_from("<BBH", data, place)
        if attribute in (_REGISTER_COUNT, _FRAME_SIZE):
            symbol, value = struct.unpack_from("<II", data, place + 4)
            found[symbol][attribute] = value
        place += 4 + (size if form == 4 else 0)
    return found


def _amd(note: re.Match[bytes]) -> Iterator[Resources]:
    end = note.end() + int.from_bytes(note[1], "little")
    for kernel in msgspec.msgpack.decode(note.string[note.end() : end])["amdhsa.kernels"]:
        spilled = 4 * kernel.get(".vgpr_spill_count", 0)
        yield Resources(kernel[".name"], kernel[".vgpr_count"], spilled, kernel[".group_segment_fixed_size"])


def _intel(note: re.Match[bytes]) -> Iterator[Resources]:
    for kernel in yaml.safe_load(note[0])["kernels"]:
        needs = kernel["execution_env"]
        spilled = needs.get("spill_size", 0) // needs["simd_size"]
        yield Resources(kernel["name"], needs.get("grf_count", 0), spilled, needs.get("slm_size", 0))
