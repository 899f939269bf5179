"""Test a toolchain with a minimal project, the canary, which is translated, built and run as a benchmark is."""

import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from xlate.base.errors import BrokenEnvironmentError
from xlate.base.locations import PACKAGE, cache_dir
from xlate.building import runs
from xlate.building.driver import Build, build
from xlate.porting.tree.output import write_port
from xlate.porting.tree.translation import translate
from xlate.project.config import Settings
from xlate.rules.rules import RuleSet
from xlate.toolchains.model import Toolchain

_PROJECT = PACKAGE / "checking" / "running" / "canary_project"
_SETTINGS = Settings(timeout=120, build_timeout=300)
_MENDS = (
    (r"device library|rocm-device-lib", "Install ROCm's device libraries, or point ROCM_PATH at a complete ROCm."),
    (r"llvm-spirv|SPIR-V", "amdgcnspirv needs the llvm-spirv that belongs to this clang, as ROCm 6.4 or later has."),
    (
        r"(?i)unsupported (hip )?gpu arch|invalid target ID",
        "Choose an architecture that this compiler knows with --arch.",
    ),
    (r"unsupported GNU version", "This nvcc needs an older g++: name one in NVCC_CCBIN."),
    (r"(?i)driver version is insufficient", "Update the GPU's driver, or use an older toolkit."),
    (
        r"(?i)no kernel image|NoBinaryForGpu",
        "The program was built for another GPU: leave --arch out, or name this one.",
    ),
    (r"(?i)no .*capable device", "Check CUDA_VISIBLE_DEVICES or ROCR_VISIBLE_DEVICES, and your access to the GPU."),
    (r"error while loading shared libraries", "Add that library's directory to LD_LIBRARY_PATH."),
)
_GENERAL_MEND = {
    "emulator": "Check that the compiler works and has C++17; CXX names another.",
    "nvidia": "Check that nvcc and the driver work; XLATE_NVCC names another nvcc.",
    "any": "Check that icpx works (XLATE_ICPX names another), or run `xlate toolchain install sycl --force`.",
    "amd": "Check that hipcc works (XLATE_HIPCC names another), or run `xlate toolchain install hip-amd --force`.",
}


@dataclass(frozen=True)
class Health:
    """Whether a toolchain works, and if not, how to mend it."""

    state: Literal["runs", "builds", "broken"]
    """`builds` means that there is no device to run on."""
    device: str = ""
    problem: str = ""
    mend: str = ""


def _broken(toolchain: Toolchain, problem: str, detail: str = "") -> Health:
    matching = (mend for pattern, mend in _MENDS if re.search(pattern, problem + detail))
    return Health("broken", problem=problem, mend=next(matching, _GENERAL_MEND[toolchain.kind.runs_on]))


def check(toolchain: Toolchain, *, run: bool = True) -> Health:
    """Build and run the canary afresh. No earlier result is used, since the environment may have broken since."""
    cache_dir().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache_dir(), prefix="canary-") as name:
        project = Path(name, "canary")
        if toolchain.kind.language == "cuda":
            shutil.copytree(_PROJECT, project)
        else:
            write_port(translate([_PROJECT], RuleSet(toolchain.kind.language)), project)
        try:
            built = build(project, toolchain, _SETTINGS, root=Path(name, "build"))
        except BrokenEnvironmentError as error:
            return _broken(toolchain, str(error))
        if not built.ok or not built.programs():
            reason = "the compiler made no program" if built.ok else built.first_error
            return _broken(toolchain, f"the canary does not build with {toolchain.compiler[0]}: {reason}", built.log)
        return _run(built) if run and toolchain.device else Health("builds")


def _run(built: Build) -> Health:
    outcome = runs.execute(built, runs.commands(built, None), _SETTINGS.timeout)
    found = re.fullmatch(r"device: (.*)\nsum: 4032\n", outcome.stdout)
    if outcome.ok and found:
        return Health("runs", found[1])
    said = " ".join((outcome.stderr or outcome.stdout).split())[:500]
    how = (
        "hangs" if outcome.timed_out else "gives a wrong result" if outcome.ok else f"ends with status {outcome.status}"
    )
    return _broken(built.toolchain, f"the canary {how}: {said}")


def require_compiler(toolchain: Toolchain) -> None:
    """After a failed build: raise BrokenEnvironmentError if the toolchain is at fault, not the project."""
    health = check(toolchain, run=False)
    if health.state == "broken":
        raise BrokenEnvironmentError(f"{toolchain.name} is broken: {health.problem}\n{health.mend}")
