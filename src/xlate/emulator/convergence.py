"""Let the emulator tell which lanes of a warp are at the same place in the program.

An operation without a mask involves the lanes that reach it together. To know which those are, each function and
loop on the way to one keeps its statement and iteration in an `xlate::emu::Scope`. The same marks keep a warp in
step around writes to volatile memory, which old reductions and scans rely on.
"""

from collections.abc import Sequence

from xlate.cpp.edits import Edit
from xlate.cpp.tokens import Tokens, is_identifier
from xlate.emulator.outline import Item

_SHUFFLES = [f"__shfl{kind}" for kind in ("", "_up", "_down", "_xor")]
_UNMASKED = {*_SHUFFLES, "__ballot", "__any", "__all", "__activemask", "xlate_activemask", "coalesced_threads"}
_MASKED = {f"{name}_sync" for name in (*_SHUFFLES, "__ballot", "__any", "__all", "__match_any", "__match_all")}
_HIP_ONLY = {"xlate_emu_wave_barrier", "shfl", "shfl_up", "shfl_down", "shfl_xor", "sync"}
_ASSIGNMENTS = frozenset("= += -= *= /= %= &= |= ^= <<= >>=".split())
_EMU = "xlate::emu::"


def mark_places(
    tokens: Tokens, functions: Sequence[Item], outside: Sequence[Item], hip: bool, lockstep: bool
) -> list[Edit]:
    """`functions` may run on the device; `outside` are the declarations that are not functions.

    With `lockstep` a warp keeps step around every write to an array or through a pointer, volatile or not.
    """
    shared = {name for item in outside for name in _volatile_names(tokens, item)}
    volatiles = {function: shared | _volatile_names(tokens, function) for function in functions}
    stepped = {f: volatiles[f] | (_dereferenced_names(tokens, f) if lockstep else set()) for f in functions}
    words = {function: set(tokens.text[function.opener : function.stop]) for function in functions}
    reaching = _UNMASKED | (_MASKED | _HIP_ONLY if hip else set())
    marked: set[Item] = set()
    while more := [f for f in functions if f not in marked and words[f] & (reaching | stepped[f])]:
        marked.update(more)
        reaching |= {tokens.text[function.name_index(tokens)] for function in more} - {")"}
    edits: list[Edit] = []
    for function in functions:
        if function in marked and "constexpr" not in function.head(tokens):
            _Marker(tokens, set(reaching), volatiles[function], stepped[function], edits).function_body(function.opener)
    return edits


def _volatile_names(tokens: Tokens, item: Item) -> set[str]:
    names = set()
    for place in range(item.first, item.stop):
        if tokens.text[place] == "volatile" and tokens.at(place + 1) != "(":
            end = place
            while tokens.at(end + 1) not in ("", "=", ",", ";", ")", "[", "(", ">"):
                end += 1
            if is_identifier(tokens.text[end]) and tokens.at(end + 1) != "(":
                names.add(tokens.text[end])
    return names


def _dereferenced_names(tokens: Tokens, item: Item) -> set[str]:
    places = (p for p in range(item.opener, item.stop) if tokens.at(p + 1) in ("[", "->") or tokens.text[p - 1] == "*")
    return set(filter(is_identifier, (tokens.text[place] for place in places)))


class _Marker:
    def __init__(
        self, tokens: Tokens, reaching: set[str], volatiles: set[str], stepped: set[str], edits: list[Edit]
    ) -> None:
        self._tokens, self._volatiles, self._stepped, self._edits = tokens, volatiles, stepped, edits
        self._names = reaching | stepped

    def _before(self, index: int, text: str) -> None:
        self._edits.append(Edit(self._tokens.start[index], self._tokens.start[index], (text,), "convergence"))

    def _after(self, index: int, text: str) -> None:
        self._edits.append(Edit(self._tokens.end(index), self._tokens.end(index), (text,), "convergence"))

    def _closer(self, opener: int) -> int:
        closer = self._tokens.partner(opener)
        if closer is None or closer < opener:
            raise ValueError("a bracket is not closed")
        return closer

    def function_body(self, opener: int) -> None:
        self._after(opener, f" {_EMU}Scope xlate_scope{opener};")
        self._statement(opener, f"xlate_scope{opener}")

    def _end(self, first: int) -> int:
        """The last token of the statement that starts at `first`."""
        tokens, word = self._tokens, self._tokens.at(first)
        if word == "{":
            return self._closer(first)
        if word in ("if", "for", "while", "switch"):
            last = self._end(self._closer(tokens.text.index("(", first)) + 1)
            return self._end(last + 2) if word == "if" and tokens.at(last + 1) == "else" else last
        if word == "do":
            return self._closer(self._end(first + 1) + 2) + 1
        if word == "try":
            last = self._closer(first + 1)
            while tokens.at(last + 1) == "catch":
                last = self._closer(self._closer(last + 2) + 1)
            return last
        if (labelled := self._after_label(first)) != first:
            return self._end(labelled)
        while tokens.at(first) not in (";", "}", ""):
            first = (self._closer(first) if tokens.text[first] in ("(", "[", "{") else first) + 1
        return first

    def _after_label(self, first: int) -> int:
        if self._tokens.at(first) == "case" or self._tokens.at(first + 1) == ":":
            return self._tokens.text.index(":", first) + 1
        return first

    def _statement(self, first: int, scope: str, alone: bool = False) -> None:
        """Mark one statement. One that is `alone`, as a branch or a body, needs braces to take a mark."""
        tokens, last = self._tokens, self._end(first)
        while (labelled := self._after_label(first)) != first:
            first = labelled
        word = tokens.text[first]
        if self._names.isdisjoint(tokens.text[first : last + 1]):
            return
        if word == "{":
            place = first + 1
            while place < last:
                self._statement(place, scope)
                place = self._end(place) + 1
            return
        self._before(first, f"{'{ ' * alone}{scope}.statement = {first}; ")
        if word in ("for", "while", "do"):
            self._loop(first, last)
        elif word in ("if", "switch"):
            branch = self._closer(tokens.text.index("(", first)) + 1
            self._statement(branch, scope, alone=True)
            if self._end(branch) < last:
                self._statement(self._end(branch) + 2, scope, alone=True)
        else:
            self._simple(first, last)
        if alone:
            self._after(last, " }")

    def _loop(self, first: int, last: int) -> None:
        tokens, scope = self._tokens, f"xlate_scope{first}"
        body = first + 1 if tokens.text[first] == "do" else self._closer(first + 1) + 1
        # A loop that reads volatile memory may be waiting for another thread.
        poll = "" if self._volatiles.isdisjoint(tokens.text[first:last]) else f"{_EMU}poll(); "
        self._before(first, f"{{ {_EMU}Scope {scope}; ")
        self._before(body, f"{{ {_EMU}Iteration xlate_iteration{first}{{{scope}}}; {poll}")
        self._statement(body, scope)
        self._after(self._end(body), " }")
        self._after(last, " }")

    def _simple(self, first: int, last: int) -> None:
        tokens, place = self._tokens, first
        target = first + (tokens.text[first] == "*")
        while place < last and tokens.text[place] not in _ASSIGNMENTS:
            place = (self._closer(place) if tokens.text[place] in ("(", "[", "{") else place) + 1
        through = target > first or tokens.at(target + 1) in ("[", "->", ".")
        if tokens.text[target] in self._stepped and through and place < last:
            one_value = len(tokens.split(place, last)) == 1 and tokens.text[place + 1] != "{"
            reads = one_value and not self._stepped.isdisjoint(tokens.text[place:last])
            self._before(place + 1 if reads else first, f"{_EMU}in_step(" if reads else f"{_EMU}step(), ")
            self._before(last, f"{')' * reads}, {_EMU}step()")
            return
        lambdas = (
            p for p in range(first + 1, last) if tokens.text[p] == "{" and tokens.text[p - 1] in (")", "]", "mutable")
        )
        done = first
        for opener in lambdas:
            if opener > done and not self._names.isdisjoint(tokens.text[opener : self._closer(opener)]):
                if tokens.at(place + 1) == "[":
                    self._names.add(tokens.text[place - 1])
                self.function_body(opener)
                done = self._closer(opener)
