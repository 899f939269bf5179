"""HIP as a target. Each file is rewritten by itself, and keeps its name."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from xlate.rewrite.edits import line_end
from xlate.translate import support
from xlate.translate.builds.compiler import BuildEdits, Compiler
from xlate.translate.hip.includes import RUNTIME
from xlate.translate.hip.makefile import HipMakefile, hipcc
from xlate.translate.hip.source import rewrite_source
from xlate.translate.job import ProjectJob, Rewritten
from xlate.translate.port import shown_path
from xlate.translate.references import ProjectFiles
from xlate.translate.target import Target
from xlate.translate.workers import parallel_map


class HipTarget(Target):
    def rewrite(self, work: Sequence[ProjectJob], jobs: int) -> Iterator[tuple[Path, Rewritten]]:
        files = [job for project in work for job in project.files if job.path in project.owned]
        return zip((job.path for job in files), parallel_map(rewrite_source, files, self.rules, jobs), strict=True)

    def makefile(self, path: Path, source: str) -> BuildEdits:
        made = HipMakefile(shown_path(path), source, self.layout.owner[path].make_files[path].lines)
        return BuildEdits(made.edits, made.diagnostics)

    def compiler(self, project: ProjectFiles) -> Compiler:
        return hipcc(project.relocatable and not project.configure_scripts)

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
        home, place = self.layout.place(project.directory), self.layout.place(path)
        lines += [support.include_line(header, home, place) for header in sorted(headers)]
        lines = [line for line in lines if line.endswith(">") or line not in own.tail]
        self._carry(headers, project)
        return own.head + "".join(line + line_end(own.head + own.tail) for line in lines) + own.tail
