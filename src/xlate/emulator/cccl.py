"""Lower the text of NVIDIA's Thrust, CUB and libcu++.

It is megabytes of templates in a few regular forms, so it is rewritten by tokens, without a model. include/cccl/ has
what is read before it.
"""

import re
from collections.abc import Iterator

from xlate.cpp.edits import Edit, apply_edits, insertion
from xlate.cpp.syntax.asm import asm_statements
from xlate.cpp.syntax.launches import launches
from xlate.cpp.tokens import Tokens
from xlate.emulator import constructs

_RULE = "cccl"
_FILE_CHANGE = re.compile(r'^(?=# \d+ "[^"\n]*" [12])', re.MULTILINE)
_HOME = re.compile(r'# \d+ "[^"\n]*/cccl/(cub|thrust|cuda)/')
_NEEDS_TOKENS = re.compile(r"\basm\b|<<<|__xlate_(global|target)__")
_REPLACED = [
    (re.compile(pattern), text)
    for pattern, text in (
        (r"\bstruct (__half|__nv_bfloat16)2?;", ""),
        (
            r"extern __xlate_shared__ char [^;\[]*?(\w+)\[\];",
            r"char *const \1 = (char *)xlate::emu::dynamic_shared_memory();",
        ),
        (r"\b__CUDA_ARCH__\b", "500"),
        (r"(::)?\bcudaFuncGetAttributes\b", "::xlate::emu::oldest_attributes"),
    )
]
_ON_DEVICE = {"__NV_IS_DEVICE": "::xlate::emu::on_device", "__NV_IS_HOST": "!::xlate::emu::on_device"}


def lower(system_text: str) -> str:
    if "/cccl/" not in system_text:
        return system_text
    return "".join(map(_lower_stretch, _FILE_CHANGE.split(system_text)))


def _lower_stretch(text: str) -> str:
    """The text of one file between two of its includes."""
    home = _HOME.match(text)
    for pattern, new in _REPLACED if home else ():
        text = pattern.sub(new, text)
    if "__xlate_target__" not in text and not (home and _NEEDS_TOKENS.search(text)):
        return text
    tokens = Tokens(text)
    edits = [*_targets(tokens, has_both_sides=home is not None and home[1] != "cuda"), *_kernels(tokens)]
    edits += (constructs.launch(tokens, each) for each in launches(tokens) if each.arguments_end is not None)
    edits += (constructs.inline_ptx(tokens, each) for each in asm_statements(tokens) if each.looks_like_ptx)
    return apply_edits(text, edits)


def _targets(tokens: Tokens, *, has_both_sides: bool) -> Iterator[Edit]:
    """`__xlate_target__(condition) {...} {...}`, as include/cccl/prelude.h writes NV_IF_TARGET.

    Thrust and CUB choose their side when they run. The host's side of libcu++ serves kernels too.
    """
    for index in tokens.find_all("__xlate_target__"):
        opener = (tokens.closer(index + 1) or index) + 1
        condition = next(word for word in tokens.text[index + 2 : opener] if word.startswith("__NV"))
        first = tokens.text.index("{", opener)
        second = tokens.text.index("{", tokens.closer(first) or first)
        yes, no = (tokens.extent((each, (tokens.closer(each) or each) + 1)) for each in (first, second))
        if has_both_sides and condition in _ON_DEVICE:
            yield Edit(tokens.start[index], no[1], (f"if ({_ON_DEVICE[condition]}) ", yes, " else ", no), _RULE)
        else:
            yield Edit(
                tokens.start[index], no[1], (yes if condition in ("__NV_IS_HOST", "__NV_ANY_TARGET") else no,), _RULE
            )


def _kernels(tokens: Tokens) -> Iterator[Edit]:
    for index in tokens.find_all("__xlate_global__"):
        while tokens.at(index) not in ("{", ";"):
            index = (tokens.closer(index) or index if tokens.at(index) == "(" else index) + 1
        if tokens.at(index) == "{" and (closer := tokens.closer(index)):
            yield insertion(tokens.start[index], constructs.kernel_opening("a library's kernel"), _RULE)
            yield insertion(tokens.end(closer), constructs.KERNEL_CLOSING, _RULE)
