"""Where device code computes in double, which some of Intel's GPUs cannot. It ports as it is, so this is no caveat."""

import re
from collections.abc import Iterator

from xlate.cpp.tokens import Tokens, is_identifier
from xlate.porting.draft import Draft, each_file
from xlate.rules.unit import Unit

_TYPES = frozenset({"double", "double1", "double2", "double3", "double4", "cuDoubleComplex"})
_CONSTANT = re.compile(r"\d*\.\d*([eE][-+]?\d+)?|\d+[eE][-+]?\d+")
_OPERATORS = frozenset("+ - * / += -= *= /=".split())


@each_file
def find_double(draft: Draft, unit: Unit) -> None:
    """The first place in a file that plainly does. Only the GPU's compiler knows them all."""
    tokens, spaces = unit.tokens, draft.program.spaces
    constants = tokens.find_any(word for word in tokens.words if word != "." and _CONSTANT.fullmatch(word))
    written = sorted([*tokens.find_any(_TYPES), *(index for index in constants if _is_operand(tokens, index))])
    live = (index for index in written if unit.file.is_code(index) and not unit.is_dead(index))
    on_device = (index for index in live if spaces.is_marked(unit.file, index) and unit.is_device_code(index))
    unit.first_double = next(on_device, None) or next(_double_parameters(draft, unit), None)


def _is_operand(tokens: Tokens, index: int) -> bool:
    """Whether a constant widens its neighbour, as in `x * 0.3`. In `float x = -0.3` the compiler converts it."""
    before, after = tokens.at(index - 2), tokens.at(index + 2)
    if tokens.at(index - 1) in _OPERATORS and before != "return" and (is_identifier(before) or before in (")", "]")):
        return True
    return tokens.at(index - 1) != ")" and tokens.at(index + 1) in _OPERATORS and is_identifier(after)


def _double_parameters(draft: Draft, unit: Unit) -> Iterator[int]:
    """The parameters of kernels that hold a double, also by way of an alias, a macro or a template."""
    program = draft.program
    for function in program.spaces.device_functions if draft.analysis(_names_double) else ():
        if function.file is unit.file and function.is_kernel:
            for parameter in function.parameters:
                if any(each.name in _TYPES for each in program.types.of(parameter).candidates):
                    yield parameter.token


def _names_double(draft: Draft) -> bool:
    return any(not _TYPES.isdisjoint(file.tokens.words) for file in draft.program.files)
