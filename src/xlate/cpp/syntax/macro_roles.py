"""The part that a macro plays in the syntax around it, so that code can be parsed without expanding its macros."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from xlate.cpp.syntax.directives import Macro
from xlate.cpp.syntax.names import ATTRIBUTES, KEYWORDS, MODIFIERS, QUALIFIERS, is_name
from xlate.cpp.tokens import Tokens

Kind = Literal["empty", "specifier", "signature", "statement", "head", "opens", "closes"]
_MAX_DEPTH = 30
_PRECEDENCE: tuple[Kind, ...] = ("opens", "closes", "signature", "head", "statement", "specifier", "empty")


class Role(Struct, frozen=True):
    """What a macro stands for.

    - `empty`: nothing, or a pragma.
    - `specifier`: words of a declaration, such as `__device__ inline`.
    - `signature`: the head of a device function, whose body follows the macro.
    - `statement`: whole statements or declarations, with their own `;` or `}`.
    - `head`: the head of a loop or a branch, whose body follows the macro.
    - `opens`, `closes`: more `{` than `}`, or the reverse.
    """

    kind: Kind
    takes_arguments: bool
    words: tuple[str, ...] = ()
    """The specifiers, or the namespace that each `{` opens (empty for another block), or a `}` for each one closed."""
    has_type: bool = False
    """Whether the specifiers include the type."""


Roles = Mapping[str, Role]


def use_end(tokens: Tokens, index: int, role: Role) -> int:
    """The token after a use of a macro, with its arguments."""
    if role.takes_arguments and tokens.at(index + 1) == "(":
        return (tokens.closer(index + 1) or index) + 1
    return index + 1


class RoleFinder:
    """Works out the roles of a program's macros. All definitions of a name count, whichever `#if` they are under."""

    def __init__(self, definitions: Mapping[str, Sequence[Macro]]) -> None:
        self._definitions = definitions
        self._known: dict[str, Role | None] = {}

    def among(self, words: Iterable[str]) -> dict[str, Role]:
        """The roles of those `words` that have one."""
        return {word: role for word in self._definitions.keys() & words if (role := self._role(word, 0))}

    def _role(self, name: str, depth: int) -> Role | None:
        # A program may define `__device__` away for its host compiler. That does not change what the word means.
        if name not in self._definitions or name in KEYWORDS or depth > _MAX_DEPTH:
            return None
        if name not in self._known:
            self._known[name] = None
            self._known[name] = _merged([self._of_definition(macro, depth) for macro in self._definitions[name]])
        return self._known[name]

    def _of_definition(self, macro: Macro, depth: int) -> Role | None:
        takes_arguments = macro.parameters is not None
        words = self._outermost(macro, depth)
        if not words:
            return Role("empty", takes_arguments)
        if "{" in words:
            return Role("opens", takes_arguments, _opened_namespaces(words))
        if "}" in words:
            return Role("closes", takes_arguments, ("}",) * words.count("}"))
        if words[-1] in (";", "{}"):
            return Role("statement", takes_arguments)
        controls = words[-2:] in (["for", "()"], ["if", "()"], ["while", "()"]) and "do" not in words
        if controls or words[-1] == "else":
            return Role("head", takes_arguments)
        has_type = any(word not in MODIFIERS and word not in ATTRIBUTES and word != '"C"' for word in words)
        if has_type and (QUALIFIERS.isdisjoint(words) or not {";", "=", "[]", "{}"}.isdisjoint(words)):
            return None
        kind: Kind = "signature" if "()" in words else "specifier"
        return Role(kind, takes_arguments, tuple(word for word in words if word not in ATTRIBUTES), has_type)

    def _outermost(self, macro: Macro, depth: int) -> list[str]:
        """A macro's body with each pair of brackets as one word, such as `()`, and other macros as what they mean."""
        words: list[str] = []
        drops_arguments = False
        for word in _folded(macro.body):
            if word == "()" and drops_arguments:
                drops_arguments = False
                continue
            role = None if word in (macro.parameters or ()) else self._role(word, depth + 1)
            drops_arguments = word in ATTRIBUTES or (role is not None and role.takes_arguments)
            if role:
                words += _stand_in(role)
            elif word not in ("_Pragma", "__pragma"):
                words.append(word)
        return words


def _folded(body: Sequence[str]) -> list[str]:
    words: list[str] = []
    opened: list[int] = []
    for word in body:
        if word in (")", "]", "}") and opened:
            first = opened.pop()
            words[first:] = [words[first] + word]
            continue
        if word in ("(", "[", "{"):
            opened.append(len(words))
        words.append(word)
    return words


def _stand_in(role: Role) -> list[str]:
    """Words that play the same part as a macro."""
    if role.kind == "opens":
        return [word for name in role.words for word in (("namespace", name, "{") if name else ("{",))]
    if role.kind == "specifier" and not role.words:
        return ["__extension__"]
    return {"statement": [";"], "head": ["for", "()"]}.get(role.kind, list(role.words))


def _opened_namespaces(words: list[str]) -> tuple[str, ...]:
    """An inline namespace counts as a plain block, since its names are those of the namespace around it too."""
    names = []
    for place, word in enumerate(words):
        if word == "{":
            head = ["", "", "", *words[:place]][-3:]
            names.append(head[2] if head[1] == "namespace" and head[0] != "inline" and is_name(head[2]) else "")
    return tuple(names)


def _merged(roles: list[Role | None]) -> Role | None:
    """One role for all definitions of a name. One that has none decides, unless another has a CUDA qualifier."""
    found = [role for role in roles if role]
    if len(found) < len(roles):
        found = [role for role in found if not QUALIFIERS.isdisjoint(role.words)]
    if not found:
        return None
    best = min(found, key=lambda role: _PRECEDENCE.index(role.kind))
    if best.kind != "specifier":
        return best
    words = dict.fromkeys(word for role in found for word in role.words)
    return Role("specifier", best.takes_arguments, tuple(words), any(role.has_type for role in found))
