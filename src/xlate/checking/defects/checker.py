"""Build a program for the checker, run it, and gather what it found."""

import functools
import os
import re
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from xlate import emulator
from xlate.base import process
from xlate.base.errors import BrokenEnvironmentError, InputError
from xlate.building import runs
from xlate.building.driver import Build, build
from xlate.building.stage import Stage
from xlate.checking.defects import log
from xlate.checking.defects.findings import Report, Run
from xlate.checking.defects.gathering import gather
from xlate.checking.result import tail
from xlate.checking.running.workshop import Benchmark, Request, Workshop, write_scratch_port
from xlate.emulator import host_compilers
from xlate.project import projects
from xlate.toolchains import find
from xlate.toolchains.model import KINDS, Toolchain

TOOLCHAINS = {"cuda": "cuda-emu", "hip": "hip-emu"}
"""By language."""
_OLDEST_GCC = 11
_USES_HIP = re.compile(rb'^\s*#\s*include\s*[<"]hip/hip_runtime', re.MULTILINE)
_BUILDS_CUDA = re.compile(rb"(?i)^[^#\n]*(\bnvcc\b|(project|enable_language)\s*\([^)]*\bCUDA\b)", re.MULTILINE)


def check_all(benchmarks: Sequence[Benchmark], request: Request, jobs: int, announce: Callable[[str], None]) -> Report:
    """Check each program in its own language, or a new HIP port of it if `request` names `hip-emu`."""
    named = next(iter(request.toolchains), None)
    if named and named not in TOOLCHAINS.values():
        language = KINDS[named].language
        advice = f"Use {TOOLCHAINS[language]}" if language in TOOLCHAINS else "Check the CUDA original"
        raise InputError(f"`check` runs CUDA on cuda-emu and HIP on hip-emu, and cannot use {named}. {advice}.")
    workshop = Workshop(request)

    def check_one(benchmark: Benchmark) -> Report:
        directory, language = benchmark.project, language_of(benchmark.project)
        if language == "hip" and named == "cuda-emu":
            raise InputError(f"{directory} is a HIP project, which needs --toolchain hip-emu")
        if language == "cuda" and named == "hip-emu":
            with benchmark.reserved():
                directory, language = write_scratch_port(workshop.port(benchmark, "hip"), directory, "hip"), "hip"
        return check(benchmark, directory, language, request)

    whole = Report()
    with ThreadPoolExecutor(jobs) as pool:
        try:
            for done, report in enumerate(pool.map(check_one, benchmarks), 1):
                whole += report
                if len(benchmarks) > 1:
                    announce(f"[{done}/{len(benchmarks)}] {report.programs[0].name}")
        finally:
            pool.shutdown(cancel_futures=True)
    return whole


def language_of(project: Path) -> str:
    """`hip` if a source includes HIP's runtime and no build file asks for CUDA, and otherwise `cuda`."""
    files = [path for path in Stage(project).files.values() if path.is_file()]
    builds = (path for path in files if projects.is_make_file(path) or projects.is_cmake_file(path))
    texts = [path.read_bytes() for path in builds]
    if any(_BUILDS_CUDA.search(text) for text in texts) and not any(b"hipcc" in text for text in texts):
        return "cuda"
    return "hip" if any(_USES_HIP.search(path.read_bytes()) for path in filter(projects.is_source, files)) else "cuda"


def check(benchmark: Benchmark, directory: Path, language: str, request: Request) -> Report:
    """Check the sources in `directory`, which are the benchmark's own or a port of them."""
    toolchain = checking_toolchain(TOOLCHAINS[language], request.wave if language == "hip" else None)
    run = Run(benchmark.name, str(directory), toolchain.name)
    settings = benchmark.settings
    arguments = runs.chosen_runs(request.arguments, settings, on_cpu=True)
    with benchmark.reserved() as scratch:
        try:
            built = build(directory, toolchain, settings, runs=arguments, data_home=benchmark.project)
            run.commands = runs.commands(built, arguments) if built.ok else []
        except InputError as error:
            return Report(programs=[replace(run, reason=str(error))])
        if not built.ok:
            run.reason, run.details = f"it does not build on the emulator: {built.first_error}", tail(built.log)
            return Report(programs=[run])
        built.stage.restore()
        built.environment.pop(emulator.SKIP_KERNELS, None)
        outcome = runs.execute(built, run.commands, settings.timeout, extra_environment={log.DIRECTORY: str(scratch)})
        logs = log.read_logs(scratch)
        report = gather(built, logs, benchmark.name)
    run.seconds, run.launches = outcome.seconds, sum(each.launches for each in logs)
    run.reason = _shortcoming(built, outcome, logs)
    run.complete = not run.reason
    run.details = "" if run.complete else tail(outcome.stdout + outcome.stderr, 8)
    return replace(report, programs=[run])


def _shortcoming(built: Build, outcome: process.Outcome, logs: Sequence[log.Log]) -> str:
    """Why a run without findings would not show that the program is clean."""
    if outcome.timed_out:
        return f"it ran for over {built.settings.timeout:g} s"
    if outcome.flooded:
        return f"it printed over {process.OUTPUT_LIMIT >> 20} MiB"
    if outcome.signal_name:
        said = next((f": {line}" for line in outcome.stderr.splitlines() if line.startswith("xlate ")), "")
        return f"it was killed by {outcome.signal_name}{said}"
    if outcome.status != built.settings.exit_status:
        return f"it ended with status {outcome.status}"
    return "" if any(each.launches for each in logs) else "it launched no kernel"


@functools.cache
def _can_instrument(*compiler: str) -> bool:
    macros = process.run([*compiler, "-x", "c", "-dM", "-E", os.devnull], timeout=600).stdout
    version = re.search(r"#define __GNUC__ (\d+)", macros)
    return "__linux__" in macros and "__clang__" not in macros and int(version[1] if version else 0) >= _OLDEST_GCC


def checking_toolchain(name: str, wave: int | None = None) -> Toolchain:
    """The emulator `name`, set up to watch every access. Raises BrokenEnvironmentError."""
    found = find.toolchain(name, wave=wave)
    if not _can_instrument(*found.compiler):
        raise BrokenEnvironmentError(
            f"`check` needs g++ {_OLDEST_GCC} or later on Linux, and {found.compiler[0]} is not that. "
            "Name one in XLATE_CXX."
        )
    if missing := [tool for tool in ("addr2line", "objcopy") if not shutil.which(tool)]:
        raise BrokenEnvironmentError(f"`check` needs {' and '.join(missing)}. Install binutils.")
    hosts = {each: path for each in host_compilers.NAMES if (path := shutil.which(each)) and _can_instrument(path)}
    return replace(found, checked=True, environment={"PATH": host_compilers.search_path(hosts)})
