"""What the user says of a translation: the files to leave alone, and the macros that the build has."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from xlate.base import lazy
from xlate.base.errors import InputError
from xlate.project.config import Settings, anchored


class Choices(NamedTuple):
    """Those of one command. Each project's `xlate.toml` adds to them."""

    macros: Mapping[str, str | None] = {}
    """The value of each `-D`, and None for each `-U`."""
    exclude: tuple[str, ...] = ()
    """Patterns for absolute paths."""
    settings: Settings | None = None
    """To be used in place of those of `xlate.toml`."""
    single_source: bool = False


def choices_of(
    sources: Sequence[Path], defines: Iterable[str] = (), undefines: Iterable[str] = (), exclude: Iterable[str] = ()
) -> Choices:
    """From a command's options. A pattern counts from each source, and from the current directory."""
    macros: dict[str, str | None] = {
        name: value if equals else "1" for name, equals, value in (each.partition("=") for each in defines)
    }
    macros |= dict.fromkeys(undefines)
    for name in macros:
        if not name.isidentifier():
            raise InputError(f"`{name}` is not the name of a macro")
    homes = [source if source.is_dir() else source.parent for source in sources]
    patterns = (
        anchored(each, home)
        for each in exclude
        for home in (*homes, *([Path.cwd()] if "/" in each.rstrip("/") else []))
    )
    return Choices(macros, tuple(patterns))


@functools.cache
def matcher(patterns: tuple[str, ...]) -> Callable[[Path], bool]:
    """Tells the paths that some of git's kind of patterns exclude."""
    if not patterns:
        return lambda path: False
    spec = lazy.load("pathspec").GitIgnoreSpec.from_lines(patterns)
    return lambda path: bool(spec.match_file(path))
