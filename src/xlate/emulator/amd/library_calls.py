"""Lead a module's calls of AMD's intrinsics to the functions of device/ that stand for them."""

import re

from xlate.emulator.amd.ir import NAME, LackingError, Module, Signature, callee

_ONLY_ON_AMD = (
    "llvm.amdgcn.",
    "llvm.r600.",
    "__ockl_",
    "llvm.read_register",
    "llvm.read_volatile_register",
    "llvm.va_",
)
_FITS_64_BITS = re.compile(r"i(1|8|16|32|64)|half|bfloat|float|double|ptr|<2 x (i16|i32|half|bfloat|float)>")


class DeviceLibrary:
    """What device/library.cpp defines, read from its IR."""

    def __init__(self, text: str) -> None:
        module = Module(text)
        defined = [each for each in module.functions if each.name.startswith("xlate.")]
        self.signatures = {each.name: Signature.parse(each.head) for each in defined}
        self._meetings = {
            each.name for each in defined if any("arrive_in_lockstep" in (callee(line) or "") for line in each.lines())
        }

    def stand_in(self, name: str) -> Signature | None:
        """The function for an intrinsic, or for a function of AMD's device library."""
        own = re.sub(r"^(llvm\.|__)", "xlate.", name)
        if own == name:
            return None
        return self.signatures.get(own) or self.signatures.get(f"{own.rpartition('.')[0]}.any")

    def is_meeting(self, name: str) -> bool:
        found = self.stand_in(name)
        return found is not None and found.name in self._meetings


def declarations(module: Module) -> dict[str, Signature]:
    """The declaration of each function that a module calls and does not define, by its line."""
    return {line: Signature.parse(line) for line in module.others if line.startswith("declare ")}


def connect(module: Module, library: DeviceLibrary) -> None:
    """Raises LackingError, naming them, if some intrinsics have no function."""
    called = {callee(line) for function in module.functions for line in function.lines()}
    adapters, lacking, declared = {}, [], declarations(module)
    module.others = [line for line in module.others if line not in declared]
    for line, wanted in declared.items():
        given = library.stand_in(wanted.name)
        is_overload = given is not None and given.name.endswith(".any")
        if given and (not is_overload or all(map(_FITS_64_BITS.fullmatch, [wanted.result, *wanted.parameters]))):
            adapters[wanted.name] = f"adapted.{wanted.name}"
            module.others += _adapter(adapters[wanted.name], wanted, given)
        elif not wanted.name.startswith(_ONLY_ON_AMD):
            module.others.append(line)
        elif f"@{wanted.name}" in called:
            lacking.append(wanted.name)
    if lacking:
        raise LackingError(", ".join(lacking))
    module.others += [f"declare {s.result} @{s.name}({', '.join(s.parameters)})" for s in library.signatures.values()]
    for block in (block for function in module.functions for block in function.blocks):
        block.lines = [
            re.sub(rf"@({NAME})\(", lambda found: f"@{adapters.get(found[1], found[1])}(", line)
            if "call " in line
            else line
            for line in block.lines
        ]


def _adapter(name: str, wanted: Signature, given: Signature) -> list[str]:
    """A function with the types of `wanted` that calls `given`."""
    parameters = ", ".join(f"{kind} %p{number}" for number, kind in enumerate(wanted.parameters))
    lines, arguments = [f"define internal {wanted.result} @{name}({parameters}) alwaysinline nounwind {{"], []
    for number, (own, other) in enumerate(zip(wanted.parameters, given.parameters, strict=True)):
        lines += _reinterpret(f"%p{number}", own, f"%a{number}", other)
        arguments.append(f"{other} %a{number}")
    call = f"call {given.result} @{given.name}({', '.join(arguments)})"
    if wanted.result == "void":
        return [*lines, call, "ret void", "}"]
    returned = _reinterpret("%given", given.result, "%result", wanted.result)
    return [*lines, f"%given = {call}", *returned, f"ret {wanted.result} %result", "}"]


def _reinterpret(value: str, kind: str, result: str, wanted: str) -> list[str]:
    """The bytes of a value as another type, cut short or filled with zeros. The optimiser takes the memory away."""
    slot = f"{result}.slot"
    return [
        f"{slot} = alloca i128, align 16",
        f"store i128 0, ptr {slot}",
        f"store {kind} {value}, ptr {slot}",
        f"{result} = load {wanted}, ptr {slot}",
    ]
