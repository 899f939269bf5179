"""Take a declaration with a memory qualifier apart, and write others in its place."""

from xlate.base.diagnostics import Code
from xlate.cpp.edits import Part
from xlate.cpp.syntax.annotated import QUALIFIERS, Aliases, Variable
from xlate.cpp.syntax.old_declarations import ATTRIBUTES, Declarator, Variables
from xlate.cpp.tokens import Span
from xlate.porting.sycl.model import SourceFile

RULE = "device-variable"
_NOT_TYPE = QUALIFIERS | {"static", "extern", "inline", "constexpr"}


def refuse(file: SourceFile, variable: Variable, why: str) -> None:
    file.unit.settled.add(variable.marker)
    reason, advice = f"this declaration of device memory {why}", "Declare it plainly, one variable a statement."
    file.unit.report(variable.marker, Code.UNSUPPORTED_CONSTRUCT, reason, advice)


class Redeclaration:
    def __init__(
        self, file: SourceFile, variable: Variable, declared: Variables, aliases: Aliases, drop_const: bool = False
    ) -> None:
        self._file, self._tokens, self._variable, self._declared = file, file.tokens, variable, declared
        self._statements: list[list[Part]] = []
        self._alignment: Span | None = None
        self.base: list[Part] = []
        """The type that the specifiers make."""
        self._read_specifiers(aliases, _NOT_TYPE | {"const", "__const__", "__const"} if drop_const else _NOT_TYPE)
        if "{" in self._tokens.text[slice(*declared.specifiers)]:
            # A type that is defined here cannot be a template argument until it has a name.
            name = f"{self._tokens.text[declared.declarators[0].name]}_type"
            self.add("typedef ", *self.base, f" {name};")
            self.base = [name]

    def _read_specifiers(self, aliases: Aliases, dropped: frozenset[str]) -> None:
        tokens, (place, stop) = self._tokens, self._declared.specifiers
        words: list[Part] = []
        while place < stop:
            text, end = tokens.text[place], self._specifier_end(place)
            if text in ATTRIBUTES and tokens.at(place - 1) not in ("struct", "union", "class"):
                self._alignment = self._alignment_in((place, end)) or self._alignment
                self._file.unit.settled.update(range(place, end))
            elif text in dropped or text in aliases:
                words += [word for word in aliases.get(text, ()) if word not in dropped]
                self._file.unit.settled.add(place)
            elif words and isinstance(last := words[-1], tuple) and last[1] == tokens.end(place - 1):
                words[-1] = last[0], tokens.end(end - 1)
            else:
                words.append(tokens.extent((place, end)))
            place = end
        self.base = [part for word in words for part in (" ", word)][1:]

    def _specifier_end(self, place: int) -> int:
        tokens, text = self._tokens, self._tokens.text[place]
        closer = tokens.angle_partner(place) if text == "<" else tokens.closer(place + (text in ATTRIBUTES))
        return max(closer or place, place) + 1

    def _alignment_in(self, attributes: Span) -> Span | None:
        tokens = self._tokens
        word = next((i for i in range(*attributes) if "align" in tokens.text[i] and tokens.at(i + 1) == "("), None)
        return None if word is None else tokens.extent((word + 2, tokens.closer(word + 1) or word + 2))

    def _attributes(self, found: Declarator) -> Span:
        stop = found.span[1]
        return next((i for i in range(found.name, stop) if self._tokens.text[i] in ATTRIBUTES), stop), stop

    def alignment(self, found: Declarator) -> Span | None:
        return self._alignment_in(self._attributes(found)) or self._alignment

    def name(self, found: Declarator) -> str:
        return self._tokens.source_of((found.scopes, found.name + 1))

    def is_array(self, found: Declarator) -> bool:
        return self._tokens.at(found.name + 1) == "["

    def type(self, found: Declarator, *, of_element: bool = False) -> list[Part]:
        tokens, parts = self._tokens, list(self.base)
        if found.scopes > found.span[0]:
            parts += [" ", tokens.extent((found.span[0], found.scopes))]
        first = (tokens.closer(found.name + 1) or found.name) + 1 if of_element else found.name + 1
        stop = self._attributes(found)[0]
        return [*parts, tokens.extent((first, stop))] if stop > first else parts

    def add(self, *parts: Part) -> None:
        """A statement, with its semicolon."""
        self._statements.append(list(parts))

    def finish(self) -> None:
        file, unit, variable, first = self._file, self._file.unit, self._variable, self._declared.specifiers[0]
        new_line = file.new_line(variable.marker)
        parts = [part for statement in self._statements for part in (new_line, *statement)][1:]
        unit.replace((first, variable.stop + (self._tokens.at(variable.stop) == ";")), RULE, *parts)
        if variable.marker < first:
            unit.replace((variable.marker, variable.marker + 1), RULE)
        unit.settled.update([variable.marker], (found.name for found in self._declared.declarators))
        unit.families.add("device")
