"""The one parser of declarations: of variables, parameters, functions, classes and type aliases.

It reads tokens as they are written. Directives may stand between them, and macros count by their roles.
"""

from collections.abc import Container
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from xlate.cpp.syntax.conditions import later_branches
from xlate.cpp.syntax.macro_roles import Roles, use_end
from xlate.cpp.syntax.names import (
    ATTRIBUTES,
    FUNDAMENTAL,
    KEYWORDS,
    MODIFIERS,
    STATEMENT_WORDS,
    TAGS,
    TYPE_OF,
    VARIABLE_QUALIFIERS,
    closes_angles,
    is_name,
    last_part,
    name_end,
    operator_name,
)
from xlate.cpp.tokens import Span, Tokens, is_identifier

Context = Literal["outer", "local", "parameter"]
"""Where a declaration stands: in a namespace or a class, in a function, or in a list of parameters."""
UNNAMED = -1
"""The `name` of a declarator that has none."""
_AFTER_PARAMETERS = frozenset("const volatile noexcept throw override final mutable try requires asm __asm__".split())
_NEVER_SECOND = frozenset("= += -= *= /= |= &= ^= . -> ++ -- << <<< + - /".split())
"""They show at once that a statement is no declaration."""
_SPELLINGS = {"__const__": "const", "__const": "const"}


class Signature(Struct, frozen=True):
    """What follows the name of a function, or the captures of a lambda."""

    parameters: Span
    """Between the parentheses."""
    words: frozenset[str] = frozenset()
    """Such as `const` and `noexcept`, and a lambda's `__device__`."""
    result: Span | None = None
    """A trailing return type."""
    initializers: tuple[Span, ...] = ()
    """Those of a constructor, each from the member's name to its closing bracket."""
    body: Span | None = None
    """With its braces."""


class Declarator(Struct, eq=False):
    """One of the names that a declaration introduces."""

    span: Span
    """The name with its `*`, `[]` or parameters, without an initializer or a body."""
    scopes: int
    """Where the name starts, if it has scopes or is pasted together. Otherwise the same as `name`."""
    name: int
    stop: int
    """The end of the initializer, which starts with the `=`, `(` or `{` at `span[1]`; or the end of the body."""
    text: str = ""
    """Such as `x`, `~Tile` or `operator+`. Every conversion is `operator`. Empty if a macro makes the name."""
    pointers: int = 0
    dimensions: int = 0
    is_reference: bool = False
    points_to_function: bool = False
    signature: Signature | None = None
    bindings: tuple[int, ...] = ()
    """The names in `auto [a, b]`."""

    @property
    def initialized(self) -> bool:
        return self.signature is None and self.stop > self.span[1]


class Tag(Struct, frozen=True):
    """A class or an enumeration that is named with its keyword."""

    keyword: int
    name: int
    bases: tuple[Span, ...]
    body: Span | None


class Declaration(Struct, eq=False):
    first: int
    stop: int
    """The token after the last declarator: the `;`, if there is one."""
    templates: tuple[Span, ...]
    """What is between the brackets of each `template <...>`."""
    specifiers: Span
    words: frozenset[str]
    """The keywords among the specifiers, with those that macros stand for."""
    type: Span | None
    """The specifiers that name the type. None for a constructor, or where a macro has the type."""
    tag: Tag | None
    declarators: tuple[Declarator, ...]
    other_branches: tuple[int, ...] = ()
    """Where `#else` branches start that hold another head for the same body."""


def parse_declaration(
    tokens: Tokens, span: Span, roles: Roles, context: Context, values: Container[str] = ()
) -> Declaration | None:
    """The declaration with which `span` starts, if it starts with one.

    `values` are names that are known to be no types. They tell `T x(a * b);` from the declaration of a function.
    """
    first, stop = span
    if (
        context == "local"
        and first + 1 < stop
        and tokens.text[first + 1] in _NEVER_SECOND
        and tokens.text[first] not in roles
    ):
        return None
    return _Parser(tokens, stop, roles, context, values).declaration(first)


def parse_signature(tokens: Tokens, span: Span, roles: Roles) -> Signature | None:
    """What follows the captures of a lambda, which `span` starts with. It may lack parameters, but not its body."""
    signature = _Parser(tokens, span[1], roles, "local").signature(span[0], is_lambda=True)[0]
    return signature if signature.body else None


class _Specifiers(Struct):
    first: int
    templates: list[Span] = field(default_factory=list)
    words: set[str] = field(default_factory=set)
    typed: bool = False
    type: Span | None = None
    tag: Tag | None = None


class _Parser:
    def __init__(self, tokens: Tokens, stop: int, roles: Roles, context: Context, values: Container[str] = ()) -> None:
        self._tokens, self._stop, self._roles, self._context = tokens, stop, roles, context
        self._text, self._values = tokens.text, values
        self._other_branches: list[int] = []

    def _at(self, place: int) -> str:
        return self._text[place] if place < self._stop else ""

    def _next(self, place: int, *, one_branch: bool = False) -> int:
        """The first token from `place` on that is in no directive. With `one_branch`, in no later branch either."""
        while place < self._stop and self._text[place] == "#" and (directive := self._tokens.directive_at(place)):
            place = directive.last + 1
            if one_branch and directive.name.startswith("el"):
                starts, place = later_branches(self._tokens, directive)
                self._other_branches += starts
        return place

    def _after(self, opener: int) -> int:
        """The token after the brackets that open at `opener`."""
        return min((self._tokens.closer(opener) or self._stop) + 1, self._stop + 1)

    def _after_attribute(self, place: int) -> int:
        """The end of an attribute, or of a macro for specifiers. `place` itself if there is none."""
        text = self._at(place)
        if text in ATTRIBUTES and self._at(place + 1) == "(":
            return self._after(place + 1)
        if text == "[" and self._at(place + 1) == "[":
            return self._after(place)
        role = self._roles.get(text)
        if role and role.kind in ("specifier", "empty") and (self._at(place + 1) == "(" or not role.takes_arguments):
            return use_end(self._tokens, place, role)
        return place

    def _words_of(self, place: int) -> tuple[str, ...]:
        text = self._tokens.text[place]
        return self._roles[text].words if text in self._roles else (_SPELLINGS.get(text, text),)

    def declaration(self, first: int) -> Declaration | None:
        first = self._next(first)
        found = _Specifiers(first)
        place = self._specifiers(first, found)
        if place is None or not (found.typed or self._context == "outer"):
            return None
        declarators: list[Declarator] = []
        ends, stop = self._at(self._next(place)) in (";", ""), place
        while self._context == "parameter" or not (ends and found.tag):
            declarator = self._declarator(self._next(stop + 1 if declarators else stop), found)
            if declarator is None:
                return None
            declarators.append(declarator)
            stop = declarator.stop
            if declarator.signature and declarator.signature.body:
                break
            stop = self._next(stop, one_branch=True)
            if self._at(stop) not in (",", ";", ""):
                return None
            if self._at(stop) != ",":
                break
        return Declaration(
            first,
            min(stop, self._stop),
            tuple(found.templates),
            (found.first, place),
            frozenset(found.words),
            found.type,
            found.tag,
            tuple(declarators),
            tuple(self._other_branches),
        )

    def _specifiers(self, place: int, found: _Specifiers) -> int | None:
        """Where the first declarator starts. None if this is no declaration."""
        while True:
            end, place = place, self._next(place)
            text = self._at(place)
            if text in STATEMENT_WORDS:
                return None
            if place > end and end == found.first:
                found.first = place
            following = self._specifier(place, text, found)
            if following == place:
                return end
            place = following

    def _specifier(self, place: int, text: str, found: _Specifiers) -> int:
        """Take in one specifier, and return its end. That is `place` if a declarator starts there."""
        if text == "template" and self._at(place + 1) == "<":
            closer = self._tokens.angle_partner(place + 1) or self._stop
            found.templates.append((place + 2, closer))
            if place == found.first:
                found.first = closer + 1
            return closer + 1
        if text in MODIFIERS or text == "template" or (text[:1] == '"' and "extern" in found.words):
            found.words.update(self._words_of(place))
            return place + 1
        if (end := self._after_attribute(place)) > place:
            if role := self._roles.get(text):
                found.words.update(role.words)
                found.typed |= role.has_type
            return end
        if text in FUNDAMENTAL or text == "auto":
            found.words.add(text)
            continues = found.type is not None and self._tokens.text[found.type[0]] in FUNDAMENTAL
            end = place + 1
            place = found.type[0] if found.type and continues else place
        elif text in TYPE_OF:
            end = self._after(place + 1)
            if self._at(end) == "::":
                end = name_end(self._tokens, last_part(self._tokens, end))
        elif text in TAGS and not found.tag:
            found.tag, end = self._tag(place)
        elif is_name(text) or text == "::":
            end = self._named_type(place, found)
            if end > place and self._at(place + 1) == "(" and end > place + 1:
                return end  # a macro that no file defines, in the place of an attribute
        if end > place:
            found.typed, found.type = True, (place, min(end, self._stop))
        return end

    def _named_type(self, place: int, found: _Specifiers) -> int:
        """The end of the name at `place` if it is a type, and `place` if it is what is declared."""
        last = last_part(self._tokens, place)
        if self._at(last) in ("operator", "~"):
            return place
        end = name_end(self._tokens, last)
        after = self._next(end)
        following = self._at(after)
        if following == "(":
            closed = self._after(after)
            behind = self._at(self._next(closed))
            is_attribute = is_identifier(behind) and behind not in _AFTER_PARAMETERS and behind not in ATTRIBUTES
            if is_attribute and last == place > found.first and self._tokens.text[place].isupper():
                return closed
            wraps = self._at(after + 1) in ("*", "&") and behind in ("(", "[")
            return end if not found.typed and (wraps or self._context == "parameter") else place
        if not found.typed:
            return end
        # After a macro that no file defines, the real type is still to come.
        continues = is_identifier(following) and following not in ("asm", "__asm__") and following not in ATTRIBUTES
        if continues and following in self._roles and self._at(self._after_attribute(after)) in (";", "=", ",", ""):
            return place
        return end if continues or following in ("*", "&", "&&") else place

    def _tag(self, keyword: int) -> tuple[Tag, int]:
        tokens, place, name = self._tokens, keyword + 1, UNNAMED
        if self._at(keyword) == "enum" and self._at(place) in ("class", "struct"):
            place += 1
        named_end = place
        while True:
            place = self._next(place, one_branch=True)
            if (end := self._after_attribute(place)) > place or self._at(place) == "final":
                place = max(end, place + 1)
            elif (is_name(self._at(place)) or self._at(place) == "::") and (name == UNNAMED or self._is_macro(name)):
                last = last_part(tokens, place)
                end = name_end(tokens, last)
                if self._at(end) == "(" and self._is_macro(last) and is_name(self._at(self._after(end))):
                    place = self._after(end)
                elif name == UNNAMED or (self._context == "outer" and self._at(self._next(end)) in ("{", ":")):
                    name, place, named_end = last, end, end
                else:
                    break
            else:
                break
        bases: list[Span] = []
        if self._at(place) == ":" and self._context != "parameter":
            colon = place
            while self._at(place) not in ("{", ";", ""):
                place = self._next(self._after(place) if self._at(place) == "(" else place + 1, one_branch=True)
            bases = tokens.split(colon, min(place, self._stop), templates=True)
        self._other_branches.clear()
        if self._at(place) != "{":
            return Tag(keyword, name, (), None), place if bases else named_end
        return Tag(keyword, name, tuple(bases), (place, min(self._after(place), self._stop))), self._after(place)

    def _is_macro(self, index: int) -> bool:
        """A guess for a word that no file defines."""
        return self._tokens.text[index].isupper() and len(self._tokens.text[index]) > 2

    def _declarator(self, first: int, found: _Specifiers) -> Declarator | None:
        place, pointers, is_reference = self._operators(first, found)
        text = self._at(place)
        declarator = Declarator((first, place), place, UNNAMED, place, pointers=pointers, is_reference=is_reference)
        if text == "(" and self._at(place + 1) in ("*", "&") and self._at(self._after(place)) in ("(", "["):
            nested = _Parser(self._tokens, self._after(place) - 1, self._roles, "parameter")
            inner = nested._declarator(place + 1, found)
            if inner is None:
                return None
            place = self._after(place)
            declarator = replace(inner, pointers=pointers + inner.pointers, points_to_function=self._at(place) == "(")
            if declarator.points_to_function:
                place = self._after(place)
        elif text == "[" and "auto" in found.words:
            declarator.bindings = tuple(
                name for name in range(place, self._after(place) - 1) if is_name(self._at(name))
            )
            place = self._after(place)
        elif text == "(" and is_name(self._at(place + 1)) and self._tokens.text[place + 2 : place + 4] == [")", "("]:
            self._name(declarator, place + 1)
            place += 3
        elif is_name(text) or text in ("::", "~", "operator"):
            place = self._name(declarator, place)
        if declarator.name == UNNAMED and not (declarator.bindings or self._context == "parameter" or text == ":"):
            return None
        if self._at(self._next(place)) == "(" and self._is_function(self._next(place), declarator, found):
            signature, stop = self.signature(self._next(place))
            span = first, min(signature.parameters[1] + 1, self._stop)
            if self._context == "parameter":
                return replace(declarator, span=span, stop=stop, points_to_function=True)
            return replace(declarator, span=span, stop=stop, signature=signature)
        return self._variable(declarator, first, place) if found.typed else None

    def _operators(self, place: int, found: _Specifiers) -> tuple[int, int, bool]:
        """Skip the `*` and `&` before a name, with their qualifiers. Returns the number of `*`, and whether a `&`."""
        pointers, is_reference = 0, False
        while True:
            text, end = self._at(place), self._after_attribute(place)
            if text in ("*", "&", "&&", "..."):
                pointers += text == "*"
                is_reference |= text[0] == "&"
            elif text in MODIFIERS or end > place:
                found.words.update(set(self._words_of(place)) & (MODIFIERS - {"const", "volatile"}))
            elif not (is_name(text) and is_name(self._at(place + 1)) and self._after_attribute(place + 1) == place + 1):
                return place, pointers, is_reference
            place = self._next(max(end, place + 1))

    def _name(self, declarator: Declarator, first: int) -> int:
        """Give a declarator the name that starts at `first`, and return the end of that name."""
        tokens = self._tokens
        name = last_part(tokens, first)
        text, end = self._at(name), name_end(tokens, name)
        if text == "~":
            name, text, end = name + 1, "~" + self._at(name + 1), name_end(tokens, name + 1)
        elif text == "operator":
            end = name + 2
            while self._at(end) not in ("(", ";", "{", ""):
                end += 1
            symbol = self._at(name + 1)
            if symbol in ("new", "delete") or not (is_identifier(symbol) or symbol == "::"):
                text = operator_name(symbol)
        elif self._at(end) == "(" and self._at(self._after(end)) == "(" and self._context == "outer":
            text, end = "", self._after(end)  # a macro that makes the name
        if "##" in tokens.text[first:name] or (text in KEYWORDS and text != "operator"):
            text = ""
        declarator.scopes, declarator.name, declarator.text = first, min(name, self._stop - 1), text
        return end

    def _is_function(self, opener: int, declarator: Declarator, found: _Specifiers) -> bool:
        """Whether `name(...)` has parameters, and not the arguments of a constructor."""
        closed = self._after(opener)
        if not found.typed or self._context == "parameter" or self._at(opener + 1) == ")":
            return True
        if declarator.points_to_function or not VARIABLE_QUALIFIERS.isdisjoint(found.words):
            return False
        if self._at(self._next(closed)) not in (";", ",", "") or "__global__" in found.words:
            return self._context == "outer"
        if "void" in found.words and not declarator.pointers:
            return True
        for item in self._tokens.split(opener, closed - 1, templates=True):
            parameter = parse_declaration(self._tokens, item, self._roles, "parameter")
            if parameter is None or parameter.stop < item[1]:
                return self._at(item[0]) in ("...", "__VA_ARGS__") and self._context == "outer"
            if self._at(item[0]) in self._values and self._at(item[0] + 1) in ("*", "&", ",", ")", "["):
                return False
            # In a function or as a constant, `T x(a * b)` and `T x(a)` declare variables.
            named = parameter.declarators[0]
            plain = named.name != UNNAMED and not (named.pointers or named.is_reference)
            is_likelier = self._context == "local" or "constexpr" in found.words
            if is_likelier and not (plain or (parameter.words and not named.points_to_function)):
                return False
        return True

    def _variable(self, declarator: Declarator, first: int, place: int) -> Declarator:
        """Add the dimensions and the initializer that start at `place`."""
        while True:
            if (end := self._after_attribute(place)) > place:
                place = end
            elif self._at(place) == "[":
                place = self._after(place)
                declarator.dimensions += 1
            elif self._at(place) in ("asm", "__asm__"):
                place = self._after(place + 1)
            else:
                break
        if self._at(self._next(place)) in ("=", "{"):
            place = self._next(place)
        stop = place
        if self._at(place) in ("(", "{"):
            stop = self._after(place)
        elif self._at(place) in ("=", ":"):
            stop = self._expression_end(place + 1)
        declarator.span, declarator.stop = (first, min(place, self._stop)), min(stop, self._stop)
        return declarator

    def _expression_end(self, place: int) -> int:
        tokens = self._tokens
        while place < self._stop and (text := self._text[place]) not in (",", ";", "}", ")"):
            if text in ("(", "[", "{"):
                place = self._after(place)
            elif text == "<" and is_identifier(tokens.text[place - 1]):
                closer = tokens.angle_partner(place) or place
                # `a < b, c = d > e` has no template in it.
                place = place + 1 if closer > self._stop or "=" in tokens.text[place:closer] else closer + 1
            else:
                place = max(self._next(place), place + 1) if text == "#" else place + 1
        return place

    def signature(self, place: int, *, is_lambda: bool = False) -> tuple[Signature, int]:
        """From the `(` of the parameters to the end of the body or of `= 0`, and that end."""
        parameters: Span | None = None
        result: Span | None = None
        words: set[str] = set()
        initializers: list[Span] = []
        while True:
            end, place = place, self._next(place, one_branch=True)
            text = self._at(place)
            if text == "(" and parameters is None:
                parameters, place = (place + 1, min(self._after(place) - 1, self._stop)), self._after(place)
            elif text == "->":
                result = place + 1, self._type_end(place + 1)
                place = result[1]
            elif text == ":" and not is_lambda:
                initializers, place = self._initializers(place + 1)
            elif text in ("&", "&&") or self._is_trailing_word(place):
                words.update(self._words_of(place))
                takes_arguments = self._at(place + 1) == "(" and (parameters is not None or text in ATTRIBUTES)
                place = self._after(place + 1) if takes_arguments else place + 1
            elif text == "requires":
                place = self._type_end(place + 1)
            else:
                break
        body = None
        if text == "{":
            end = min(self._after(place), self._stop)
            body = place, end
        elif text == "=" and not is_lambda:
            end = self._expression_end(place + 1)
        end = min(end, self._stop)
        return Signature(parameters or (place, place), frozenset(words), result, tuple(initializers), body), end

    def _is_trailing_word(self, place: int) -> bool:
        """Whether a word after the parameters belongs to the function, and does not start the next declaration."""
        text = self._at(place)
        if text in _AFTER_PARAMETERS or text in ATTRIBUTES:
            return text != "requires"
        if self._context == "local" and (text in MODIFIERS or text in self._roles):
            return True
        end = self._after(place + 1) if self._at(place + 1) == "(" and text.startswith("__") else place + 1
        return (is_name(text) or text in MODIFIERS) and self._at(end) in (";", "{", "=", ":", "->", "const", "override")

    def _type_end(self, place: int) -> int:
        while (text := self._at(place)) not in ("", "{", ";", "=", ",", ")", "}", "override", "final", "#"):
            place = self._after(place) if text in ("(", "[") else name_end(self._tokens, place)
        return min(place, self._stop)

    def _initializers(self, place: int) -> tuple[list[Span], int]:
        found = []
        first = place = self._next(place)
        while (text := self._at(place)) not in ("", ";", "}"):
            before = self._tokens.text[place - 1]
            if text == "(" or (text == "{" and place > first and (is_name(before) or closes_angles(before))):
                found.append((first, min(self._after(place), self._stop)))
                first = place = self._next(self._after(place))
            elif text == "{":
                break
            elif text in (",", "...", ":"):
                first = place = self._next(place + 1)
            else:
                place = self._next(name_end(self._tokens, place))
        return found, place
