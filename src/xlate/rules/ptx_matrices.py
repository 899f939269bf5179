"""PTX's `mma`, `ldmatrix` and `stmatrix` as calls of `support/common/ptx_matrices.h`."""

import re
from collections.abc import Sequence
from typing import Protocol

NAMESPACE = "xlate::ptx::"
_MMA = re.compile(
    r"mma\.sync\.aligned\.m(?:8|16)n8k\d+\.row\.col(?:\.rn)?\.(?P<d>f16|f32|f64|s32)"
    r"\.(?P<a>b?f16|tf32|f64|e4m3|e5m2|[su][48]|b1)\.(?P<b>\w+)\.(?P<c>\w+)(?:\.(?P<bits>xor|and)\.popc)?"
)
_MOVE = re.compile(r"(?P<way>ld|st)matrix(?:\.(?:sync|aligned|m8n8|x[124]|trans|b16|shared(?:::cta)?))+")
_SUMS = {"f32": "float", "f64": "double", "s32": "long long"}


class Operands(Protocol):
    """How a statement spells its operands in C++."""

    def value(self, operand: str, type_: str) -> str: ...

    def place(self, operand: str) -> str: ...

    def shared_address(self, operand: str, is_generic: bool) -> str: ...


def listed(operand: str) -> list[str]:
    """The items of `{a, b}`."""
    return [item.strip() for item in operand.strip("{}").split(",")]


def translate(opcode: str, operands: Sequence[str], spelling: Operands) -> str | None:
    """None for another instruction, or for a form that has no translation."""
    found = _MMA.fullmatch(opcode.replace(".satfinite", ""))
    # This shape of halves is four products, in a layout of its own.
    if found and len(operands) == 4 and not (".m8n8k4." in opcode and found["a"] == "f16"):
        return _set_all(operands[0], _product(found, operands, spelling, ".satfinite" in opcode), spelling)
    found = _MOVE.fullmatch(opcode)
    if not found or len(operands) != 2:
        return None
    words, address = operands if found["way"] == "ld" else operands[::-1]
    where = f"{spelling.shared_address(address, '.shared' not in opcode)}, {str('.trans' in opcode).lower()}"
    if found["way"] == "ld":
        return _set_all(words, f"{NAMESPACE}ldmatrix<{len(listed(words))}>({where})", spelling)
    return f"{NAMESPACE}stmatrix({where}, {_registers(words, 'u32', 'uint32_t', spelling)});"


def _product(types: re.Match[str], operands: Sequence[str], spelling: Operands, saturates: bool) -> str:
    word = ("f64", "double") if types["a"] == "f64" else ("u32", "uint32_t")
    a, b = (_registers(each, *word, spelling) for each in operands[1:3])
    if types["c"] in _SUMS:
        c = _registers(operands[3], types["c"], _SUMS[types["c"]], spelling)
    else:
        c = f"{NAMESPACE}from_halves({_registers(operands[3], *word, spelling)})"
    formats = (f"xlate::tiles::{types[each]}{'_xor' if types['bits'] == 'xor' else ''}" for each in "ab")
    product = f"{NAMESPACE}mma<{', '.join(formats)}>({a}, {b}, {c})"
    if types["d"] == "f16":
        return f"{NAMESPACE}to_halves({product})"
    return f"{NAMESPACE}saturated({product})" if saturates and types["d"] == "s32" else product


def _registers(operand: str, type_: str, in_cpp: str, spelling: Operands) -> str:
    values = [spelling.value(item, type_) for item in listed(operand)]
    return f"{NAMESPACE}registers<{in_cpp}, {len(values)}>{{{{{', '.join(values)}}}}}"


def _set_all(operand: str, call: str, spelling: Operands) -> str:
    sets = (f"{NAMESPACE}set({spelling.place(item)}, xlate_made.at[{n}]);" for n, item in enumerate(listed(operand)))
    return f"{{ const auto xlate_made = {call}; {' '.join(sets)} }}"
