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
from xlate.rules import ptx_matrices

CARRY = "xlate_carry"
_NS = ptx_matrices.NAMESPACE
_SHARED = re.compile(r"\.shared(?:::cta)?(?![\w:])")
_FASTER_ON_NVIDIA = re.compile(r"mma\.|(ld|st|mov)matrix\.|cp\.async")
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
    has_matrices: bool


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
        self._is_in_shared = False
        """Whether the instruction at hand has its first address in shared memory."""

    def translate(self, instruction: Instruction) -> str:
        opcode, operands = instruction.opcode, instruction.operands
        if opcode in ("{", "}"):
            return opcode
        if opcode.startswith(".reg"):
            return self._declare(f"{opcode[4:]} {', '.join(operands)}")
        self._note_carry(instruction)
        code = ptx_matrices.translate(opcode, operands, self) or self._plain(opcode, operands)
        return f"if ({self.value(instruction.guard, 'pred')}) {{ {code} }}" if instruction.guard else code

    def _plain(self, opcode: str, operands: tuple[str, ...]) -> str:
        self._is_in_shared = not opcode.startswith("cvta") and _SHARED.search(opcode) is not None
        opcode = _SHARED.sub("" if self._is_in_shared else ".shared", opcode)
        if _HINTS.sub("", opcode) in ("cp.async", "cp.async.cg") and len(operands) >= 3:
            return self._copy(opcode, operands)
        if opcode.startswith("shfl.sync") and "|" in operands[0]:
            value, is_inside = operands[0].split("|")
            test = self._scalar(opcode.replace(".b32", ".pred"), (is_inside.strip(), *operands[2:4]))
            return f"{test} {self._scalar(opcode, (value.strip(), *operands[1:]))}"
        return self._vector(opcode, operands) if "{" in "".join(operands) else self._scalar(opcode, operands)

    def _copy(self, opcode: str, operands: tuple[str, ...]) -> str:
        """`cp.async`. Its fourth operand is the number of bytes to read, or a predicate that says to read none."""
        to, size = self.value(operands[0], "u8"), self.value(operands[2], "u32")
        self._is_in_shared = False
        given = operands[3 : len(operands) - ("cache_hint" in opcode)]
        read = f"{_NS}bytes_to_read({size}, {self._own_type(given[0])})" if given else size
        return f"{_NS}copy({to}, {self.value(operands[1], 'u8')}, {size}, {read});"

    def _own_type(self, operand: str) -> str:
        return self.place(operand) if operand in self.registers else self.value(operand, "u32")

    def shared_address(self, operand: str, is_generic: bool) -> str:
        """The number that `[a + offset]` stands for."""
        self._is_in_shared = not is_generic
        return f"{_NS}to_shared({self.value(operand, 'u8')})"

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
        return " ".join(f"auto {self.place(name)} = {_cast(found[1], '0')};" for name in names)

    def place(self, operand: str) -> str:
        if operand in self.registers:
            return "xlate_reg_" + operand.lstrip("%")
        if _OPERAND.fullmatch(operand):
            return operand
        raise UnsupportedPtxError(f"the operand `{operand}`")

    def value(self, operand: str, type_: str) -> str:
        if operand.startswith("!"):
            return "!" + self.value(operand[1:], type_)
        if address := _ADDRESS.fullmatch(operand):
            offset = f", {address[2]}" if address[2] else ""
            function = "shared_at" if self._is_in_shared else "at"
            return f"{_NS}{function}<decltype({_cast(type_, '0')})>({self.place(address[1])}{offset})"
        if bits := _FLOAT_BITS.fullmatch(operand):
            return _cast(type_, f"0x{bits[1]}{'u' if len(bits[1]) == 8 else 'ull'}")
        if _INTEGER.fullmatch(operand):
            return _cast(type_, f"double({operand})" if type_[0] == "f" else operand)
        if operand in _table() and operand not in self.registers:
            return _cast(type_, _table()[operand][1])
        return _cast(type_, self.place(operand))

    def _scalar(self, opcode: str, operands: tuple[str, ...]) -> str:
        types, expression = _table().get(_HINTS.sub("", opcode), ([], ""))
        has_result = types[:1] != ["-"]
        types = types if has_result else types[1:]
        if not expression or len(types) != len(operands):
            raise UnsupportedPtxError(f"the instruction `{opcode}`")
        values = [self.value(*pair) for pair in list(zip(operands, types, strict=True))[has_result:]]
        code = re.sub(r"\$(\d)", lambda number: values[int(number[1]) - 1], expression).replace("$c", self._carry)
        if not has_result:
            return f"{code};"
        moved = expression == "$1" and types[0] == types[1]
        return f"{_NS}set({self.place(operands[0])}, {code if moved else _cast(types[0], code)});"

    def _vector(self, opcode: str, operands: tuple[str, ...]) -> str:
        """Vector loads and stores, and `mov` to pack or unpack a register."""
        unpack = operands[0].startswith("{")
        shape = re.fullmatch(r"((?:ld|st)(?:\.\w+)*)\.v[24]\.(\w(\d+))|mov\.b(32|64)", _HINTS.sub("", opcode))
        if not shape or len(operands) != 2:
            raise UnsupportedPtxError(f"the instruction `{opcode}`")
        listed, other = operands if unpack else operands[::-1]
        items = ptx_matrices.listed(listed)
        if shape[4]:
            whole, width = f"u{shape[4]}", int(shape[4]) // len(items)
            if not unpack:
                pieces = (
                    f"{_cast(whole, self.value(item, f'u{width}'))} << {n * width}" for n, item in enumerate(items)
                )
                return f"{_NS}set({self.place(other)}, {_cast(whole, ' | '.join(pieces))});"
            sets = (
                f"{_NS}set({self.place(item)}, {_cast(f'u{width}', f'xlate_whole >> {n * width}')});"
                for n, item in enumerate(items)
                if item != "_"
            )
            return f"{{ auto xlate_whole = {self.value(other, whole)}; {' '.join(sets)} }}"
        address = _ADDRESS.fullmatch(other)
        if not address:
            raise UnsupportedPtxError(f"the operand `{other}`")
        pairs = [
            (item, f"[{address[1]}+{int(address[2] or '0', 0) + n * int(shape[3]) // 8}]")
            for n, item in enumerate(items)
        ]
        return " ".join(self._scalar(f"{shape[1]}.{shape[2]}", pair if unpack else pair[::-1]) for pair in pairs)


def lower(tokens: Tokens, asm: Asm, *, carry: str | None = None, for_port: bool = False) -> Lowered:
    """One line of C++ that does what `asm` does and, like it, wants a `;` after it.

    `carry` is the C++ for a carry flag that outlives the statement. Without it, the statement has its own.
    A port keeps those instructions on NVIDIA for which C++ would be much slower there.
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
    is_kept = for_port and any(_FASTER_ON_NVIDIA.match(each.opcode) for each in listed)
    if (
        is_one_call
        and not is_kept
        and sorted(used) == list(range(len(spans)))
        and not (statement.uses_carry and may_set_carry)
    ):
        for place, piece in enumerate(_OPERAND.split(code[0][:-1])):
            parts.append(spans[int(piece)] if place % 2 else piece)
    else:
        # Inputs are read once, before any output is written.
        parts.append("do { ")
        for number, (operand, span) in enumerate(zip(asm.operands, spans, strict=True)):
            kind = "auto &" if operand.constraint[:1] in ("=", "+") else "const auto "
            parts += [f"{kind}xlate_op{number} = ", span, "; "]
        body = _OPERAND.sub(r"xlate_op\1", " ".join(code))
        parts.append((f"XLATE_PTX_OR({_as_asm(asm)}, {body})" if is_kept else body) + " } while (0)")
    has_matrices = any(re.match(r"mma\.|\w+matrix\.", each.opcode) for each in listed)
    return Lowered(parts, statement.uses_carry, statement.reads_outer_carry, statement.leaves_carry, has_matrices)


def _as_asm(asm: Asm) -> str:
    """What follows `asm volatile` in a statement whose operands have been given names."""
    named = [f'"{operand.constraint}"(xlate_op{number})' for number, operand in enumerate(asm.operands)]
    outputs = sum(operand.constraint[:1] in ("=", "+") for operand in asm.operands)
    template = " ".join(asm.template.replace("\n", "\\n").split())
    return f'("{template}" : {", ".join(named[:outputs])} : {", ".join(named[outputs:])} : "memory")'
