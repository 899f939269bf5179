"""Inline PTX as C++. `rules/ptx.tsv` gives each instruction's meaning; `support/common/ptx.h` has the helpers."""

import functools
import itertools
import re

from msgspec import Struct

from xlate.base.locations import RULES
from xlate.base.tables import table_rows
from xlate.cpp.edits import Part
from xlate.cpp.syntax.asm import Asm, Instruction, instructions
from xlate.cpp.tokens import Tokens

CARRY = "xlate_carry"
_NS = "xlate::ptx::"
_HINTS = re.compile(r"\.(?:global|const|nc|ca|cs|lu|wb|wt|weak|L[12]::\w+)\b|(?<=^st.global)\.cg|(?<=^st)\.cg")
_OPERAND = re.compile(r"%(\d+)\b")
_ADDRESS = re.compile(r"\[\s*(%?\w+)\s*(?:\+\s*(-?\w+)\s*)?\]")
_INTEGER = re.compile(r"-?(?:0[xX][0-9a-fA-F]+|0[bB][01]+|\d+)U?|-?\d+\.\d*(?:[eE][-+]?\d+)?")
_FLOAT_BITS = re.compile(r"0[fFdD]([0-9a-fA-F]{8}|[0-9a-fA-F]{16})")
_WIDER = {"s16": "s32", "u16": "u32", "s32": "s64", "u32": "u64"}


class UnsupportedPtxError(Exception):
    """The message says what cannot be translated."""


class Lowered(Struct, frozen=True):
    parts: list[Part]
    uses_carry: bool
    reads_outer_carry: bool
    """Whether it may read the carry flag before it sets it."""
    leaves_carry: bool
    """Whether it ends by setting the flag, as if for a later statement."""


@functools.cache
def _table() -> dict[str, tuple[list[str], str]]:
    """Opcode or special register to (operand types, expression)."""
    table = {}
    for opcodes, types, operands, expression in table_rows(RULES / "ptx.tsv"):
        modes = ("rn", "rz", "rp", "rm") if ".R" in opcodes else ("rn",)
        for opcode, type_, mode in itertools.product(opcodes.split(), types.split(), modes):
            kinds = [{"T": type_, "W": _WIDER.get(type_, "")}.get(kind, kind) for kind in operands.split()]
            code = expression.replace("@R", "@" + {"rp": "ru", "rm": "rd"}.get(mode, mode)).replace("@", _NS)
            table[opcode.replace(".T", f".{type_}").replace(".R", f".{mode}")] = kinds, code
    return table


def _cast(type_: str, value: str) -> str:
    return f"bool({value})" if type_ == "pred" else f"{_NS}{type_.replace('b', 'u')}({value})"


class _Statement:
    """Builds C++ in which `%N` still stands for the statement's operands."""

    def __init__(self, carry: str) -> None:
        self.registers: set[str] = set()
        self.uses_carry = self.reads_outer_carry = self.leaves_carry = False
        self._carry, self._has_set_carry = carry, False

    def translate(self, instruction: Instruction) -> str:
        opcode, operands = instruction.opcode, instruction.operands
        if opcode in ("{", "}"):
            return opcode
        if opcode.startswith(".reg"):
            return self._declare(f"{opcode[4:]} {', '.join(operands)}")
        self._note_carry(instruction)
        code = self._vector(opcode, operands) if "{" in "".join(operands) else self._scalar(opcode, operands)
        return f"if ({self._value(instruction.guard, 'pred')}) {{ {code} }}" if instruction.guard else code

    def _note_carry(self, instruction: Instruction) -> None:
        reads, writes = instruction.opcode.startswith(("addc", "subc", "madc")), ".cc" in instruction.opcode
        if reads or writes:
            self.uses_carry, self.leaves_carry = True, writes
            # An instruction that its guard skips passes the earlier flag on.
            self.reads_outer_carry |= (reads or bool(instruction.guard)) and not self._has_set_carry
            self._has_set_carry |= writes

    def _declare(self, text: str) -> str:
        found = re.fullmatch(r"\s*\.(pred|[busf](?:8|16|32|64))\s+([%\w<>, ]+)", text)
        if not found:
            raise UnsupportedPtxError(f"the declaration `.reg {text.strip()}`")
        names = []
        for name, count in re.findall(r"(%?\w+)(?:<(\d{1,3})>)?", found[2]):
            names += [f"{name}{number}" for number in range(int(count))] if count else [name]
        self.registers.update(names)
        return " ".join(f"auto {self._place(name)} = {_cast(found[1], '0')};" for name in names)

    def _place(self, operand: str) -> str:
        if operand in self.registers:
            return "xlate_reg_" + operand.lstrip("%")
        if _OPERAND.fullmatch(operand):
            return operand
        raise UnsupportedPtxError(f"the operand `{operand}`")

    def _value(self, operand: str, type_: str) -> str:
        if operand.startswith("!"):
            return "!" + self._value(operand[1:], type_)
        if address := _ADDRESS.fullmatch(operand):
            offset = f", {address[2]}" if address[2] else ""
            return f"{_NS}at<decltype({_cast(type_, '0')})>({self._place(address[1])}{offset})"
        if bits := _FLOAT_BITS.fullmatch(operand):
            return _cast(type_, f"0x{bits[1]}{'u' if len(bits[1]) == 8 else 'ull'}")
        if _INTEGER.fullmatch(operand):
            return _cast(type_, f"double({operand})" if type_[0] == "f" else operand)
        if operand in _table() and operand not in self.registers:
            return _cast(type_, _table()[operand][1])
        return _cast(type_, self._place(operand))

    def _scalar(self, opcode: str, operands: tuple[str, ...]) -> str:
        types, expression = _table().get(_HINTS.sub("", opcode), ([], ""))
        has_result = types[:1] != ["-"]
        types = types if has_result else types[1:]
        if not expression or len(types) != len(operands):
            raise UnsupportedPtxError(f"the instruction `{opcode}`")
        values = [self._value(*pair) for pair in list(zip(operands, types, strict=True))[has_result:]]
        code = re.sub(r"\$(\d)", lambda number: values[int(number[1]) - 1], expression).replace("$c", self._carry)
        if not has_result:
            return f"{code};"
        moved = expression == "$1" and types[0] == types[1]
        return f"{_NS}set({self._place(operands[0])}, {code if moved else _cast(types[0], code)});"

    def _vector(self, opcode: str, operands: tuple[str, ...]) -> str:
        """Vector loads and stores, and `mov` to pack or unpack a register."""
        unpack = operands[0].startswith("{")
        shape = re.fullmatch(r"((?:ld|st)(?:\.\w+)*)\.v[24]\.(\w(\d+))|mov\.b(32|64)", _HINTS.sub("", opcode))
        if not shape or len(operands) != 2:
            raise UnsupportedPtxError(f"the instruction `{opcode}`")
        listed, other = operands if unpack else operands[::-1]
        items = [item.strip() for item in listed[1:-1].split(",")]
        if shape[4]:
            whole, width = f"u{shape[4]}", int(shape[4]) // len(items)
            if not unpack:
                pieces = (
                    f"{_cast(whole, self._value(item, f'u{width}'))} << {n * width}" for n, item in enumerate(items)
                )
                return f"{_NS}set({self._place(other)}, {_cast(whole, ' | '.join(pieces))});"
            sets = (
                f"{_NS}set({self._place(item)}, {_cast(f'u{width}', f'xlate_whole >> {n * width}')});"
                for n, item in enumerate(items)
                if item != "_"
            )
            return f"{{ auto xlate_whole = {self._value(other, whole)}; {' '.join(sets)} }}"
        address = _ADDRESS.fullmatch(other)
        if not address:
            raise UnsupportedPtxError(f"the operand `{other}`")
        pairs = [
            (item, f"[{address[1]}+{int(address[2] or '0', 0) + n * int(shape[3]) // 8}]")
            for n, item in enumerate(items)
        ]
        return " ".join(self._scalar(f"{shape[1]}.{shape[2]}", pair if unpack else pair[::-1]) for pair in pairs)


def lower(tokens: Tokens, asm: Asm, *, carry: str | None = None) -> Lowered:
    """One line of C++ that does what `asm` does and, like it, wants a `;` after it.

    `carry` is the C++ for a carry flag that outlives the statement. Without it, the statement has its own.
    """
    listed = instructions(asm.template) if asm.literal else None
    if listed is None:
        raise UnsupportedPtxError("a template with labels, or one that macros build")
    statement = _Statement(carry or CARRY)
    code = [statement.translate(instruction) for instruction in listed]
    used = [int(number) for number in _OPERAND.findall(" ".join(code))]
    if any(number >= len(asm.operands) for number in used):
        raise UnsupportedPtxError("a reference to an operand that is not given")
    if statement.uses_carry and not carry:
        code.insert(0, f"bool {CARRY} = false;")
    spans = [tokens.extent(operand.expression) for operand in asm.operands]
    parts: list[Part] = []
    is_one_call = len(code) == 1 and code[0].count(";") == 1 and code[0].endswith(";")
    # A call in an operand may set the carry flag, and must come before the instruction reads that.
    may_set_carry = any("(" in tokens.text[slice(*operand.expression)] for operand in asm.operands)
    if is_one_call and sorted(used) == list(range(len(spans))) and not (statement.uses_carry and may_set_carry):
        for place, piece in enumerate(_OPERAND.split(code[0][:-1])):
            parts.append(spans[int(piece)] if place % 2 else piece)
    else:
        # Inputs are read once, before any output is written.
        parts.append("do { ")
        for number, (operand, span) in enumerate(zip(asm.operands, spans, strict=True)):
            kind = "auto &" if operand.constraint[:1] in ("=", "+") else "const auto "
            parts += [f"{kind}xlate_op{number} = ", span, "; "]
        parts.append(_OPERAND.sub(r"xlate_op\1", " ".join(code)) + " } while (0)")
    return Lowered(parts, statement.uses_carry, statement.reads_outer_carry, statement.leaves_carry)
