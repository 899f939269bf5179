"""Make a kernel's function run its body once for every thread, and let launches by address find it."""

import re
from collections.abc import Iterator

from xlate.base.ranges import Ranges
from xlate.cpp.edits import Edit, Inside, insertion
from xlate.cpp.model.reading.entities import Function, Typed
from xlate.cpp.syntax.names import name_end
from xlate.emulator import constructs
from xlate.emulator.independence import Independence
from xlate.emulator.meetings import Meetings
from xlate.emulator.stretches.rewrite import barriers_of, body_for_block
from xlate.emulator.unit import Unit, body_of, parameter_words

_BY_ADDRESS = re.compile(r"(cuda|hip)(Launch(Cooperative)?Kernel(ExC?)?|KernelNodeParams)\b")
_RULE = "emulator"
_EMU = "xlate::emu::"


class Kernels:
    def __init__(self, unit: Unit, is_module: bool) -> None:
        self._unit, self._tokens = unit, unit.tokens
        self._kernels = list(filter(unit.program.spaces.is_kernel, unit.device_functions))
        self._launches_by_address = is_module or _BY_ADDRESS.search(unit.tokens.source) is not None
        self._check_none_is_missed()

    def _check_none_is_missed(self) -> None:
        """A kernel that is not lowered would run as one thread, and nothing would say so."""
        named = (each for each in self._unit.entities("__global__") if isinstance(each, Function | Typed) and each.name)
        declared = Ranges((each.declaration.first, each.declaration.stop) for each in named if each.declaration)
        if not all(map(declared.holds, self._tokens.find_all("__global__"))):
            raise ValueError("a kernel's declaration is not understood")

    def openings(self, meetings: Meetings, *, in_stretches: bool) -> Iterator[Edit]:
        """With `in_stretches`, a kernel that allows it gets a second body, which runs a whole block."""
        independence = Independence(self._unit)
        for kernel in self._kernels:
            takes_indices = independence.can_pass_indices(kernel)
            body = body_of(kernel)
            barriers = barriers_of(self._unit, kernel)
            only_computes = (
                takes_indices and not meetings.of_lanes.any_in(body) and independence.calls_nothing(kernel, barriers)
            )
            use = f"(void){self._registration(kernel)}; " if self._registers_inside(kernel) else ""
            is_alone = only_computes and not barriers
            opening = constructs.kernel_opening(kernel.name, first=use, takes_indices=takes_indices, is_alone=is_alone)
            yield insertion(self._tokens.start[body[0]], opening, _RULE)
            if only_computes and barriers and in_stretches and (parts := body_for_block(self._unit, kernel, barriers)):
                extent = self._tokens.extent(body)
                yield Edit(*extent, (Inside(*extent), constructs.SECOND_BODY, *parts), _RULE, encloses=True)

    def closings(self) -> Iterator[Edit]:
        for kernel in self._kernels:
            first, stop = body_of(kernel)
            closing = constructs.KERNEL_CLOSING
            if not (kernel.is_template or kernel.is_qualified or "friend" in kernel.words):
                closing += f" static const bool *const xlate_kernel{first} = &{self._registration(kernel)};"
            yield insertion(self._tokens.end(stop - 1), closing, _RULE)

    def _registers_inside(self, kernel: Function) -> bool:
        """Only its own body can name each instance of a template, or the types in the head of `void a::kernel()`."""
        if not self._launches_by_address or not (kernel.is_template or kernel.is_qualified) or "friend" in kernel.words:
            return False
        is_hidden = any(each.name == kernel.name for each in (*kernel.parameters, *kernel.template))
        return not is_hidden and all(each.position == place for place, each in enumerate(kernel.template))

    def _registration(self, kernel: Function) -> str:
        name = " ".join(self._unit.words((kernel.token, name_end(self._tokens, kernel.token))))
        if kernel.template:
            at = self._tokens.at
            arguments = (f"{each.name}..." if at(each.token - 1) == "..." else each.name for each in kernel.template)
            name += f"<{', '.join(arguments)}>"
        return f"{_EMU}registered<void({' '.join(parameter_words(kernel))}), &{name} >"
