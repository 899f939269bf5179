"""HIP on an NVIDIA GPU: nvcc, HIP's NVIDIA headers, and what those leave out.

AMD's libraries reach NVIDIA's through builds that no distribution ships. Where one is not installed, a generated
header maps its names back onto NVIDIA's. That runs the rest of the port for real, but says nothing about AMD's library.
"""

import dataclasses
import hashlib
from pathlib import Path

from xlate.base.locations import PACKAGE, RULES, cache_dir, locked
from xlate.base.tables import table_rows
from xlate.toolchains.model import Toolchain

# Rule table: (HIP's headers, NVIDIA's headers, HIP's library, NVIDIA's library).
_LIBRARIES = {
    "blas": ("hipblas/hipblas.h", "cublas_v2.h", "hipblas", "-lcublas"),
    "rand": ("hiprand/hiprand.h hiprand/hiprand_kernel.h", "curand.h curand_kernel.h", "hiprand", "-lcurand"),
    "fft": ("hipfft/hipfft.h", "cufft.h", "hipfft", "-lcufft"),
    "sparse": ("hipsparse/hipsparse.h", "cusparse.h", "hipsparse", "-lcusparse"),
    "solver": ("hipsolver/hipsolver.h", "cusolverDn.h cusolverSp.h", "hipsolver", "-lcusolver"),
}


def _back_to_cuda(table: str, prefixes: tuple[str, ...] = ("",)) -> str:
    rows = table_rows(RULES / "hip" / "derived" / f"{table}.tsv")
    names: dict[str, str] = {}
    for cuda, hip, *_ in (row for row in rows if len(row) > 1 and row[1] and row[0].startswith(prefixes)):
        names.setdefault(hip, cuda)
    return "".join(f"#undef {hip}\n#define {hip} {cuda}\n" for hip, cuda in names.items())


def _stand_ins(driver: list[str]) -> dict[str, str]:
    files = {
        "lib/libamdhip64.so": f"INPUT(-lcudart {' '.join(driver)})\n",
        "support/hip/hip_fp8.h": f"#pragma once\n#include <cuda_fp8.h>\n{_back_to_cuda('fp8')}",
        "include/hipcub/hipcub.hpp": "#pragma once\n#include <cub/cub.cuh>\nnamespace hipcub = cub;\n",
    }
    data_types = _back_to_cuda("runtime", ("CUDA_R_", "CUDA_C_", "cudaDataType"))
    for table, (headers, cuda_headers, library, cuda_library) in _LIBRARIES.items():
        includes = "".join(f"#include <{name}>\n" for name in ("hip/hip_complex.h", *cuda_headers.split()))
        files |= {
            f"include/{name}": f"#pragma once\n{includes}{data_types}{_back_to_cuda(table)}" for name in headers.split()
        }
        files[f"lib/lib{library}.so"] = f"INPUT({cuda_library})\n"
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
    libraries = (*nvcc.library_dirs, str(generated / "lib"))
    flags = ("-D__HIP_PLATFORM_NVIDIA__", "--extended-lambda", "--expt-relaxed-constexpr")
    return dataclasses.replace(
        nvcc,
        compiler=(*nvcc.compiler, *flags, *(word for directory in includes for word in ("-isystem", directory))),
        link_flags=(f"-L{generated / 'lib'}", "-Xlinker", "--as-needed", *driver),
        include_dirs=(*includes, *nvcc.include_dirs),
        library_dirs=libraries,
        environment={"HIP_HOST_FLAGS": "-D__HIP_PLATFORM_NVIDIA__", "ROCM_PATH": str(headers.parent)},
    )
