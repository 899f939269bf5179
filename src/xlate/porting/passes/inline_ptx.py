"""Replace inline PTX with C++ that computes the same bits."""

from collections import defaultdict
from collections.abc import Callable

from xlate.base.diagnostics import Code
from xlate.cpp.syntax.asm import Asm, asm_statements
from xlate.cpp.tokens import Span
from xlate.rules import ptx
from xlate.rules.unit import Unit

_RULE = "inline-ptx"


def rewrite_ptx(unit: Unit, header: str, respell: Callable[[str], str] = str) -> None:
    """`respell` turns C++ that uses CUDA's names into the target's."""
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
            unit.replace(asm.span, _RULE, *(respell(part) if isinstance(part, str) else part for part in parts))
            unit.headers.add(header)
            unit.families.add("device")


def _refuse(unit: Unit, asm: Asm, what: str) -> None:
    reason = f"this inline PTX cannot be translated because of {what}"
    unit.report(asm.span[0], Code.UNSUPPORTED_PTX, reason, "Write it in C++ or with the target's intrinsics.")
