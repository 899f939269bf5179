"""A project with a Makefile."""

import re

from xlate.building.systems.base import BuildSystem


class Make(BuildSystem):
    """Builds by the project's Makefile."""

    def build_steps(self) -> list[list[str]]:
        return [["make", *self.shell.settings.make_args]]

    def recipe(self) -> list[str]:
        """What `make run` would do beyond what `make` does."""
        recipe, rebuild = self._dry_run("run"), self._dry_run()
        return [line for line in recipe if line not in rebuild] or recipe[-1:]

    def _dry_run(self, *goal: str) -> list[str]:
        outcome = self.shell.run(["make", *self.shell.settings.make_args, "--no-print-directory", "-n", "-s", *goal])
        lines = re.sub(r"\\\n\t?", "", outcome.stdout).splitlines() if outcome.ok else []
        return [line.strip() for line in lines if line.strip() and not line.lstrip().startswith("#")]
