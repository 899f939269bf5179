"""Write the macros of a single-source tree out, in a scratch copy. The probes then find HIP's calls by their names."""

import os
import re
from pathlib import Path

from xlate.cpp.edits import Edit, apply_edits
from xlate.cpp.tokens import Tokens, read_source
from xlate.porting import support
from xlate.porting.hip.single_source import HEADER
from xlate.project import projects


def spell_as_hip(tree: Path) -> None:
    sources = [
        path for path in projects.walk(tree) if projects.is_source(path) and not path.is_symlink() and path.is_file()
    ]
    headers = (path for path in sources if path.parts[-2:] == (support.DIRECTORY, HEADER))
    macros = dict(
        each for path in headers for each in re.findall(r"(?m)^#define (\w+) ([A-Za-z_]\S*)$", read_source(path))
    )
    for path in (each for each in sources if macros and support.DIRECTORY not in each.parts):
        tokens, before = Tokens(read_source(path)), path.stat()
        edits = (
            Edit(*tokens.extent((index, index + 1)), (macros[tokens.text[index]],), "")
            for index in tokens.find_any(macros)
        )
        path.write_bytes(apply_edits(tokens.source, edits).encode("latin-1"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
