"""Find the line of a build's log that says why the build failed.

A log has many lines that only sound like errors: echoed commands, quoted source, warnings, a Makefile's own remarks,
and failures that make was told to ignore. So each tool's errors are known by their form, not by a word in them.
"""

import re
from collections.abc import Iterable, Sequence

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_MAKE = r"(?:\S*/)?g?make(?:\[\d+\])?"
_RECIPE_FAILED = re.compile(rf"{_MAKE}: \*\*\* \[.*\] .+")
_IGNORED = re.compile(rf"{_MAKE}: \[.*\] .* \(ignored\)")
_MAKE_GAVE_UP = re.compile(rf"(?:{_MAKE}|\S.*:\d+): \*\*\* (?!\[|Waiting for|Deleting).*")
_CONFIGURE_GAVE_UP = re.compile(r"configure: error: (?!in [`'].*:$).*")
_CMAKE_ERROR = re.compile(r"CMake Error\b.*")
_LINKER = r"(?:\S*[/-])?ld(?:\.\w+)?"
_TOOL_ERROR = re.compile(
    "|".join(
        (
            # gcc, clang, icpx and assemblers, then nvcc's front end, at a place in a file
            r"[^\s\"][^\"]*?(?::\d+|\(\d+\)): (?:(?:fatal|catastrophic|internal|internal compiler) )?[Ee]rror\b.*",
            # the same, and lld and gold, at no place
            r"(?:<[\w -]+>|[\w.+/-]+): (?:fatal |internal compiler )?error: .*",
            r"(?:nvcc|ptxas|nvlink|fatbinary|cicc)\b(?: .*, line \d+;)? +(?:fatal|error) *: .*",
            # GNU ld has no word for an error
            r"(?:\S.*: )?(?:undefined reference to|multiple definition of|relocation truncated to fit)\b.*",
            rf"{_LINKER}: ?(?!.*(?:in function|skipping incompatible|first defined here|NOTE: ))\S.*",
        )
    )
)
_OTHER_ERROR = re.compile(r"(?:error|ERROR|Error|LLVM ERROR|\w+Error|Catastrophic error|Command-line error)\b[^:]*: .*")
_NO_SUCH_COMMAND = re.compile(r".*: (?:(?:command )?not found|No such file or directory|Permission denied)")
_SHELL_CANNOT_RUN = ("Error 126", "Error 127")
_REMARK = re.compile(r"(?:echo|printf) |[^\"']*?\b(?:warning|note|remark)(?: #[\w-]+)? *: ")
_AFTERMATH = re.compile(r"command failed|ld returned \d|failed to execute|aborted due to errors")
_COMMAND = re.compile(r"(?!.*: )[A-Za-z./][\w./+-]* (?=(?:.* )?-\w|.*\w\.[a-z]).*")
_NO_NEWS = re.compile(rf"{_MAKE}: (?:Entering|Leaving|Target)|compilation terminated|\[ *\d+%\] |-- ")


def first_error(log: str) -> str:
    """The first real error of a failed build, on one line."""
    lines = [line.rstrip() for line in _COLOUR.sub("", log).splitlines() if line.strip()]
    if not lines:
        return "make printed nothing"
    failed = next((place for place, line in enumerate(lines) if _RECIPE_FAILED.fullmatch(line)), len(lines))
    start = max((place + 1 for place, line in enumerate(lines[:failed]) if _IGNORED.fullmatch(line)), default=0)
    said = lines[start:failed]
    found = _first(_CONFIGURE_GAVE_UP, said) or _of_cmake(said) or _first(_MAKE_GAVE_UP, said)
    if not found and failed < len(lines) and lines[failed].endswith(_SHELL_CANNOT_RUN):
        found = _first(_NO_SUCH_COMMAND, reversed(said))
    return (found or _of_tool(said) or _last_words(said, lines[failed : failed + 1]) or lines[-1]).strip()


def _first(pattern: re.Pattern[str], lines: Iterable[str]) -> str | None:
    return next(filter(pattern.fullmatch, lines), None)


def _of_cmake(lines: Sequence[str]) -> str | None:
    """CMake gives the place on one line, and indents the message below it."""
    for place, line in enumerate(lines):
        if _CMAKE_ERROR.fullmatch(line):
            for more in lines[place + 1 :]:
                if not more.startswith(" ") or line.endswith(".") or len(line) > 200:
                    break
                line += " " + more.strip()
            return line
    return None


def _of_tool(lines: Sequence[str]) -> str | None:
    """A compiler's or a linker's error. A driver's report that one of those failed serves only if there is no other."""
    errors = [line for line in lines if not _REMARK.match(line)]
    causes = [line for line in errors if not _AFTERMATH.search(line)]
    # A Makefile can print `error: ...` too, and go on. So that counts only after the last command that make echoed.
    echoed = max((place for place, line in enumerate(causes) if _COMMAND.fullmatch(line)), default=-1)
    return _first(_TOOL_ERROR, causes) or _first(_OTHER_ERROR, causes[echoed + 1 :]) or _first(_TOOL_ERROR, errors)


def _last_words(said: Sequence[str], failure: Sequence[str]) -> str:
    """For a command that is no compiler: the last that it or make printed, and how make says that it ended."""
    return "; ".join([*[line.strip() for line in said if not _NO_NEWS.match(line)][-1:], *failure])
