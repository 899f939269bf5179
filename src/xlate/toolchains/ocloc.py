"""ocloc, with which DPC++ compiles for Intel's GPUs ahead of time."""

import re
import shutil
import subprocess
import sys
from collections.abc import Sequence

from xlate.base.errors import BrokenEnvironmentError
from xlate.base.words import WITHOUT_FP64
from xlate.toolchains.search import installed

TARGET = "-fsycl-targets=spir64_gen"
_REFUSED_DOUBLE = re.compile(
    r"^error: in (?:function .* called by )?kernel '(.*)': Double type is not supported", re.MULTILINE
)
# How the launches of support/sycl show in a kernel's name: by the kernel, or else by the function that launches it.
_NAMED = re.compile(r"direct_call<&\(?(?:void )?((?:\(anonymous namespace\)|[^()])+?)(?:\((?!anon)|>, xlate::|> >\()")
_UNNAMED = re.compile(
    r"add_kernel<[^,]+, \w+, (?:.*?submit_kernel<[^,]+, \w+, )?(?:void |auto )?([\w:]+?)(?:::['{]|[<(])"
)


def is_present() -> bool:
    return bool(shutil.which("ocloc") or installed("ocloc"))


def target_flags(arch: str) -> tuple[str, ...]:
    """The flags that compile for `arch`, with the ocloc on PATH or else the installed one."""
    flags = TARGET, "-Xsycl-target-backend", f"-device {arch}"
    if shutil.which("ocloc"):
        return flags
    if prefix := installed("ocloc"):
        return *flags, f"-B{prefix / 'bin'}", "-Wno-aot-tool-not-found"  # its warning looks on PATH alone
    raise BrokenEnvironmentError(
        f"DPC++ compiles for {arch} with ocloc, which is not on PATH. "
        "Install Intel's `intel-ocloc` package, or run `xlate toolchain install ocloc`."
    )


def explained(output: str) -> str:
    """The output of a link, with one plain message in the place of ocloc's many about double."""
    kernels = dict.fromkeys(map(_kernel, _REFUSED_DOUBLE.findall(output)))
    if not kernels:
        return output
    others = (line for line in output.splitlines(keepends=True) if not _REFUSED_DOUBLE.match(line))
    return (
        f"error: this GPU has no fp64, which is needed by {', '.join(kernels)}. {WITHOUT_FP64} lack it. "
        "Use float, also in constants such as 0.5f, or build for pvc or bmg. "
        "Built without an architecture, the program runs its other kernels on such a GPU.\n"
    ) + "".join(dict.fromkeys(others))


def kernel_and_launcher(name: str) -> tuple[str, str]:
    """What the demangled name of a SYCL kernel tells of them. Either may be empty."""
    kernel, launcher = _NAMED.search(name), _UNNAMED.search(name)
    return kernel[1] if kernel else "", launcher[1] if launcher else ""


def _kernel(name: str) -> str:
    kernel, launcher = kernel_and_launcher(name)
    if kernel:
        return f"the kernel `{kernel}`"
    return f"a kernel that `{launcher}` launches" if launcher else "a library's kernel"


def run(command: Sequence[str]) -> int:
    """Run a command of icpx that may call ocloc, which prints its errors on standard output."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="surrogateescape")
    sys.stderr.buffer.write(explained(done.stdout).encode(errors="surrogateescape"))
    return done.returncode
