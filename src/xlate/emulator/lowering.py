"""Turn preprocessed CUDA or HIP into C++ for the emulator. include/lowering.h has what the result calls.

A launch becomes an ordinary call, so overloads, conversions and default arguments are the compiler's business. The
kernel's own function then runs its body once for every thread.
"""

import re

from xlate.cpp.edits import Edit, Part, apply_edits
from xlate.cpp.syntax.asm import asm_statements
from xlate.cpp.syntax.declarators import late_alignments
from xlate.cpp.syntax.launches import launches
from xlate.cpp.tokens import Span, Tokens, is_identifier
from xlate.emulator import independence
from xlate.emulator.convergence import mark_places
from xlate.emulator.outline import DEVICE, GLOBAL, HOST, SHARED, Item, flatten, outline
from xlate.emulator.passes import SYSTEM_TEXT, merge_passes
from xlate.rules import ptx

_LINE_MARKER = re.compile(r'^# \d+ "(?:[^"\\\n]|\\.)*"([ \d]*)\n', re.MULTILINE)
_BY_ADDRESS = re.compile(r"(cuda|hip)(Launch(Cooperative)?Kernel|KernelNodeParams)\b")
_EMU = "xlate::emu::"
_ON_DEVICE = {"printf": f"{_EMU}device_printf", "__assert_fail": f"{_EMU}assert_fail"}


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


def lower(host_text: str, device_text: str | None, hip: bool, lockstep: bool) -> str:
    """`device_text` is the file as preprocessed for the device, where that may differ."""
    stretches: list[str] = []
    text = _without_system_text(host_text, stretches)
    if device_text is not None:
        text = merge_passes(text, _without_system_text(device_text, []))
    text = apply_edits(text, _Lowering(Tokens(text).drop_directives(), hip, lockstep).edits)
    text = SYSTEM_TEXT.sub(lambda found: stretches[int(found[1])], text)
    return text.replace(GLOBAL, "").replace(DEVICE, "").replace(HOST, "").replace(SHARED, "thread_local")


class _Lowering:
    def __init__(self, tokens: Tokens, hip: bool, lockstep: bool) -> None:
        self._tokens = tokens
        self.edits: list[Edit] = []
        items = list(flatten(outline(tokens)))
        functions = [item for item in items if item.kind == "function"]
        on_device = [item for item in functions if not {DEVICE, GLOBAL}.isdisjoint(tokens.text[item.first : item.stop])]
        kernels = [item for item in on_device if GLOBAL in item.head(tokens)]
        marks = mark_places(tokens, on_device, [item for item in items if item.kind == "other"], hip, lockstep)
        visible = independence.calls_are_visible(tokens, on_device)
        for kernel in kernels:
            start, end = tokens.extent((kernel.opener, kernel.stop))
            unmarked = visible and not any(start <= mark.start <= end for mark in marks)
            self._open_kernel(kernel, unmarked and independence.calls_nothing(tokens, kernel, on_device))
        self.edits += marks
        for kernel in kernels:
            self._close_kernel(kernel)
        for function in on_device:
            self._device_calls(function, hip)
        self._launches()
        for first, span in late_alignments(tokens, (SHARED, DEVICE)):
            self._insert(tokens.start[first], tokens.source_of(span) + " ")
            self._replace(span, "")
        self._dynamic_shared(functions)
        if not hip:
            self._inline_ptx(on_device)

    def _replace(self, span: Span, *parts: Part) -> None:
        self.edits.append(Edit(*self._tokens.extent(span), parts, "emulator"))

    def _insert(self, offset: int, text: str) -> None:
        self.edits.append(Edit(offset, offset, (text,), "emulator"))

    def _open_kernel(self, kernel: Item, alone: bool) -> None:
        tokens = self._tokens
        name = tokens.text[kernel.name_index(tokens)]
        # A template is registered by a use in its body, so that each instance is.
        template = tokens.text[kernel.first] == "template" and _BY_ADDRESS.search(tokens.source)
        use = f"(void){self._registration(kernel)}; " if template and self._can_name(kernel) else ""
        named = independence.can_pass_indices(tokens, kernel)
        indices = ", ".join(f"const {_EMU}Index {index * named}" for index in independence.INDICES)
        launch = f"{_EMU}launch<{str(alone and named).lower()}>"
        opening = f'{{ {use}{launch}("{name}", [&] {{ return [=]({indices}) mutable -> void '
        self._insert(tokens.start[kernel.opener], opening)

    def _close_kernel(self, kernel: Item) -> None:
        tokens, registration = self._tokens, ""
        head = kernel.head(tokens)
        if not {"template", "friend"} & set(head) and tokens.at(kernel.name_index(tokens) - 1) != "::":
            registration = f" static const bool *const xlate_kernel{kernel.opener} = &{self._registration(kernel)};"
        self._insert(tokens.end(kernel.stop - 1), f"; }}); }}{registration}")

    def _can_name(self, kernel: Item) -> bool:
        """Whether the kernel's name means the kernel in its own body."""
        tokens = self._tokens
        return tokens.text[kernel.name_index(tokens)] not in tokens.text[kernel.parameters : kernel.opener]

    def _without_defaults(self, opener: int, closer: int) -> list[list[str]]:
        items = (self._tokens.text[slice(*span)] for span in self._tokens.split(opener, closer, templates=True))
        return [words[: words.index("=")] if "=" in words else words for words in items]

    def _registration(self, kernel: Item) -> str:
        tokens = self._tokens
        parameters = self._without_defaults(kernel.parameters, tokens.partner(kernel.parameters) or kernel.parameters)
        name = " ".join(tokens.text[kernel.name_index(tokens) : kernel.parameters])
        if tokens.text[kernel.first] == "template" and tokens.at(kernel.first + 2) != ">":
            declared = self._without_defaults(kernel.first + 1, tokens.angle_partner(kernel.first + 1) or kernel.first)
            named = [
                words
                for words in declared
                if is_identifier(words[-1]) and words[-1] not in ("typename", "class", "type")
            ]
            name += f"<{', '.join(words[-1] + '...' * ('...' in words) for words in named)}>"
        return f"{_EMU}registered<void({', '.join(map(' '.join, parameters))}), &{name} >"

    def _device_calls(self, function: Item, hip: bool) -> None:
        tokens = self._tokens
        is_kernel = GLOBAL in function.head(tokens)
        for index in range(function.opener, function.stop):
            text = tokens.text[index]
            if text in _ON_DEVICE and tokens.at(index - 1) not in (".", "->"):
                first = index - 2 if tokens.at(index - 2) == "std" else index - (tokens.at(index - 1) == "::")
                self._replace((first, index + 1), " " + _ON_DEVICE[text])
            elif text == "__builtin_trap" and hip:
                self._replace((index, index + 3), f"{_EMU}kill_thread({_EMU}launch_failure)")
            elif text in ("__func__", "__FUNCTION__") and is_kernel:
                self._replace((index, index + 1), f'"{tokens.text[function.name_index(tokens)]}"')

    def _launches(self) -> None:
        tokens = self._tokens
        for launch in launches(tokens):
            if launch.arguments_end is not None:
                # A configuration that ends in a template's `>` has lent it to the closing chevrons.
                spare = ">" * (sum(map(len, tokens.text[slice(*launch.closing)])) - 3)
                configuration = tokens.end(launch.opening[1] - 1), tokens.start[launch.closing[0]]
                call = tokens.extent(launch.callee), tokens.extent((launch.closing[1], launch.arguments_end + 1))
                self._replace(
                    (launch.callee[0], launch.arguments_end + 1),
                    f"({_EMU}configure(",
                    configuration,
                    f"{spare}), ",
                    *call,
                    ")",
                )

    def _dynamic_shared(self, functions: list[Item]) -> None:
        """`extern __shared__ T name[];` becomes a reference to the block's dynamic shared memory."""
        tokens = self._tokens
        at_file_scope = set()
        for index in tokens.find_all(SHARED):
            first = index
            while tokens.at(first - 1) not in ("", ";", "{", "}", ":"):
                first -= 1
            end = tokens.text.index(";", index)
            if "extern" not in tokens.text[first:end]:
                continue
            if not any(function.opener < index < function.stop for function in functions):
                declaration = tuple(tokens.text[first:end])
                if declaration in at_file_scope:
                    self._replace((first, end), "")
                    continue
                at_file_scope.add(declaration)
            self._replace((tokens.text.index("extern", first), tokens.text.index("extern", first) + 1), "static")
            for start, stop in tokens.split(first - 1, end, templates=True):
                name = next((p for p in range(start, stop) if tokens.at(p + 1) == "["), stop - 1)
                self._replace((name, name + 1), f"(&{tokens.text[name]})")
                if tokens.at(name + 2) == "]":
                    # No array of unknown size can be bound by a conversion, so it gets a size that is never reached.
                    self._insert(tokens.end(name + 1), "1 << 20")
                self._insert(tokens.start[stop], f" = {_EMU}DynamicShared()")

    def _inline_ptx(self, functions: list[Item]) -> None:
        for asm in asm_statements(self._tokens):
            inside = any(function.opener < asm.span[0] < function.stop for function in functions)
            if inside and (asm.looks_like_ptx or not asm.template.strip()):
                try:
                    self._replace(asm.span, *ptx.lower(self._tokens, asm, carry=ptx.CARRY).parts)
                except ptx.UnsupportedPtxError as error:
                    reason = re.sub(r'["\\]', "", str(error))
                    self._replace(asm.span, f'{_EMU}fatal("%s", "inline PTX is not supported because of {reason}")')
