"""Which types are vectors. CUDA's are plain structs; HIP's have constructors and operators."""

import re

from xlate.cpp.model.answers import Answer
from xlate.cpp.model.reading.entities import Entity, MacroParameter, TemplateParameter
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.model.types import Type
from xlate.porting.draft import Draft

HEADER = "hip/vector_operators.h"
_VECTOR = re.compile(r"(u?(?:char|short|int|long|longlong)|float|double)([1-4])")
_COMPLEX = dict.fromkeys(("cuComplex", "cuFloatComplex", "cufftComplex"), "float2") | dict.fromkeys(
    ("cuDoubleComplex", "cufftDoubleComplex"), "double2"
)
_STAYING_PLAIN = ("double4", "long4")
"""The ends of the names of those that hip/wide_vectors.h declares."""

Shape = tuple[str, int]
"""The type of a vector's elements, and their number."""


def uses_vectors(draft: Draft) -> bool:
    return any(_VECTOR.fullmatch(_COMPLEX.get(name, name)) for name in draft.names.used)


def vector_shapes(types: Answer[Type]) -> set[Shape]:
    """Those of the vectors among `types` that become HIP's."""
    names = (each.name for each in types.candidates if each.entity is None and not each.pointers)
    found = (_VECTOR.fullmatch(_COMPLEX.get(name, name)) for name in names if not name.endswith(_STAYING_PLAIN))
    return {(shape[1], int(shape[2])) for shape in found if shape}


def generic_parameter(draft: Draft, file: SourceFile, index: int) -> Entity | None:
    """The parameter of a template or a macro that a token names. Other programs may give it other types."""
    found = draft.program.names.meaning(file, index).resolved
    return found if isinstance(found, TemplateParameter | MacroParameter) else None
