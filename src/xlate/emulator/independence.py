"""Which kernels can have their indices in registers, and which need the run-time library not to know them at all."""

import itertools
import re
from collections.abc import Sequence

from xlate.cpp.tokens import Tokens, is_identifier
from xlate.emulator.outline import DEVICE, Item

INDICES = ("threadIdx", "blockIdx", "blockDim", "gridDim")
_INERT = re.compile(
    r"if|for|while|switch|return|sizeof|int|unsigned|long|float|double|size_t|make_[a-z]+\d"
    r"|(__)?(min|max|abs|(fabs|fmin|fmax|r?sqrt|exp2?|log2?|pow|sin|cos|tanh?|floor|ceil|fma)f?)"
)


def can_pass_indices(tokens: Tokens, kernel: Item) -> bool:
    """Parameters can stand in for the indices unless a lambda or a class would miss them, or a name hides one."""
    texts = tokens.text[kernel.first : kernel.stop]
    for before, text, after in zip(["", *texts], texts, [*texts[1:], ""], strict=False):
        is_lambda = text == "[" and (before == "return" or not (is_identifier(before) or before in ("]", ")")))
        if is_lambda or (text in INDICES and (after != "." or before == "::")):
            return False
    return {"struct", "class", "union"}.isdisjoint(texts[kernel.opener - kernel.first :])


def calls_are_visible(tokens: Tokens, on_device: Sequence[Item]) -> bool:
    """Whether the file has no device code that runs unnamed: an operator, a constructor or a member's initializer."""
    heads = (tokens.text[index : index + 6] for index in tokens.find_all(DEVICE))
    constructs = any(
        name in tokens.class_names and after == "(" for head in heads for name, after in itertools.pairwise(head)
    )
    unnamed = constructs or "operator" in tokens.words
    inside = sum(tokens.text[item.first : item.stop].count("threadIdx") for item in on_device)
    return not unnamed and inside == len(tokens.find_all("threadIdx"))


def calls_nothing(tokens: Tokens, kernel: Item, on_device: Sequence[Item]) -> bool:
    """Nothing but mathematics, that is."""
    texts = tokens.text[kernel.opener : kernel.stop]
    own = {tokens.text[item.name_index(tokens)] for item in on_device}
    callees = (text for text, after in itertools.pairwise(texts) if after == "(")
    named = (text for text in callees if is_identifier(text) or text in (")", "]") or not text.strip(">"))
    return own.isdisjoint(texts) and all(map(_INERT.fullmatch, named))
