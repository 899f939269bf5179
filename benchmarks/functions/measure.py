"""Compares the device functions of ports with an NVIDIA GPU's answers, on edge values.

`compare` exits with 1 if a function differs without a caveat, or does not compile and is not reported as unsupported.
`check` only tests that each function of the catalogue has recorded answers, or an excuse.
To record the answers, `write` the project, run `make answers` in it on a GPU, and `keep` it.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import answers
import overloads
from overloads import Form
from program import Answer, Program

import xlate

_RENAMES = {
    r"<cuComplex.h>": "<hip/hip_runtime.h>\n#include <hip/hip_complex.h>",
    r"<cuda_(\w+).h>": r"<hip/hip_\1.h>",
    r"\b(make_)?cu(?:da)?(?=[A-Z])": r"\1hip",
    r"\b__nv_": "__hip_",
    r"\b__NV_": "__HIP_",
    r"nvcc (.*) -arch=sm_90": r"hipcc \1 -ferror-limit=0",
}


class Verdict(Enum):
    SAME = "same"
    MISSING = "missing"
    """The port reports it as unsupported. After renaming alone: it does not compile."""
    CAVEAT = "caveat"
    """It differs, and the port says so."""
    DIFFERS = "differs"


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    reasons: Sequence[str] = ()


@dataclass(frozen=True)
class Settings:
    toolchain: str
    arch: str | None
    renaming_alone: bool
    directory: Path

    @property
    def target(self) -> str:
        return self.toolchain.partition("-")[0]


class CompileError(Exception):
    def __init__(self, culprits: dict[Form, str]) -> None:
        self.culprits = culprits
        """The forms that do not compile, with the compiler's messages."""


def _form_at(program: Program, source: Path, line: int) -> Form | None:
    found = re.search(r"// form (\d+)$", source.read_text().splitlines()[line - 1])
    return program.forms[int(found[1])] if found else None


def _port(program: Program, settings: Settings) -> tuple[Path, dict[Form, str]]:
    """The port's directory, and the forms with a diagnostic, each with its severity."""
    original, port = settings.directory / "cuda", settings.directory / settings.target
    program.write(original)
    if settings.target == "cuda":
        return original, {}
    if settings.renaming_alone:
        port.mkdir(exist_ok=True)
        for name in ("main.cu", "Makefile"):
            text = (original / name).read_text()
            for old, new in _RENAMES.items():
                text = re.sub(old, new, text)
            (port / name).write_text(text)
        return port, {}
    diagnostics = xlate.translate(original, port, target=settings.target, force=True)["diagnostics"]
    places = (each for each in diagnostics if each["path"].endswith("main.cu"))
    found = ((_form_at(program, original / "main.cu", each["line"]), each["severity"]) for each in places)
    return port, {form: severity for form, severity in found if form}


def _run(program: Program, port: Path, settings: Settings) -> dict[str, Answer]:
    files = [settings.directory / "cuda/inputs.bin", settings.directory / "results.bin"]
    options = ["--toolchain", settings.toolchain, *(["--arch", settings.arch] if settings.arch else [])]
    command = [sys.executable, "-m", "xlate", "run", str(port), *options, "--", *map(str, files)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode == 0:
        return program.answers(files[1])
    source = port / ("main.cpp" if settings.target == "sycl" else "main.cu")
    errors = re.findall(r"main\.c\w+:(\d+):\d+: (?:error: |  required from here)(.*)", done.stderr)
    culprits = {form: message for line, message in errors if (form := _form_at(program, source, int(line)))}
    if not culprits:
        sys.exit(f"{port} fails on {settings.toolchain}:\n{done.stderr[-4000:]}")
    raise CompileError(culprits)


def compare(chosen: Sequence[Form], expected: Mapping[str, Answer], settings: Settings) -> dict[Form, Result]:
    """Forms that are unsupported or do not compile are taken out of the program, until the rest runs."""
    results: dict[Form, Result] = {}
    while left := [form for form in chosen if form not in results]:
        program = Program(left)
        port, diagnosed = _port(program, settings)
        if unsupported := [form for form, severity in diagnosed.items() if severity == "unsupported"]:
            results |= dict.fromkeys(unsupported, Result(Verdict.MISSING))
            continue
        try:
            given = _run(program, port, settings)
        except CompileError as error:
            verdict = Verdict.MISSING if settings.renaming_alone else Verdict.DIFFERS
            results |= {form: Result(verdict, [message]) for form, message in error.culprits.items()}
            continue
        for form in left:
            reasons = answers.differences(form, given[form.title], expected[form.title])
            verdict = Verdict.CAVEAT if form in diagnosed else Verdict.DIFFERS
            results[form] = Result(verdict if reasons else Verdict.SAME, reasons)
    return results


def _report(results: Mapping[Form, Result]) -> None:
    for form, result in results.items():
        if result.verdict is not Verdict.SAME:
            count = f" ({len(result.reasons)} rows)" if len(result.reasons) > 1 else ""
            print(f"{result.verdict.value}: {form.title}{count}: {'. '.join(result.reasons[:2])}")
    counts = Counter((form.group, result.verdict) for form, result in results.items())
    print(f"\n{'':32}{''.join(f'{verdict.value:>9}' for verdict in Verdict)}")
    for group in sorted({form.group for form in results}):
        print(f"{group:32}{''.join(f'{counts[group, verdict]:9}' for verdict in Verdict)}")


def _recorded(everything: Sequence[Form]) -> tuple[str, dict[str, Answer]]:
    """The device and its answers. It ends the run if they do not cover the forms, or the forms the catalogue."""
    device, expected = answers.load(everything)
    problems = [f"not recorded: {form.title}" for form in everything if form.title not in expected]
    problems += (f"neither compared nor excused: {name}" for name in sorted(overloads.uncompared()))
    if problems:
        sys.exit("\n".join(problems))
    return device, expected


def _compare(options: argparse.Namespace, everything: Sequence[Form]) -> int:
    device, expected = _recorded(everything)
    chosen = [form for form in everything if re.search(options.only, f"{form.group}: {form.title}")]
    with tempfile.TemporaryDirectory() as scratch:
        directory = (options.keep or Path(scratch)).resolve()
        results = compare(
            chosen, expected, Settings(options.toolchain, options.arch, options.renaming_alone, directory)
        )
    print(f"Against {device}:")
    _report(results)
    return int(
        any(r.verdict is Verdict.DIFFERS and form.group != overloads.OUT_OF_RANGE for form, r in results.items())
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name in ("write", "keep"):
        commands.add_parser(name).add_argument("project", type=Path)
    commands.add_parser("check")
    comparing = commands.add_parser("compare")
    comparing.add_argument("toolchain")
    comparing.add_argument("--arch")
    comparing.add_argument("--renaming-alone", action="store_true", help="give HIP's names to CUDA's, and no more")
    comparing.add_argument("--only", default="", help="a pattern for the group or the title of forms")
    comparing.add_argument("--keep", type=Path, help="a directory in which the program and its port stay")
    options, everything = parser.parse_args(), overloads.all_forms()
    if options.command == "compare":
        return _compare(options, everything)
    program = Program(everything)
    if options.command == "check":
        device, expected = _recorded(everything)
        print(f"{len(expected)} forms are recorded on {device}")
    elif options.command == "write":
        program.write(options.project)
    else:
        device = " with ".join((options.project / "device.txt").read_text().splitlines())
        answers.store(device, program.forms, program.answers(options.project / "results.bin"))
    return 0


if __name__ == "__main__":
    sys.exit(main())
