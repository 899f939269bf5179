"""Unpack conda-forge and Python packages into a private prefix, without root."""

import asyncio
import multiprocessing
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from xlate.base import lazy, process
from xlate.base.errors import BrokenEnvironmentError


def _install_conda(specs: Sequence[str], prefix: Path, dependencies: bool) -> None:
    rattler = lazy.load("rattler")

    async def solve_and_install() -> None:
        records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
        named = {spec.partition("=")[0] for spec in specs}
        chosen = [record for record in records if dependencies or record.name.normalized in named]
        await rattler.install(chosen, prefix, show_progress=False)

    try:
        asyncio.run(solve_and_install())
    except Exception as error:  # rattler's errors have no common base
        raise RuntimeError(str(error)) from None


def install_conda(specs: Sequence[str], prefix: Path, *, dependencies: bool = True) -> None:
    lazy.require("rattler", "this needs py-rattler: install xlate with its `toolchains` extra")
    # rattler's threads can crash an interpreter that shuts down. A forked child ends without doing so.
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as child:
        try:
            child.submit(_install_conda, specs, prefix, dependencies).result()
        except RuntimeError as error:
            raise BrokenEnvironmentError(f"could not install {', '.join(specs)} from conda-forge: {error}") from error


def checked(*command: str | Path) -> str:
    """Run a step of an installation, and return its output."""
    outcome = process.run(command, timeout=1800)
    if not outcome.ok:
        raise BrokenEnvironmentError(f"{command[0]} failed:\n{outcome.stderr.strip()}")
    return outcome.stdout


def unpack_wheels(specs: Sequence[str], prefix: Path) -> None:
    """Unpack the headers and libraries of wheels into `prefix`, and add the links that a linker needs."""
    lazy.require("pip", f"this needs pip. Run `{sys.executable} -m ensurepip`.")
    with tempfile.TemporaryDirectory() as name:
        checked(sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--dest", name, *specs)
        for wheel in Path(name).glob("*.whl"):
            with zipfile.ZipFile(wheel) as archive:
                for member in archive.infolist():
                    if path := member.filename.partition(".data/data/")[2]:
                        member.filename = path
                        archive.extract(member, prefix)
    for library in prefix.glob("lib/*.so.*"):
        library.with_suffix("").symlink_to(library.name)
