"""HIP on an NVIDIA GPU: nvcc, HIP's NVIDIA headers, and what those leave out.

AMD's libraries reach NVIDIA's through builds that no distribution ships. Where one is not installed, a generated
header maps its names back onto NVIDIA's. That runs the rest of the port for real, but says nothing about AMD's library.
"""

import dataclasses
import hashlib
from pathlib import Path

from xlate.base.catalogue.libraries import libraries, runtime_link
from xlate.base.catalogue.names import rows_of
from xlate.base.locations import PACKAGE, cache_dir, locked
from xlate.toolchains.model import Toolchain


def _back_to_cuda(family: str, prefixes: tuple[str, ...] = ("",)) -> str:
    names: dict[str, str] = {}
    for row in sorted(rows_of(family), key=lambda row: row.by_hand):
        hip = row.new_name("hip")
        if hip and hip.isidentifier() and not row.hip.header and row.name.startswith(prefixes):
            names.setdefault(hip, row.name)
    return "".join(f"#undef {hip}\n#define {hip} {cuda}\n" for hip, cuda in names.items())


def _stand_ins(driver: list[str]) -> dict[str, str]:
    runtime = runtime_link()
    files = {f"lib/lib{runtime.hip_names[0]}.so": f"INPUT(-l{runtime.names[0]} {' '.join(driver)})\n"}
    data_types = _back_to_cuda("runtime", ("CUDA_R_", "CUDA_C_", "cudaDataType"))
    for family, library in libraries().items():
        for link in (each for each in library.link if each.hip_names and not library.toolkit):
            # NVTX 3 is all in its headers, and loads its tool when the program runs.
            files[f"lib/lib{link.hip_names[0]}.so"] = f"INPUT(-l{'dl' if family == 'nvtx' else link.names[0]})\n"
        for header, cuda_headers in library.on_nvidia.items():
            text = "".join(f"#include <{name}>\n" for name in cuda_headers)
            if library.link:
                # The math libraries' calls take HIP's complex numbers and its names for data types.
                text = f"#include <hip/hip_complex.h>\n{text}{data_types}"
            text += "".join(f"namespace {hip} = {cuda};\n" for hip, cuda in library.on_nvidia_namespaces.items())
            files[f"include/{header}"] = f"#pragma once\n{text}{_back_to_cuda(family)}"
    return files


def set_up(nvcc: Toolchain, headers: Path) -> Toolchain:
    # A toolkit may come without the driver's stub, which only programs that use the driver API need.
    places = (*nvcc.library_dirs, "/usr/lib/x86_64-linux-gnu", "/usr/lib64")
    driver = ["-lcuda"] if any(Path(place, "libcuda.so").exists() for place in places) else []
    files = _stand_ins(driver)
    generated = cache_dir() / "hip-nvidia" / hashlib.sha256(repr(files).encode()).hexdigest()[:12]
    with locked(generated):
        for name, text in files.items():
            if not (generated / name).is_file() or (generated / name).read_text() != text:
                (generated / name).parent.mkdir(parents=True, exist_ok=True)
                (generated / name).write_text(text)
    includes = (str(PACKAGE / "toolchains" / "nvidia"), str(headers), str(generated / "include"))
    library_dirs = (*nvcc.library_dirs, str(generated / "lib"))
    flags = ("-D__HIP_PLATFORM_NVIDIA__", "--extended-lambda", "--expt-relaxed-constexpr")
    return dataclasses.replace(
        nvcc,
        compiler=(*nvcc.compiler, *flags, *(word for directory in includes for word in ("-isystem", directory))),
        link_flags=(f"-L{generated / 'lib'}", "-Xlinker", "--as-needed", *driver),
        include_dirs=(*includes, *nvcc.include_dirs),
        library_dirs=library_dirs,
        environment={"HIP_HOST_FLAGS": "-D__HIP_PLATFORM_NVIDIA__", "ROCM_PATH": str(headers.parent)},
    )
