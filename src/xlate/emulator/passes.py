"""Merge the host and device passes of a file that tests which of them it is in.

A GPU compiler compiles a file twice, and the emulator once. Where the two preprocessed texts differ, device code
takes the device's version, host code the host's, and a function for both sides chooses when it is called.
"""

import difflib
import re

from xlate.cpp.edits import Edit, apply_edits
from xlate.cpp.tokens import Tokens
from xlate.emulator.outline import DEVICE, GLOBAL, HOST, Item, outline

SYSTEM_TEXT = re.compile(r"^#xlate_system (\d+)\n", re.MULTILINE)
"""A line that stands for a stretch of system headers."""


def merge_passes(host_text: str, device_text: str) -> str:
    host, device = Tokens(host_text).drop_directives(), Tokens(SYSTEM_TEXT.sub("", device_text)).drop_directives()
    return apply_edits(host_text, _merge(host, outline(host), device, outline(device), 0))


def _merge(host: Tokens, ours: tuple[Item, ...], device: Tokens, theirs: tuple[Item, ...], start: int) -> list[Edit]:
    """`start` is the offset at which the host's items begin."""
    heads = [tuple(item.head(host)) for item in ours], [tuple(item.head(device)) for item in theirs]
    edits = []
    for tag, i, i_stop, j, j_stop in difflib.SequenceMatcher(None, *heads, autojunk=False).get_opcodes():
        if tag == "equal":
            for own, other in zip(ours[i:i_stop], theirs[j:j_stop], strict=True):
                edits += _merge_bodies(host, own, device, other)
            continue
        added = theirs[j:j_stop]
        offset = host.start[ours[i].first] if i < len(ours) else host.end(ours[-1].stop - 1) if ours else start
        replaced = {_declared(device, item): item for item in added}
        for item in ours[i:i_stop]:
            twin = replaced.get(_declared(host, item))
            if twin and item.kind == twin.kind == "function" and DEVICE not in item.head(host):
                # The host's and the device's own versions of one function, told apart by their qualifiers.
                added = tuple(other for other in added if other != twin)
                edits.append(_choose(host, item, device, twin))
            elif twin:
                edits.append(Edit(*host.extent((item.first, item.stop)), (), "device-pass"))
        text = "".join(device.source_of((item.first, item.stop)) + " " for item in added)
        edits.append(Edit(offset, offset, (text,), "device-pass"))
    return edits


def _declared(tokens: Tokens, item: Item) -> str:
    """Roughly, the name that an item declares."""
    if item.kind == "function":
        return tokens.text[item.name_index(tokens)]
    head = item.head(tokens)
    end = next((place for place, word in enumerate(head) if word in ("=", ";", "[", "(", "{")), len(head))
    return head[end - 1] if end else ""


def _merge_bodies(host: Tokens, own: Item, device: Tokens, other: Item) -> list[Edit]:
    if own.kind == "scope":
        return _merge(host, own.children, device, other.children, host.end(own.opener))
    if host.text[own.first : own.stop] == device.text[other.first : other.stop]:
        return []
    head = own.head(host)
    if GLOBAL in head or (DEVICE in head and HOST not in head):
        return [
            Edit(*host.extent((own.opener, own.stop)), (device.source_of((other.opener, other.stop)),), "device-pass")
        ]
    if DEVICE in head or "constexpr" in head:
        return [_choose(host, own, device, other)]
    # A host function, whose lambdas may be device code.
    pairs = zip(_device_lambdas(host, own), _device_lambdas(device, other), strict=False)
    return [_choose(host, ours, device, theirs) for ours, theirs in pairs]


def _device_lambdas(tokens: Tokens, function: Item) -> list[Item]:
    found: list[Item] = []
    for place in range(function.opener, function.stop):
        if tokens.text[place] == DEVICE and (not found or place >= found[-1].stop):
            opener = tokens.text.index("{", place)
            found.append(Item("function", place, (tokens.partner(opener) or opener) + 1, opener))
    return found


def _choose(host: Tokens, own: Item, device: Tokens, other: Item) -> Edit:
    test = "{ if (!__builtin_is_constant_evaluated() && xlate::emu::on_device) "
    body = host.extent((own.opener, own.stop))
    return Edit(*body, (test, device.source_of((other.opener, other.stop)), " else ", body, " }"), "device-pass")
