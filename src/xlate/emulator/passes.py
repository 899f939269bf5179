"""Merge the host and device passes of a file that tests which of them it is in.

A GPU compiler compiles a file twice, and the emulator once. Where the two preprocessed texts differ, device code
takes the device's version, host code the host's, and a function for both sides chooses when it is called.
"""

import difflib
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from xlate.cpp.edits import Edit, apply_edits, insertion
from xlate.cpp.model.reading.entities import Entity, Function, Namespace, TemplateParameter
from xlate.cpp.tokens import Span
from xlate.emulator.unit import Unit, body_of, parameter_words

SYSTEM_TEXT = re.compile(r"^#xlate_system (\d+)\n", re.MULTILINE)
"""A line that stands for a stretch of system headers."""
_RULE = "device-pass"


@dataclass(frozen=True, eq=False)
class _Item:
    """One declaration in a file, a namespace or a class."""

    span: Span
    head: tuple[str, ...]
    """Its text without its body. The two passes are aligned by it."""
    entity: Entity | None
    """The first thing that it declares."""
    members: int | None
    """The first token between the braces of a namespace or a class."""

    @property
    def function(self) -> Function | None:
        """The function that it defines."""
        return self.entity if isinstance(self.entity, Function) and self.entity.is_defined else None

    @property
    def identity(self) -> tuple[str, ...] | None:
        """What an item of the other pass must have to take this one's place."""
        if isinstance(self.entity, Function):
            return self.entity.name, "(", *parameter_words(self.entity, names=False)
        if self.entity is None or isinstance(self.entity, Namespace):
            return self.head[:1] if self.head[:1] == ("static_assert",) else None
        return (self.entity.name,)


class _Pass:
    def __init__(self, text: str) -> None:
        self.unit = Unit(text)
        self.tokens = self.unit.tokens

    def items(self, first: int) -> list[_Item]:
        """Those of the file, the namespace or the class whose declarations start at a token."""
        outline = self.unit.outline
        declared = [each for each in outline.scope_at(first).entities() if not isinstance(each, TemplateParameter)]
        return [self._item(span, declared) for span in outline.items(first) or ()]

    def _item(self, span: Span, declared: list[Entity]) -> _Item:
        place = bisect_left(declared, span[0], key=lambda each: each.token)
        entity = declared[place] if place < len(declared) and declared[place].token < span[1] else None
        opener = next((index for index in range(*span) if self.tokens.text[index] == "{"), None)
        if opener is not None and self.unit.outline.items(opener + 1) is not None:
            is_own = entity is not None and entity.token < opener
            tail = self.unit.words((self.tokens.closer(opener) or span[1], span[1]))
            return _Item(span, (*self.unit.words((span[0], opener)), *tail), entity if is_own else None, opener + 1)
        stop = body_of(entity)[0] if isinstance(entity, Function) and entity.is_defined else span[1]
        return _Item(span, tuple(self.unit.words((span[0], stop))), entity, None)

    def device_lambdas(self, function: Function) -> list[Function]:
        """The outermost ones in a host function."""
        first, stop = body_of(function)
        return [each for each in self.unit.device_functions if first < each.token < stop]


def merge_passes(host_text: str, device_text: str) -> str:
    host, device = _Pass(host_text), _Pass(SYSTEM_TEXT.sub("", device_text))
    if host.tokens.text == device.tokens.text:
        return host_text
    return apply_edits(host_text, _Merger(host, device).merge(0, 0))


class _Merger:
    def __init__(self, host: _Pass, device: _Pass) -> None:
        self._host, self._device, self._spaces = host, device, host.unit.program.spaces

    def merge(self, host_first: int, device_first: int) -> Iterator[Edit]:
        """Merge the declarations that start at a token of each pass."""
        tokens = self._host.tokens
        ours, theirs = self._host.items(host_first), self._device.items(device_first)
        heads = [item.head for item in ours], [item.head for item in theirs]
        for tag, i, i_stop, j, j_stop in difflib.SequenceMatcher(None, *heads, autojunk=False).get_opcodes():
            if tag == "equal":
                for own, other in zip(ours[i:i_stop], theirs[j:j_stop], strict=True):
                    yield from self._merge_bodies(own, other)
            elif i < len(ours):
                yield from self._exchange(ours[i:i_stop], theirs[j:j_stop], tokens.start[ours[i].span[0]])
            else:
                before = ours[-1].span[1] if ours else host_first
                yield from self._exchange([], theirs[j:j_stop], tokens.end(before - 1) if before else 0)

    def _exchange(self, ours: list[_Item], theirs: list[_Item], offset: int) -> Iterator[Edit]:
        """Add what only the device has at an offset. What only the host has stays, unless it is declared anew."""
        added, twins = list(theirs), {item.identity: item for item in theirs if item.identity}
        for item in ours:
            twin = twins.get(item.identity) if item.identity else None
            if twin in added and twin and item.function and twin.function and self._spaces.of(item.function) == "host":
                # The host's and the device's own versions of one function, told apart by their qualifiers.
                added.remove(twin)
                yield from self._choose(item.function, twin.function)
            elif twin:
                yield Edit(*self._host.tokens.extent(item.span), (), _RULE)
        yield insertion(offset, "".join(self._device.tokens.source_of(item.span) + " " for item in added), _RULE)

    def _merge_bodies(self, own: _Item, other: _Item) -> Iterator[Edit]:
        if self._host.unit.words(own.span) == self._device.unit.words(other.span):
            return
        if own.members is not None and other.members is not None:
            yield from self.merge(own.members, other.members)
        elif own.function and other.function:
            yield from self._merge_functions(own.function, other.function)

    def _merge_functions(self, own: Function, other: Function) -> Iterator[Edit]:
        space = self._spaces.of(own)
        if space == "device":
            yield Edit(*self._host.tokens.extent(body_of(own)), (self._device.tokens.source_of(body_of(other)),), _RULE)
        elif space == "both" or "constexpr" in own.words:
            yield from self._choose(own, other)
        else:
            for ours, theirs in zip(self._host.device_lambdas(own), self._device.device_lambdas(other), strict=False):
                yield from self._choose(ours, theirs)

    def _choose(self, own: Function, other: Function) -> Iterator[Edit]:
        test = "if (!__builtin_is_constant_evaluated() && xlate::emu::on_device)"
        start, end = self._host.tokens.extent(body_of(own))
        yield insertion(start, f"{{ {test} {self._device.tokens.source_of(body_of(other))} else ", _RULE)
        yield insertion(end, " }", _RULE)
