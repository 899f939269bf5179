"""The example workflow, under GitHub Actions' linter."""

import os
import shutil
import subprocess

from helpers import REPOSITORY

from xlate.base.locations import locked, toolchains_dir
from xlate.toolchains.packages.conda import install_conda

EXAMPLES = REPOSITORY / "docs" / "examples"


def test_the_github_example_passes_actionlint():
    prefix = toolchains_dir() / "actionlint"
    with locked(prefix):
        if not (shutil.which("actionlint") or (prefix / "bin/actionlint").exists()):
            install_conda(["actionlint"], prefix)
    path = f"{os.environ['PATH']}:{prefix / 'bin'}"
    done = subprocess.run(["actionlint", EXAMPLES / "github-actions.yml"], env={"PATH": path}, capture_output=True)
    assert done.returncode == 0, done.stdout
