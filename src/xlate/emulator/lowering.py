"""Turn preprocessed CUDA or HIP into C++ for the emulator. include/lowering.h has what the result calls.

A launch becomes an ordinary call, so overloads, conversions and default arguments are the compiler's business. The
kernel's own function then runs its body once for every thread.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from xlate.base.ranges import Ranges
from xlate.cpp.edits import Edit, Part, apply_edits, insertion
from xlate.cpp.model.reading.entities import Function, NamespacePath, Scope
from xlate.cpp.syntax.asm import asm_statements
from xlate.cpp.syntax.launches import launches
from xlate.cpp.syntax.names import name_start
from xlate.cpp.tokens import Span
from xlate.emulator import cccl, constructs, instrumentation
from xlate.emulator.convergence import mark_places
from xlate.emulator.kernels import Kernels
from xlate.emulator.meetings import Meetings, warp_operations
from xlate.emulator.passes import SYSTEM_TEXT, merge_passes
from xlate.emulator.unit import Unit, body_of

_LINE_MARKER = re.compile(r'^# \d+ "(?:[^"\\\n]|\\.)*"([ \d]*)\n', re.MULTILINE)
_EMU = "xlate::emu::"
_ON_DEVICE = {"printf": f"{_EMU}device_printf", "__assert_fail": f"{_EMU}assert_fail"}
_IN_CPP = dict.fromkeys("__global__ __device__ __host__ __constant__ __managed__".split(), "")
_IN_CPP["__shared__"] = "thread_local"
"""What each of CUDA's qualifiers becomes."""
_MARKS = {f"__xlate_{qualifier[2:]}": qualifier for qualifier in _IN_CPP}
"""What include/qualifiers.h leaves in their place. Unlike a qualifier, a mark is in no string by chance."""


class Options(NamedTuple):
    hip: bool = False
    lockstep: bool = False
    checked: bool = False
    is_module: bool = False
    """Whether the driver API is to load it, and so launch all its kernels by address."""


def _without_system_text(text: str, stretches: list[str]) -> str:
    """Move the system headers, which are most of the text and need no lowering, to `stretches`."""
    out, start, in_system = [], 0, False
    for marker in (*_LINE_MARKER.finditer(text), None):
        system = marker is not None and "3" in marker[1]
        if system != in_system or marker is None:
            end = marker.start() if marker else len(text)
            if in_system:
                stretches.append(text[start:end])
            out.append(f"#xlate_system {len(stretches) - 1}\n" if in_system else text[start:end])
            start, in_system = end, system
    return "".join(out)


def _replaced(text: str, words: Mapping[str, str]) -> str:
    for old, new in words.items():
        text = text.replace(old, new)
    return text


def lower(host_text: str, device_text: str | None, options: Options) -> str:
    """`device_text` is the file as preprocessed for the device, where that may differ."""

    def own_text(whole: str, stretches: list[str]) -> str:
        text = _replaced(_without_system_text(whole, stretches), _MARKS)
        return instrumentation.with_every_line_marked(text) if options.checked else text

    stretches: list[str] = []
    text = own_text(host_text, stretches)
    if device_text is not None:
        text = merge_passes(text, own_text(device_text, []))
    text = apply_edits(text, _Lowering(Unit(text, warp_operations(options.hip)), options).edits)
    unmarked = {mark: _IN_CPP[qualifier] for mark, qualifier in _MARKS.items()}
    return SYSTEM_TEXT.sub(lambda found: _replaced(cccl.lower(stretches[int(found[1])]), unmarked), text)


class _Lowering:
    def __init__(self, unit: Unit, options: Options) -> None:
        hip, lockstep, checked, is_module = options
        self._unit, self._tokens = unit, unit.tokens
        # From the parameters on, which takes in a constructor's initializers.
        self._on_device = Ranges((each.signature.parameters[1], body_of(each)[1]) for each in unit.device_functions)
        kernels, meetings = Kernels(unit, is_module), Meetings(unit, hip, lockstep)
        stores = instrumentation.visible_stores(unit) if checked else ()
        openings = kernels.openings(meetings, in_stretches=not checked)
        self.edits = [*stores, *openings, *mark_places(unit, meetings), *kernels.closings()]
        self._device_calls(hip)
        self._launches()
        self._late_alignments()
        self._dynamic_shared()
        if not hip:
            self._inline_ptx()
        if checked:
            self.edits += instrumentation.edits(unit, meetings)
        for index in unit.tokens.find_any(_IN_CPP):
            self._replace((index, index + 1), _IN_CPP[unit.tokens.text[index]])

    def _replace(self, span: Span, *parts: Part) -> None:
        self.edits.append(Edit(*self._tokens.extent(span), parts, "emulator"))

    def _insert(self, offset: int, text: str) -> None:
        self.edits.append(insertion(offset, text, "emulator"))

    def _in_device_code(self, *words: str) -> list[int]:
        return list(filter(self._on_device.holds, self._tokens.find_any(words)))

    def _device_calls(self, hip: bool) -> None:
        tokens, program = self._tokens, self._unit.program
        for index in filter(self._is_librarys, self._in_device_code(*_ON_DEVICE)):
            self._replace((name_start(tokens, index), index + 1), " " + _ON_DEVICE[tokens.text[index]])
        for index in self._in_device_code("__builtin_trap") if hip else ():
            self._replace((index, index + 3), f"{_EMU}kill_thread({_EMU}launch_failure)")
        for index in self._in_device_code("__func__", "__FUNCTION__"):
            function = self._unit.function_at(index)
            if function and program.spaces.is_kernel(function):
                self._replace((index, index + 1), f'"{function.name}"')

    def _is_librarys(self, index: int) -> bool:
        """Whether a name is the C library's function. The program may have declared that once more."""
        if self._unit.program.names.is_member_access(self._unit.file, index):
            return False
        return all(
            isinstance(each, Function) and "extern" in each.words and each.token != index and not each.is_defined
            for each in self._unit.meanings(index)
        )

    def _launches(self) -> None:
        found = (each for each in launches(self._tokens) if each.arguments_end is not None)
        self.edits += (constructs.launch(self._tokens, each) for each in found)

    def _late_alignments(self) -> None:
        """Only nvcc allows `alignas` after other specifiers."""
        tokens = self._tokens
        for declaration in dict.fromkeys(each.declaration for each in self._unit.variables("alignas")):
            first, stop = declaration.specifiers
            in_type = range(*declaration.type or (0, 0))
            for index in range(first + 1, stop):
                if tokens.text[index] == "alignas" and index not in in_type and (closer := tokens.closer(index + 1)):
                    self._insert(tokens.start[first], tokens.source_of((index, closer + 1)) + " ")
                    self._replace((index, closer + 1), "")

    def _dynamic_shared(self) -> None:
        """`extern __shared__ T name[];` becomes a reference to the block's dynamic shared memory."""
        tokens = self._tokens
        seen: set[tuple[NamespacePath | Scope, str]] = set()
        for variable in self._unit.variables("__shared__"):
            if "extern" not in variable.words:
                continue
            declaration, declarator, scope = variable.declaration, variable.declarator, variable.scope
            if declarator is declaration.declarators[0]:
                keyword = tokens.text.index("extern", declaration.first)
                self._replace((keyword, keyword + 1), "static")
            # An `extern` may be repeated, and a reference may not.
            key = scope.path if scope.kind == "namespace" else scope, variable.name
            name = f"xlate_repeated{variable.token}" if key in seen else variable.name
            seen.add(key)
            self._replace((variable.token, variable.token + 1), f"(&{name})")
            if tokens.text[variable.token + 1 : variable.token + 3] == ["[", "]"]:
                # No array of unknown size can be bound by a conversion, so it gets a size that is never reached.
                self._insert(tokens.end(variable.token + 1), "1 << 20")
            self._insert(tokens.start[declarator.stop], f" = {_EMU}DynamicShared()")

    def _inline_ptx(self) -> None:
        for asm in asm_statements(self._tokens):
            if self._on_device.holds(asm.span[0]) and (asm.looks_like_ptx or not asm.template.strip()):
                self.edits.append(constructs.inline_ptx(self._tokens, asm))
