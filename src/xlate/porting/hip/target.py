"""HIP as a target. Each file is rewritten by itself, and keeps its name."""

from collections.abc import Iterable
from pathlib import Path

from xlate.base.catalogue.libraries import libraries
from xlate.porting.builds.compiler import BuildEdits, Compiler
from xlate.porting.hip.includes import RUNTIME
from xlate.porting.hip.makefile import CFiles, HipMakefile, hipcc
from xlate.porting.hip.passes import PASSES
from xlate.porting.hip.setup_script import SetupScript
from xlate.porting.port import shown_path
from xlate.porting.target import Target
from xlate.project.references import ProjectFiles


class HipTarget(Target):
    passes = PASSES

    def makefile(self, path: Path, source: str) -> BuildEdits:
        project = self.layout.owner[path]
        usage = project.make_files[path].usage
        c_files = CFiles(bool(project.c_files), bool(self._families(project.reachable(project.c_files))))
        return HipMakefile(shown_path(path), source, self.compiler(project), usage, c_files)

    def compiler(self, project: ProjectFiles) -> Compiler:
        families = {"runtime", *self._families(project.sources)}
        return hipcc(project, max(each.hip_standard for name, each in libraries().items() if name in families))

    def setup_script(self, path: Path, source: str) -> BuildEdits:
        return SetupScript(shown_path(path), source, self.compiler(self.layout.owner[path]))

    def _families(self, files: Iterable[Path]) -> set[str]:
        return {family for path in files for family in self.rewritten[path].families}

    def finished_source(self, path: Path) -> str:
        """Add the runtime's header where nvcc would, and the support headers.

        A `.cu` file also includes those that its own headers need, so that they are first read at file scope even
        when the header is included inside a function or an `extern "C"` block.
        """
        project, own = self.layout.owner[path], self.rewritten[path]
        headers, lines = set(own.headers), []
        if path in self.units:
            reached = [self.rewritten[file] for file in project.reachable([path])]
            headers = headers.union(*(file.headers | file.root_headers for file in reached))
            if not own.has_runtime and (headers or any(file.families for file in reached)):
                lines.append(f"#include <{RUNTIME}>")
        return self._with_includes(path, headers, lines)
