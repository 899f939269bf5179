"""Whether a fault changes a port's results, decided without `verify`: by the very bytes, against the sound port."""

import re
import shutil
from pathlib import Path

from mutations import sources

from xlate import emulator
from xlate.building import runs
from xlate.building.driver import Build, build
from xlate.checking.text.output import Kind, read_lines
from xlate.project.config import Settings
from xlate.toolchains.model import Toolchain
from xlate.tracing.instrument import Instrumentation

_HEADER = Path(__file__).with_name("oracle.h").resolve()
_CALLS = {
    r"hipMalloc|xlate::malloc_device": "allocate",
    r"hipFree|xlate::free": "release",
    r"hipMemcpy(Async)?|xlate::memcpy(_async)?": "copy",
}
_CONDITIONS: tuple[dict[str, str], ...] = ({}, {emulator.ADVERSE: "1", "ORACLE_FILL": "113"})
"""A dropped barrier, wait or memset may change the results only under the second."""


def observe(port: Path, original: Path, toolchain: Toolchain, settings: Settings, count: int) -> list[list[str]]:
    """The hashes, printed words and status of each of `count` runs. None at all if the port does not build."""
    watched = Path(shutil.copytree(port, port.parent / "watched" / port.name, dirs_exist_ok=True))
    runtime = "#include <hip/hip_runtime.h>\n"
    if toolchain.kind.language == "sycl":
        runtime = f'#define ORACLE_SYCL\n#include "{watched}/xlate_support/sycl_runtime.h"\n'
    for name, tokens in sources(watched).items():
        text = tokens.source
        for pattern, function in _CALLS.items():
            text = re.sub(rf"\b({pattern})(?=\s*\()", f"oracle::{function}", text)
        if text != tokens.source:
            (watched / name).write_bytes(f'{runtime}#include "{_HEADER}"\n{text}'.encode("latin-1"))
    arguments, root = settings.runs(on_cpu=True), watched.parent / "build"
    built = build(
        watched,
        toolchain,
        settings,
        runs=arguments,
        data_home=original,
        root=root,
        instrumentation=Instrumentation.SEEDS,
    )
    return [
        [word for conditions in _CONDITIONS for word in _words(built, arguments, conditions)]
        for _ in range(count * built.ok)
    ]


def _words(built: Build, arguments: list[list[str]] | None, conditions: dict[str, str]) -> list[str]:
    # glibc fills what it allocates with the complement of this.
    variables = conditions | {"MALLOC_PERTURB_": "255"}
    outcome = runs.execute(built, runs.commands(built, arguments), built.settings.timeout, extra_environment=variables)
    lines = read_lines(outcome.stdout, built.settings)
    words = [word for line in lines for word, kind in zip(line.tokens, line.kinds, strict=True) if kind != Kind.TIMING]
    return [str(outcome.status), *re.findall(r"oracle: (\w+)", outcome.stderr), *words]


def has_changed(sound: list[list[str]], faulty: list[str]) -> bool:
    """What varies between the sound port's own runs is left out."""
    if len(faulty) != len(sound[0]):
        return True
    return any(len(set(same)) == 1 and item != same[0] for item, *same in zip(faulty, *sound, strict=False))
