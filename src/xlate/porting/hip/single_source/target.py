"""HIP as a target, in a tree that still builds as CUDA."""

from collections.abc import Iterator
from pathlib import Path

from xlate.base.diagnostics import Code, Diagnostic
from xlate.base.locations import SUPPORT
from xlate.cpp.edits import line_end
from xlate.cpp.syntax import directives
from xlate.cpp.tokens import Tokens, read_source
from xlate.porting import support
from xlate.porting.builds.compiler import BuildEdits
from xlate.porting.hip.includes import RUNTIME
from xlate.porting.hip.single_source import HEADER, SWITCH, weaving
from xlate.porting.hip.target import HipTarget
from xlate.porting.port import PortFile, shown_path
from xlate.project import projects
from xlate.project.builds import cmake
from xlate.project.references import ProjectFiles

_TOP = f"""\
// Written by `xlate hipify --single-source`. For HIP, it gives CUDA's names the meaning of their counterparts.
#pragma once

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
#define {SWITCH} 1
#include <{RUNTIME}>"""
_END = "#elif __has_include(<cuda_runtime.h>)\n#include <cuda_runtime.h>\n#endif\n"
_OPTION = f'option({SWITCH} "Build with HIP, and not with CUDA" $ENV{{{SWITCH}}})'


class SingleSourceTarget(HipTarget):
    def finished_source(self, path: Path) -> str:
        """A header that only needs the macros gets them from the file that includes it."""
        project, text = self.layout.owner[path], self.rewritten[path].tail
        is_compiled = path.suffix.lower() not in projects.HEADERS
        reached = (self.rewritten[each] for each in project.reachable([path]))
        uses_cuda = is_compiled and any(each.families or each.headers or each.in_shared_header for each in reached)
        if not uses_cuda and text == read_source(path):
            return text
        home, top = self.layout.place(project.directory), directives.top_of_file(Tokens(text))
        if home / support.DIRECTORY / HEADER not in self.port.files:
            content = "\n".join(self._header(project)).encode("latin-1")
            self.port.files[home / support.DIRECTORY / HEADER] = PortFile(
                SUPPORT / "hip/warp.h", content, generated=True
            )
        return text[:top] + support.include_line(HEADER, home, self.layout.place(path)) + line_end(text) + text[top:]

    def _header(self, project: ProjectFiles) -> Iterator[str]:
        """Each header is read only by the compilers whose files need it."""
        hosts = {
            path for path in project.sources if path.suffix.lower() in projects.HOST_UNITS and path not in self.units
        }
        readers = {
            "1": hosts.intersection(project.c_files),
            "defined(__cplusplus)": hosts,
            "defined(__HIPCC__)": project.sources,
        }
        done, macros = {f"#include <{RUNTIME}>"}, set[str]()
        yield _TOP
        for condition, files in readers.items():
            read = [self.rewritten[path] for path in sorted(project.reachable(files))]
            headers = {
                name
                for each in read
                for name in (*each.headers, *(each.root_headers if files is project.sources else ()))
            }
            wanted = [line for each in read for line in each.in_shared_header]
            macros.update(line for line in wanted if "#include" not in line)
            includes = [*wanted, *(f'#include "{name}"' for name in sorted(headers))]
            lines = [line for line in dict.fromkeys(includes) if line not in done and line not in macros]
            yield from [f"#if {condition}", *lines, "#endif"] if lines and condition != "1" else lines
            done.update(lines)
            self._carry(headers, project)
        yield from (
            line if line.startswith("#define cu") else f"#undef {line.split()[1]}\n{line}" for line in sorted(macros)
        )
        yield _END

    def build_file(self, path: Path, source: str) -> BuildEdits:
        project = self.layout.owner[path]
        if not (project.configure_scripts or path in project.setup_scripts):
            return super().build_file(path, source)
        reason, advice = (
            "only Makefiles and CMake files can be given a switch",
            "Port this project without --single-source.",
        )
        return BuildEdits([], [Diagnostic(shown_path(path), 1, 1, Code.UNSUPPORTED_BUILD, reason, advice)])

    def finished_build_file(self, path: Path, moved: str, ported: str) -> str:
        project = self.layout.owner[path]
        if path not in project.cmake_files:
            return weaving.weave(moved, ported, weaving.MAKE)
        woven = weaving.weave(moved, ported, weaving.CMAKE)
        first = next((each.head.start for each in cmake.commands(woven) if SWITCH in each.texts), None)
        is_top = first is not None and path == project.directory / "CMakeLists.txt"
        return woven[:first] + _OPTION + line_end(woven) + woven[first:] if is_top else woven
