"""`xlate verify`."""

import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import click
import msgspec

from xlate import config, projects
from xlate.cli import options
from xlate.errors import EXIT_ENVIRONMENT, EXIT_FINDINGS, InputError
from xlate.report.json_results import to_json
from xlate.report.verdicts import print_verdicts
from xlate.rewrite.rules import RuleSet
from xlate.toolchains.devices import DeviceChoice
from xlate.toolchains.model import KINDS
from xlate.translate.tree import TARGETS
from xlate.verify.pairing import choose_pairs
from xlate.verify.result import Verdict
from xlate.verify.verifier import Benchmark, Request, Verifier

_TOLERANCE = click.FloatRange(min=0)


def _existing_port(project: Path, port: Path, target: str, alone: bool) -> Path:
    named = (port / projects.ported_name(project.name, target), port / project.name)
    found = next((path for path in (*[port] * alone, *named) if projects.makefile_of(path)), None)
    if found is None:
        raise InputError(f"{port} holds no port of {project.name} with a Makefile")
    return found


@click.command("verify", cls=options.WithProgramArguments)
@click.argument("sources", metavar="SRC...", nargs=-1, required=True, type=options.DIRECTORY)
@click.option(
    "--target",
    "targets",
    multiple=True,
    metavar="hip,sycl",
    callback=options.listed(TARGETS),
    help="Default: those of the toolchains named, or else hip.",
)
@click.option(
    "--toolchain",
    "named",
    multiple=True,
    metavar="T,..",
    callback=options.listed(KINDS),
    help="Default: the best present, or else the emulator.",
)
@click.option("--port", type=options.DIRECTORY, help="Verify this port instead of making one.")
@click.option(
    "--json",
    "json_file",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Write the results there; - prints them instead of the table.",
)
@click.option("--rtol", type=_TOLERANCE, help="Relative tolerance for printed reals. Default: 1e-5.")
@click.option("--atol", type=_TOLERANCE, help="Absolute tolerance for printed reals. Default: 1e-6.")
@click.option("--timeout", type=options.SECONDS, help="Seconds allowed for one run. Default: 300.")
@options.arch
@options.wave
@options.device
@options.config
@options.rules
@options.jobs
def command(
    sources: tuple[Path, ...],
    targets: list[str],
    named: list[str],
    port: Path | None,
    json_file: Path | None,
    arch: str | None,
    wave: int | None,
    device: DeviceChoice | None,
    config_file: Path | None,
    rule_files: tuple[Path, ...],
    jobs: int,
    **overrides: float | None,
) -> int:
    """Port each project, build and run it beside the original, and compare what they print."""
    found = list(dict.fromkeys(project for source in sources for project in projects.require_projects(source)))
    if json_file and not json_file.absolute().parent.is_dir():
        raise InputError(f"{json_file.parent} is not a directory, so {json_file.name} cannot be written there")
    given = {name: value for name, value in overrides.items() if value is not None}
    targets = (
        targets or [target for target in TARGETS if any(KINDS[name].language == target for name in named)] or ["hip"]
    )
    rules = {target: RuleSet(target, rule_files) for target in targets}
    verifier = Verifier(Request(rules, named, arch, wave, options.program_arguments(), device))
    pairs = [pair for target in targets for pair in choose_pairs(target, named, device)]
    work = []
    for project in found:
        settings = msgspec.structs.replace(config.load(project, config_file), **given)
        for baseline, toolchain in pairs:
            existing = port and _existing_port(project, port, KINDS[toolchain].language, len(found) == 1)
            work.append((Benchmark(project, settings, existing), baseline, toolchain))
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(verifier.check, {name for pair in pairs for name in pair}))
        futures = [pool.submit(verifier.verify, *each) for each in work]
        try:
            for done, future in enumerate(as_completed(futures), 1):
                result = future.result()
                for diagnostic in result.diagnostics:
                    click.echo(diagnostic, err=True)
                click.echo(f"[{done}/{len(futures)}] {result.benchmark}: {result.verdict}", err=True)
        finally:
            pool.shutdown(cancel_futures=True)
    results = [future.result() for future in futures]
    if json_file == Path("-"):
        sys.stdout.write(to_json(results))
    else:
        print_verdicts(results)
        if json_file:
            json_file.write_text(to_json(results))
    if any(result.verdict is Verdict.ENV_FAILED for result in results):
        return EXIT_ENVIRONMENT
    return EXIT_FINDINGS if any(result.failed for result in results) else 0
