"""The `link` flags of the rules that applied in a project, added to its build files."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from xlate.base.diagnostics import Code, Diagnostic
from xlate.cpp.edits import Edit, line_end
from xlate.cpp.tokens import read_source
from xlate.porting.builds import autoconf
from xlate.porting.port import shown_path
from xlate.project import projects
from xlate.project.builds import cmake, makefile
from xlate.project.builds.makefile import Word
from xlate.project.builds.nvcc_usage import NvccUsage, end_of, program_of, recipe_commands
from xlate.project.references import ProjectFiles
from xlate.rules.rules import as_text

_MAKES_OWN_LINKER = re.compile(r"\$[({](LINK\.\w+|LD)[)}]")
_STOPS_BEFORE_LINK = re.compile(
    r"-(c|E|S|M|MM|V|h|dc|dw|dlink)|--?(lib|ptx|cubin|fatbin)|--(compile|device-c|device-w|device-link|version|help)"
)


class LinkFlags:
    """The edits for each build file of one project, and a caveat if no link step was found for the flags."""

    def __init__(self, project: ProjectFiles, wanted: Mapping[Path, Sequence[Sequence[str]]]) -> None:
        """`wanted` has, for each source, the flags of each rule that applied in it."""
        self.edits: dict[Path, list[Edit]] = {}
        self.diagnostics: list[Diagnostic] = []
        users = sorted(path for path in wanted if wanted[path])
        self._flags = " ".join(dict.fromkeys(" ".join(flags) for path in users for flags in wanted[path]))
        if users:
            self.edits = {path: list(self._edits_of(project, path)) for path in project.build_files}
            if not any(self.edits.values()):
                self._without_link_step(project, users[0])

    def _edits_of(self, project: ProjectFiles, path: Path) -> Iterator[Edit]:
        source = read_source(path)
        if path in project.make_files:
            for end in _ends_of_links(source, project.make_files[path].usage):
                yield _insertion(end, f" {self._flags}")
        elif path in project.configure_scripts:
            if after_checks := autoconf.END.search(source):
                yield _insertion(after_checks.start(), f'LIBS="$LIBS {self._flags}"{line_end(source)}')
        elif path == project.directory / "CMakeLists.txt":
            end = next(command.end for command in cmake.commands(source) if command.name == "project")
            yield _insertion(end, f"{line_end(source)}link_libraries({self._flags.replace('${', '$ENV{')})")

    def _without_link_step(self, project: ProjectFiles, user: Path) -> None:
        """make may link by its built-in rule, which takes LDLIBS."""
        reason = f"a rule asks for the link flags `{as_text(self._flags)}`, and no link command was found"
        advice = "Add them where the port is linked."
        for path in project.make_files.keys() & {project.directory / name for name in projects.MAKEFILES}:
            source = read_source(path)
            ending = line_end(source)
            self.edits[path] = [_insertion(len(source), f"{ending}LDLIBS += {self._flags}{ending}")]
            advice = "They were added to LDLIBS; check that the link uses it."
        self.diagnostics.append(Diagnostic(shown_path(user), 1, 1, Code.BUILD_FLAG, reason, advice))


def _insertion(offset: int, text: str) -> Edit:
    return Edit(offset, offset, (text,), "link-flags")


def _ends_of_links(source: str, usage: NvccUsage) -> Iterator[int]:
    """The offset at which each link command of a Makefile ends. A library has to follow the objects that use it."""
    for line in makefile.parse(source):
        if line.kind == "recipe":
            yield from (end_of(words) for words in recipe_commands(line) if _is_link(words, usage))


def _is_link(words: Sequence[Word], usage: NvccUsage) -> bool:
    program = program_of(words).lstrip("(")
    if not (usage.may_be_nvcc(program) or usage.is_host_compiler(program) or _MAKES_OWN_LINKER.fullmatch(program)):
        return False
    return not any(map(_STOPS_BEFORE_LINK.fullmatch, usage.expanded(words)))
