"""Replace inline PTX with C++ that computes the same bits."""

import re
from collections import defaultdict

from xlate.base.diagnostics import Code
from xlate.cpp.syntax.asm import Asm, asm_statements
from xlate.cpp.tokens import Span
from xlate.porting.draft import Draft, each_file
from xlate.rules import ptx
from xlate.rules.unit import Unit

_RULE = "inline-ptx"
_CUDA_NAME = re.compile(r"\b(?:__\w+|atomic[A-Z]\w+|threadIdx|blockIdx|blockDim|gridDim|clock64|xlate_\w+(?=\())")


def _respelled(unit: Unit, text: str) -> str:
    """C++ that uses CUDA's names, with the target's. HIP has CUDA's."""

    def respell(found: re.Match[str]) -> str:
        name = found[0].replace("xlate_", "__")
        rule = unit.rules.plain(name)
        if rule and rule.header:
            unit.headers.add(rule.header)
        return (rule and rule.replacement(name)) or found[0].replace("xlate_", "xlate::")

    return text if unit.rules.target == "hip" else _CUDA_NAME.sub(respell, text)


@each_file
def rewrite_ptx(draft: Draft, unit: Unit) -> None:
    if "asm" not in unit.tokens.source:
        return
    by_function: dict[Span | None, list[tuple[Asm, ptx.Lowered]]] = defaultdict(list)
    for asm in asm_statements(unit.tokens):
        context = unit.structure.context(asm.span[0])
        blank = asm.literal and not asm.template.strip()
        if not (asm.looks_like_ptx or (context.space == "device" and (asm.operands or not blank))):
            continue
        try:
            by_function[context.body].append((asm, ptx.lower(unit.tokens, asm)))
        except ptx.UnsupportedPtxError as error:
            _refuse(unit, asm, str(error))
    for body, statements in by_function.items():
        shared = body is not None and any(s.writes_carry for _, s in statements)
        shared = shared and any(lowered.reads_outer_carry for _, lowered in statements)
        if body and shared:
            unit.insert(body[0] + 1, _RULE, f" bool {ptx.CARRY} = false;")
        for asm, lowered in statements:
            if lowered.reads_outer_carry and not shared:
                _refuse(unit, asm, "a carry flag that is set in another function or macro")
                continue
            parts = ptx.lower(unit.tokens, asm, shared_carry=True).parts if shared else lowered.parts
            unit.replace(
                asm.span, _RULE, *(_respelled(unit, part) if isinstance(part, str) else part for part in parts)
            )
            unit.headers.add(f"{draft.rules.target}/ptx.h")
            unit.families.add("device")


def _refuse(unit: Unit, asm: Asm, what: str) -> None:
    reason = f"this inline PTX cannot be translated because of {what}"
    unit.report(asm.span[0], Code.UNSUPPORTED_PTX, reason, "Write it in C++ or with the target's intrinsics.")
