"""`xlate build`."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from xlate.base.errors import EXIT_FINDINGS
from xlate.building.driver import Build, build
from xlate.checking.running import canary
from xlate.cli import options
from xlate.project import config, projects
from xlate.toolchains import find


@click.command("build")
@click.argument("directory", metavar="DIR", type=options.DIRECTORY)
@options.toolchain
@options.arch
@options.wave
@options.config
@options.jobs
def command(
    directory: Path, toolchain: str, arch: str | None, wave: int | None, config_file: Path | None, jobs: int
) -> int:
    """Build a project, or each project of a suite, in a scratch copy. Prints the programs made."""
    found = projects.require_projects(directory)
    tools = find.toolchain(toolchain, arch, wave)

    def build_one(project: Path) -> Build:
        return build(project, tools, config.load(project, config_file))

    failed = 0
    with ThreadPoolExecutor(jobs) as pool:
        for result in pool.map(build_one, found):
            if len(found) == 1:
                click.echo(result.log, err=True, nl=False)
            if result.ok:
                click.echo("\n".join(map(str, result.programs() or [result.directory])))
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
