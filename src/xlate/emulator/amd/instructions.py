"""Rewrite the instructions that would mean something else on x86-64 than on AMD's GPUs."""

import re

from xlate.emulator.amd.ir import NAME, LackingError, Module, listed, type_in, value_in

_RESULT = rf"(%{NAME}) = "
_CONVERSION = re.compile(rf"{_RESULT}(fpto[su]i) (?:\w+ )*?(half|bfloat|float|double) (\S+) to i(\d+)")
_DIVISION = re.compile(rf"{_RESULT}([su]div|[su]rem) (?:exact )?(i8|i16|i32|i64) (.*), (%{NAME})")
_SHIFT = re.compile(rf"{_RESULT}(shl|lshr|ashr) (?:\w+ )*i(16|32|64) (.*), (%{NAME})")
_NARROW_POINTER = re.compile(rf"{_RESULT}inttoptr i32 (\S+) to ptr addrspace\(3\)")
_ASSEMBLY = re.compile(rf'(?:{_RESULT})?(?:tail )?call (.*?)\basm [a-z ]*("\d+"), "\d+"\((.*)')
_CACHE_MODE = r"off|[gsd]lc|sc[01]|nt|(?:th|scope):\w+"
_MEMORY = re.compile(rf"(?:flat|global|ds)_(load|read|store|write)_(\w+) \$0, \$1(?:,? +(?:{_CACHE_MODE}))* *")
_SIZES = {"byte": 8, "short": 16, "dword": 32, "dwordx2": 64, "dwordx4": 128}
_TYPE_SUFFIXES = {"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64"}


def rewrite(module: Module, line: str) -> list[str]:
    """The instructions that do on the CPU what one does on the GPU."""
    if found := _CONVERSION.fullmatch(line):
        return _to_integer(module, *found.groups())
    if found := _DIVISION.fullmatch(line):
        result, operation, kind, left, right = found.groups()
        return [f"{result} = call {kind} @xlate.{operation}.{kind}({kind} {left}, {kind} {right})"]
    if found := _SHIFT.fullmatch(line):
        (result, operation, bits, left, right), count = found.groups(), module.temporary()
        return [f"{count} = and i{bits} {right}, {int(bits) - 1}", f"{result} = {operation} i{bits} {left}, {count}"]
    if found := _NARROW_POINTER.fullmatch(line):
        return [f"{found[1]} = call ptr addrspace(3) @xlate.shared.at(i32 {found[2]})"]
    if found := _ASSEMBLY.match(line):
        return _assembly(module, found[1], type_in(found[2]), module.unquote(found[3]), listed(found[4]))
    if " = atomicrmw " in line or " = cmpxchg " in line:
        return ["call void @xlate.atomic()", line]
    return [] if "@llvm.experimental.noalias" in line else [line]


def _to_integer(module: Module, result: str, operation: str, real: str, value: str, size: str) -> list[str]:
    """AMD's instructions saturate, and take NaN for 0. Their 32 bits, or 16 from a half, are then cut or grown."""
    bits, is_narrow = int(size), real in ("half", "bfloat")
    if bits == 64 and not is_narrow:
        return [f"{result} = call i64 @xlate.{operation}.{real}({real} {value})"]
    native = bits if bits > 64 else 16 if real == "half" and bits <= 16 else 32
    operation = "fptosi" if bits < 16 else operation
    call = f"call i{native} @llvm.{operation}.sat.i{native}.{_TYPE_SUFFIXES[real]}({real} {value})"
    if native == bits:
        return [f"{result} = {call}"]
    converted = module.temporary()
    cast = "trunc" if bits < native else "sext" if operation == "fptosi" else "zext"
    return [f"{converted} = {call}", f"{result} = {cast} i{native} {converted} to i{bits}"]


def _assembly(module: Module, result: str | None, kind: str, text: str, operands: list[str]) -> list[str]:
    """rocPRIM has assembly for loads and stores that go past a cache, and waits for them."""
    statements = [each.strip() + " " for each in re.split(r"\\0A|;", text.replace("\\09", " "))]
    statements = [each for each in statements if each.strip() and not each.startswith(("s_wait", "s_nop"))]
    if not statements and result is None:
        return ["call void asm sideeffect {}, {}()".format(module.quote(""), module.quote("~{memory}"))]
    if not statements and len(operands) == 1 and type_in(operands[0]) == kind:
        return [f"{result} = freeze {kind} {value_in(operands[0])}"]
    access = _MEMORY.fullmatch(statements[0]) if len(statements) == 1 else None
    size = re.fullmatch(r"([su]?)(byte|short|dword(?:x[24])?)|([biu])(8|16|32|64|128)", access[2]) if access else None
    if not (access and size and operands and operands[0].startswith("ptr")):
        raise LackingError(f"the assembly `{' '.join(statements).strip()}`")
    bits, is_signed = _SIZES.get(size[2]) or int(size[4]), size[1] == "s" or size[3] == "i"
    # x86-64 moves an aligned vector at once, and an i128 in two halves.
    stored, moved = "<2 x i64>" if bits == 128 else f"i{bits}", module.temporary()
    if access[1] in ("load", "read"):
        cast = "bitcast" if not kind.startswith("i") or int(kind[1:]) == bits else "sext" if is_signed else "zext"
        return [f"{moved} = load volatile {stored}, {operands[0]}", f"{result} = {cast} {stored} {moved} to {kind}"]
    kind = type_in(operands[1])
    cast = "trunc" if kind.startswith("i") and int(kind[1:]) > bits else "bitcast"
    return [
        f"{moved} = {cast} {kind} {value_in(operands[1])} to {stored}",
        f"store volatile {stored} {moved}, {operands[0]}",
    ]
