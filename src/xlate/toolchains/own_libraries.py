"""xlate's own C++ libraries, each compiled once for a host compiler and kept in the cache."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from xlate.base import cache_entries, process
from xlate.base.errors import BrokenEnvironmentError
from xlate.base.locations import cache_dir

Command = Sequence[str | Path]


def compiled_once(
    name: str, commands: Sequence[Command], inputs: Iterable[Path], files: Mapping[str, str] | None = None
) -> Path:
    """A directory in which `commands` have run, after `files` were written there. In those, `@HERE@` is its path.

    The first command starts with the compiler. `inputs` are all the sources that they read. Raises
    BrokenEnvironmentError if one fails.
    """
    words = [[word.name if isinstance(word, Path) else word for word in command] for command in commands]
    identity = ascii((words, files, Path(commands[0][0]).stat().st_mtime_ns)).encode()
    digest = hashlib.sha256(identity + b"".join(path.read_bytes() for path in sorted(inputs))).hexdigest()

    def make(directory: Path) -> None:
        for file, text in (files or {}).items():
            (directory / file).write_text(text.replace("@HERE@", str(directory)))
        for command in commands:
            outcome = process.run(command, cwd=directory, timeout=600)
            if not outcome.ok:
                detail = outcome.stderr.strip() or f"it ended with status {outcome.status}"
                raise BrokenEnvironmentError(f"{command[0]} cannot build the {name} library: {detail[:2000]}")

    return cache_entries.made_once(cache_dir() / name / digest[:12], make)
