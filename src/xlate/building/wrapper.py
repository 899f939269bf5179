"""What runs when a project's Makefile calls nvcc, hipcc or icpx: the toolchain's compiler, for its architecture."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from xlate.base.locations import PACKAGE
from xlate.building import environment, nvcc_queries
from xlate.emulator import modules
from xlate.emulator.amd.compiler import run_hipcc
from xlate.emulator.compiler import compile_for_emulator
from xlate.project.builds import flags
from xlate.toolchains import dpcpp, ocloc
from xlate.toolchains.command_line import CommandLine, hipcc_refusal, instead_of_device_link
from xlate.toolchains.model import Toolchain

_AMD_ARCH = re.compile(r"--(offload-arch|amdgpu-target|cuda-gpu-arch)=.*")


def _nvcc_arch(toolchain: Toolchain) -> list[str]:
    first, *more = toolchain.arch.split(",")
    return (
        [f"-gencode=arch={a.replace('sm_', 'compute_')},code={a}" for a in (first, *more)]
        if more
        else [f"-arch={first}"]
    )


def _for_clang(toolchain: Toolchain, words: Sequence[str]) -> list[str]:
    """An nvcc command for clang. Like nvcc, it always optimises and is lenient."""
    if empty := instead_of_device_link(words):
        return [*toolchain.compiler, *empty]
    kept = [word for word in flags.nvcc_to_clang(words, same_libraries=True) if "-hip-" not in word]
    if modules.FLAG in kept:  # the driver loads PTX whatever the file is called
        kept = [*(word for word in kept if word != modules.FLAG), "--cuda-device-only", "-S"]
    line = CommandLine.parse(kept, cpp_is_gpu=False)
    line.drop_cxx_standard_from_c()
    options = [*(flags.ARCH + name for name in toolchain.arch.split(",")), "-O3", *flags.LENIENCY.split()]
    options += [word for directory in toolchain.include_dirs for word in ("-idirafter", directory)]
    options += ["-include", str(PACKAGE / "toolchains" / "nvidia" / "clang_host.h")]
    if flags.RDC in line.items or line.links:
        options.append("--offload-new-driver")
    if line.links:
        options.append("--offload-link")
    # What nvcc does not know, it hands to the host compiler alone.
    last = [flags.FOR_DEVICE, "-fno-fast-math"] if any(map(flags.HOST_MATH.fullmatch, words)) else []
    return [*toolchain.compiler, *options, *line.words("cuda"), *last, *(toolchain.link_flags if line.links else ())]


def _for_nvcc(toolchain: Toolchain, words: Sequence[str]) -> list[str]:
    """A hipcc command for nvcc, whose `-x` holds for all inputs. Where they differ, it goes by their suffixes."""
    line = CommandLine.parse(words, cpp_is_gpu=True)
    languages = {"cu" if source.language == "gpu" else source.language for source in line.sources}
    objects = any(word.endswith((".o", ".a", ".so")) for word in line.others if not word.startswith("-"))
    language = ["-x", *languages] if len(languages) == 1 and not objects else []
    link = toolchain.link_flags if line.links else ()
    return [*toolchain.compiler, *_nvcc_arch(toolchain), *language, *flags.clang_to_nvcc(words), *link]


def real_command(toolchain: Toolchain, words: Sequence[str]) -> list[str]:
    """The command for a vendor's compiler."""
    if toolchain.kind.language == "sycl":
        return dpcpp.command(toolchain, words)
    if toolchain.name == "cuda-nvcc":
        return [*toolchain.compiler, *_nvcc_arch(toolchain), *flags.without_nvcc_arch(words)]
    if toolchain.name == "cuda-clang":
        return _for_clang(toolchain, words)
    words = [word for word in words if not _AMD_ARCH.fullmatch(word)]
    if toolchain.name == "hip-nvidia":
        return _for_nvcc(toolchain, words)
    return [*toolchain.compiler, *(flags.ARCH + name for name in toolchain.arch.split(",")), *words]


def main() -> None:
    root, *words = sys.argv[1:]
    toolchain = msgspec.json.decode(Path(root, "toolchain.json").read_bytes(), type=Toolchain)
    words = flags.with_option_files(words) if toolchain.kind.language == "cuda" else words
    os.environ["PATH"] = os.environ["PATH"].replace(str(Path(root, "bin")) + os.pathsep, "")
    # Those are for plain host compilers. Found there, the toolchain's headers would lose their status as the system's.
    added = os.pathsep.join(environment.include_dirs(toolchain))
    os.environ["CPATH"] = os.environ.get("CPATH", "").removeprefix(added).lstrip(os.pathsep)
    if (
        Path(root, "trace").is_dir()
        and CommandLine.parse(words, cpp_is_gpu=True).links
        and toolchain.name != "cuda-nvcc"
    ):
        words.append("-ldl")  # probes need it, and glibc before 2.34 keeps it apart
    if toolchain.name in ("cuda-emu", "cuda-clang") and (said := nvcc_queries.answer(toolchain, words)):
        sys.stdout.write(said[0])
        sys.stderr.write(said[1])
        return
    if toolchain.has_own_headers:
        if toolchain.kind.language == "hip" and (refusal := hipcc_refusal(words)):
            sys.exit(f"{toolchain.name}: error: {refusal}")
        sys.exit(compile_for_emulator(toolchain, words))
    command = real_command(toolchain, words)
    if ocloc.TARGET in command and CommandLine.parse(words, cpp_is_gpu=True).links:
        sys.exit(ocloc.run(command))
    sys.exit(run_hipcc(toolchain, command) if toolchain.emulated else subprocess.call(command))
