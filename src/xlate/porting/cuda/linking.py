"""Link the CUDA runtime in autoconf projects that look for it in nvcc's dry run, whose output has changed."""

from collections.abc import Iterator

from xlate.cpp.edits import Edit, line_end
from xlate.cpp.tokens import read_source
from xlate.porting.builds import autoconf
from xlate.project.references import ProjectFiles

_LINES = (
    "# The CUDA runtime, for links that the host compiler makes.",
    'if test -n "$NVCC"; then',
    """  xlate_search=`$NVCC -dryrun none.cu 2>&1 | sed -n 's/.* LIBRARIES=//p' | tr -d '"'`""",
    '  LIBS="$LIBS $xlate_search -lcudart_static -ldl -lpthread -lrt"',
    "fi",
    "",
)


def runtime_for_host_links(project: ProjectFiles, configure: str) -> Iterator[Edit]:
    """The edit that adds the runtime to LIBS in `configure`, if a script of the project reads a dry run."""
    scripts = {path for path in project.own if path.suffix == ".sh" and path.is_file()} | project.build_files
    end = autoconf.END.search(configure)
    if end and _LINES[0] not in configure and any("-dryrun" in read_source(path) for path in scripts):
        yield Edit(end.start(), end.start(), (line_end(configure).join(_LINES),), "runtime")
