"""Which words stand for a vector type. CUDA's are plain structs; HIP's have constructors and operators."""

import re
from collections.abc import Mapping

from xlate.base.catalogue.libraries import libraries
from xlate.rules.unit import Unit

HEADER = "hip/vector_operators.h"
VECTOR = re.compile(r"(u?(?:char|short|int|long|longlong)|float|double)([1-4])")
_OTHER_NAMES = {name: vector for library in libraries().values() for name, vector in library.vector_types.items()}

Aliases = Mapping[str, set[str]]


def meanings(word: str, aliases: Aliases) -> set[str]:
    seen, pending = set(), [word]
    while pending:
        word = pending.pop()
        if word not in seen:
            seen.add(word)
            pending += aliases.get(word, ())
    return seen


def vector_shapes(unit: Unit, word: str, aliases: Aliases) -> set[tuple[str, int]]:
    """The (element type, length) of each built-in vector that `word` can stand for."""
    own = unit.names.globals
    found = (VECTOR.fullmatch(_OTHER_NAMES.get(name, name)) for name in meanings(word, aliases) if name not in own)
    return {(shape[1], int(shape[2])) for shape in found if shape}
