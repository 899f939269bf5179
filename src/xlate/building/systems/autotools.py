"""A project with a configure script, or with the files from which autoreconf makes one."""

import os
from collections.abc import Iterator
from pathlib import Path

from xlate.base.locations import cpu_count
from xlate.building.systems.base import BuildSystem, Executable
from xlate.cpp.tokens import read_source
from xlate.porting.builds import autoconf
from xlate.project import projects

_QUERY = "--eval=xlate-query: ; @echo $(PROGRAMS); echo $(SUBDIRS)"


class Autotools(BuildSystem):
    """Builds by configure and make."""

    def configure_steps(self) -> list[list[str]]:
        directory, toolchain, steps = self.shell.directory, self.shell.toolchain, []
        projects.level_times(projects.walk(directory))
        if not (directory / "configure").is_file():
            self.shell.require("autoreconf")
            steps.append(["autoreconf", "--force", "--install"])
        # A project that finds no cuBLAS may leave out all of its programs, and not only those that need it.
        scripts = (read_source(path) for path in directory.iterdir() if projects.is_configure_script(path))
        answers = autoconf.answers("\n".join(scripts)) if toolchain.kind.language == "cuda" else {}
        variables = [f"{name}={value}" for name, value in answers.items()]
        # The host compiler links here, and needs the same leave as the toolchain's own.
        linking = [os.environ.get("LDFLAGS", ""), *(word for word in toolchain.link_flags if word.startswith("-Wl,"))]
        variables.append(f"LDFLAGS={' '.join(linking).strip()}")
        return [*steps, ["env", *variables, "sh", "./configure", *self.shell.settings.configure_args]]

    def build_steps(self) -> list[list[str]]:
        return [["make", "--keep-going", f"--jobs={cpu_count()}", *self.shell.settings.make_args]]

    def executables(self) -> list[Executable]:
        return list(self._under(Path()))

    def _under(self, directory: Path) -> Iterator[Executable]:
        asked = self.shell.run(["make", "-s", "--no-print-directory", "-C", str(directory), _QUERY, "xlate-query"])
        programs, children = ["", "", *asked.stdout.splitlines()][-2:] if asked.ok else ("", "")
        yield from (Executable(str(directory / name), str(directory)) for name in programs.split())
        for child in children.split():
            yield from self._under(directory / child) if child != "." else ()
