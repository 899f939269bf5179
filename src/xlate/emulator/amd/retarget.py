"""Turn the IR that AMD's compiler has optimised for a GPU into IR for x86-64 that computes the same."""

import re
from collections.abc import Callable, Mapping

from xlate.emulator.amd import convergence, entries, instructions, library_calls, lockstep
from xlate.emulator.amd.ir import NAME, Module, type_in
from xlate.emulator.amd.library_calls import DeviceLibrary

_SHARED_VARIABLE = re.compile(rf"(@{NAME}) = (.*?)addrspace\(3\) (?:externally_initialized )?global (.*)")
_SHARED, _SHARED_TYPE = "@module.shared", "%module.shared"
_DYNAMIC_SHARED_BYTES = 64 << 10
_METADATA = re.compile(r",? ![-\w.]+ !\d+")
# AMD's optimiser has made use of these promises. A second one must not make more of them than the GPU's code does.
_PROMISES = (
    "nsw nuw nusw inbounds nneg exact disjoint samesign nnan ninf nsz arcp afn reassoc noundef noalias nonnull "
    "externally_initialized inreg amdgpu_kernel amdgpu_gfx"
).split()
_FOR_X86 = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"externally_initialized constant", "global"),
        (rf" (?:{'|'.join(_PROMISES)}|(?:range|nofpclass|dereferenceable\w*)\([^()]*\))(?=[ ,)])", ""),
        (r",? addrspace\(\d+\)| syncscope\(\"\d+\"\)", ""),
        (r"\baddrspacecast\b", "bitcast"),
        (r"(?<= )fast(?= )", "contract"),
        # These order -0 before +0, as AMD's instructions do.
        (r"@llvm\.(min|max)num\.", r"@llvm.\1imumnum."),
    )
]
_KEEPS_ALIGNMENT = re.compile(r"\b(alloca|atomic|atomicrmw|cmpxchg) ")


def retarget(text: str, kernels: Mapping[str, entries.Kernel], library: DeviceLibrary, *, in_lockstep: bool) -> str:
    """With `in_lockstep`, lanes keep step around global memory too. Raises LackingError."""
    module = Module(text)
    module.others = [line for line in module.others if not line.startswith(("!", "target "))]
    _change_lines(module, lambda line: _METADATA.sub("", line))
    for block in (block for function in module.functions for block in function.blocks):
        block.lines = [new for line in block.lines for new in instructions.rewrite(module, line)]
    _keep_lanes_together(module, library, in_lockstep)
    _gather_shared_memory(module)
    _change_lines(module, _for_x86)
    for function in module.functions:
        # A GPU loads a vector from any address.
        function.head = re.sub(r" align \d+", "", function.head)
        for block in function.blocks:
            block.lines = [_unaligned(line) for line in block.lines]
    library_calls.connect(module, library)
    for function in (each for each in module.functions if module.unquote(each.name) in kernels):
        function.head = re.sub(r"^define .*?void @", "define internal void @", function.head).replace(" comdat", "")
        module.others = [entries.with_record(module, function, line) for line in module.others]
        module.others += entries.entry(module, function, kernels[module.unquote(function.name)])
    return str(module)


def _change_lines(module: Module, change: Callable[[str], str]) -> None:
    module.others = list(map(change, module.others))
    for function in module.functions:
        function.head = change(function.head)
        for block in function.blocks:
            block.lines = change("\n".join(block.lines)).split("\n")


def _keep_lanes_together(module: Module, library: DeviceLibrary, everywhere: bool) -> None:
    if not any(f"{lockstep.STEP}(" in line for line in module.others):
        module.others.append(f"declare void {lockstep.STEP}()")
    declared = library_calls.declarations(module).values()
    meetings = {f"@{each.name}" for each in declared if library.is_meeting(each.name)}
    dynamic = {found[1] for found in _shared_variables(module) if _is_dynamic(found)}
    for function in module.functions:
        lockstep.Lockstep(function, meetings, dynamic, everywhere=everywhere).add_steps()
    convergence.add_places(module, meetings)


def _shared_variables(module: Module) -> list[re.Match[str]]:
    return [found for line in module.others if (found := _SHARED_VARIABLE.match(line))]


def _is_dynamic(variable: re.Match[str]) -> bool:
    return "external " in variable[2]


def _gather_shared_memory(module: Module) -> None:
    """Make all shared variables members of one, of which each host thread has a copy. It runs one block at a time."""
    variables, members = _shared_variables(module), list[str]()
    places: dict[str, int] = {}
    for found in (each for each in variables if not _is_dynamic(each)):
        alignment = re.search(r", align (\d+)", found[3])
        members += [f"[0 x <{alignment[1] if alignment else 16} x i8>]", type_in(found[3])]
        places[found[1]] = len(members) - 1
    members += ["[0 x <256 x i8>]", f"[{_DYNAMIC_SHARED_BYTES} x i8]"]
    places |= {found[1]: len(members) - 1 for found in variables if _is_dynamic(found)}

    def address(found: re.Match[str]) -> str:
        member = places.get(found[0])
        return found[0] if member is None else f"getelementptr ({_SHARED_TYPE}, ptr {_SHARED}, i32 0, i32 {member})"

    module.others = [line for line in module.others if not _SHARED_VARIABLE.match(line)]
    _change_lines(module, lambda text: re.sub(rf"@{NAME}", address, text))
    # After the types that it holds, and before the first use.
    after_types = max((place + 1 for place, line in enumerate(module.others) if " = type " in line), default=1)
    module.others.insert(after_types, f"{_SHARED_TYPE} = type {{ {', '.join(members)} }}")
    module.others += [
        f"{_SHARED} = hidden thread_local(localdynamic) global {_SHARED_TYPE} zeroinitializer, align 1024",
        f"define hidden ptr @module.shared.start() {{ ret ptr {_SHARED} }}",
        f"define hidden ptr @module.shared.end() {{ ret ptr getelementptr ({_SHARED_TYPE}, ptr {_SHARED}, i32 1) }}",
    ]


def _for_x86(text: str) -> str:
    if text.startswith("attributes "):
        # What a function is said not to touch no longer holds, now that it asks the scheduler.
        return f"{text.partition('{')[0]}{{ nounwind {'strictfp' if ' strictfp' in text else ''} }}"
    for pattern, replacement in _FOR_X86:
        text = pattern.sub(replacement, text)
    return text


def _unaligned(line: str) -> str:
    return line if " align " not in line or _KEEPS_ALIGNMENT.search(line) else re.sub(r" align \d+", " align 1", line)
