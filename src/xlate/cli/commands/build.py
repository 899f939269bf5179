"""`xlate build`."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from xlate.base.errors import EXIT_FINDINGS, InputError
from xlate.building.driver import Build, build
from xlate.building.resources import Resources, new_spills, of_build
from xlate.checking.running import canary
from xlate.cli import options
from xlate.project import config, projects
from xlate.report.kernels import resource_lines
from xlate.toolchains import find


@click.command("build")
@click.argument("directory", metavar="DIR", type=options.DIRECTORY)
@options.toolchain
@options.arch
@options.wave
@options.config
@options.jobs
@click.option(
    "--resources", "shows_resources", is_flag=True, help="List each kernel's registers, spills and shared memory."
)
@click.option(
    "--original", type=options.DIRECTORY, help="Build this with nvcc too, and name the kernels that spill only in DIR."
)
def command(
    directory: Path,
    toolchain: str,
    arch: str | None,
    wave: int | None,
    config_file: Path | None,
    jobs: int,
    shows_resources: bool,
    original: Path | None,
) -> int:
    """Build a project, or each project of a suite, in a scratch copy. Prints the programs made."""
    found = projects.require_projects(directory)
    tools = find.toolchain(toolchain, arch, wave)
    before = None if original is None else _resources_of_original(original, config_file)

    def build_one(project: Path) -> Build:
        return build(project, tools, config.load(project, config_file))

    failed = 0
    with ThreadPoolExecutor(jobs) as pool:
        for result in pool.map(build_one, found):
            if len(found) == 1:
                click.echo(result.log, err=True, nl=False)
            if result.ok:
                click.echo("\n".join(map(str, result.programs() or [result.directory])))
                if shows_resources or before is not None:
                    _show_resources(of_build(result), before or [])
            else:
                failed += 1
                made = result.programs() if result.executables else []
                click.echo("".join(f"{path}\n" for path in made), nl=False)
                for each in result.executables:
                    if result.directory / each.path not in made:
                        click.echo(f"{result.project.name}: {each.path} was not built", err=True)
                click.echo(
                    f"{result.project.name}: build failed: {result.first_error} (see {result.log_file})", err=True
                )
    if failed == len(found):
        canary.require_compiler(tools)
    if len(found) > 1:
        click.echo(f"{len(found) - failed} of {len(found)} projects built", err=True)
    return EXIT_FINDINGS if failed else 0


def _resources_of_original(project: Path, config_file: Path | None) -> list[Resources]:
    built = build(project.resolve(), find.toolchain("cuda-nvcc"), config.load(project, config_file))
    if not built.ok:
        raise InputError(f"the original does not build: {built.first_error} (see {built.log_file})")
    return of_build(built)


def _show_resources(found: list[Resources], original: list[Resources]) -> None:
    for line in (*resource_lines(found), *new_spills(original, found)):
        click.echo(line)
