"""conda-forge's packages."""

import asyncio
import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from xlate.base import lazy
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
