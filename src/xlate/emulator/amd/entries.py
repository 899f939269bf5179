"""What the run-time library needs of each kernel: an entry that takes its arguments as bytes, and their layout."""

import re
from dataclasses import dataclass
from typing import Any

import yaml

from xlate.emulator.amd.ir import NAME, Function, Module, listed, type_in


@dataclass(frozen=True)
class Kernel:
    """A kernel as AMD's compiler describes it in its code object."""

    name: str
    sizes: tuple[int, ...]
    """The numbers of a `KernelRecord` from `lanes` to `registers`."""
    arguments: tuple[tuple[int, int], ...]
    """The offset and the size of each."""


_SIZES = "wavefront_size max_flat_workgroup_size group_segment_fixed_size private_segment_fixed_size vgpr_count".split()


def read_kernels(notes: str) -> dict[str, Kernel]:
    """From what `llvm-readelf --notes` prints of a code object."""
    document = re.search(r"(?ms)^\s*---$(.*?)^\.\.\.$", notes)
    # A kernel may be called `true` or `null`, so all values are read as text.
    described: Any = yaml.load(document[1], getattr(yaml, "CBaseLoader", yaml.BaseLoader)) if document else {}
    kernels = {}
    for each in described.get("amdhsa.kernels", ()):
        own = (argument for argument in each.get(".args", ()) if not argument[".value_kind"].startswith("hidden_"))
        arguments = tuple((int(argument[".offset"]), int(argument[".size"])) for argument in own)
        kernels[each[".name"]] = Kernel(each[".name"], tuple(int(each[f".{key}"]) for key in _SIZES), arguments)
    return kernels


def with_record(module: Module, kernel: Function, line: str) -> str:
    """A line outside functions. If it defines a variable with the kernel's address, that becomes its record's."""
    address = f" ptr @{kernel.name},"
    if address not in line or not line.startswith("@"):
        return line
    return line.replace(address, f" ptr @{module.quote(f'xlate.kernel.{module.unquote(kernel.name)}')},")


def entry(module: Module, function: Function, kernel: Kernel) -> list[str]:
    """The lines that define a kernel's entry, and its `KernelRecord` as runtime/dispatch.h declares it."""
    start, text, record = (f"@{module.quote(f'xlate.{part}.{kernel.name}')}" for part in ("entry", "name", "kernel"))
    parameters = listed(re.split(rf"@{NAME}\(", function.head, maxsplit=1)[1])
    lines, given = [f"define internal void {start}(ptr %all) nounwind {{"], []
    for number, (parameter, (offset, _)) in enumerate(zip(parameters, kernel.arguments, strict=True)):
        lines.append(f"%at{number} = getelementptr i8, ptr %all, i64 {offset}")
        if by_reference := re.search(r"byref\(.*?\)", parameter):
            given.append(f"ptr {by_reference[0]} %at{number}")
        else:
            lines.append(f"%value{number} = load {type_in(parameter)}, ptr %at{number}, align 1")
            given.append(f"{type_in(parameter)} %value{number}")
    lines += [f"call void @{function.name}({', '.join(given)}) alwaysinline", "ret void", "}"]
    size = max((offset + size for offset, size in kernel.arguments), default=0)
    numbers = [*kernel.sizes, size, len(kernel.arguments), *(number for pair in kernel.arguments for number in pair)]
    array = f"[{len(numbers)} x i32]"
    listing = ", ".join(f"i32 {number}" for number in numbers)
    name = kernel.name.encode()
    characters = module.quote("".join(f"\\{byte:02X}" for byte in name + b"\0"))
    return [
        *lines,
        f"{text} = private constant [{len(name) + 1} x i8] c{characters}",
        f"{record} = constant {{ ptr, ptr, {array} }} {{ ptr {start}, ptr {text}, {array} [{listing}] }}",
    ]
