"""What kernels, launches and inline PTX become on the emulator. include/lowering.h has what the new text calls."""

import re
from collections.abc import Container

from xlate.cpp.edits import Edit
from xlate.cpp.syntax.asm import Asm
from xlate.cpp.syntax.launches import Launch, configuration_of
from xlate.cpp.tokens import Tokens
from xlate.rules import ptx

INDICES = ("threadIdx", "blockIdx", "blockDim", "gridDim")
KERNEL_CLOSING = "; }); }"
EMU = "::xlate::emu::"


def _body_head(named: Container[str]) -> str:
    indices = ", ".join(f"const decltype(::{index}) {index if index in named else ''}" for index in INDICES)
    return f"[&] {{ return [=]({indices}) mutable -> void "


SECOND_BODY = "; }, " + _body_head(INDICES[1:])
"""What goes between a kernel's body and the one that runs a whole block."""


def kernel_opening(name: str, *, first: str = "", takes_indices: bool = False, is_alone: bool = False) -> str:
    """What goes before a kernel's body, so that it runs for every thread. `first` runs once before that."""
    head = _body_head(INDICES if takes_indices else ())
    return f'{{ {first}{EMU}launch<{str(is_alone).lower()}>("{name}", {head}'


def launch(tokens: Tokens, found: Launch) -> Edit:
    assert found.arguments_end is not None
    stop = found.arguments_end + 1
    call = tokens.extent(found.callee), tokens.extent((found.closing[1], stop))
    parts = f"({EMU}configure(", *configuration_of(tokens, found), "), ", *call, ")"
    return Edit(*tokens.extent((found.callee[0], stop)), parts, "emulator")


def inline_ptx(tokens: Tokens, asm: Asm) -> Edit:
    try:
        parts = tuple(ptx.lower(tokens, asm, carry=ptx.CARRY).parts)
    except ptx.UnsupportedPtxError as error:
        reason = re.sub(r'["\\]', "", str(error))
        parts = (f'{EMU}fatal("%s", "inline PTX is not supported because of {reason}")',)
    return Edit(*tokens.extent(asm.span), parts, "emulator")
