"""The arguments that a program gives the parameters of its templates, in writing or by deduction."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter
from typing import TYPE_CHECKING

from xlate.cpp.model.answers import Answer, any_of
from xlate.cpp.model.files import Place
from xlate.cpp.model.reading.entities import Entity, Function, TemplateParameter, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.model.types import UNKNOWN, Type, with_pointers
from xlate.cpp.syntax.names import name_end
from xlate.cpp.tokens import Span

if TYPE_CHECKING:
    from xlate.cpp.model.program import Program

Argument = tuple[SourceFile, Span]


class Templates:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._mentions: dict[Entity, list[Place]] = {}
        self._meanings: dict[str, dict[Entity, list[tuple[int, Place]]]] = {}

    def mentions(self, template: Entity) -> list[Place]:
        """The live places that may name an entity, other than its declarations."""
        if template not in self._mentions:
            program = self._program
            same = set(program.overloads.declarations(template)) if isinstance(template, Function) else {template}
            meaning = self._meaning(template.name)
            self._mentions[template] = [
                place
                for _, place in sorted({pair for each in same for pair in meaning.get(each, ())}, key=itemgetter(0))
            ]
        return self._mentions[template]

    def _meaning(self, name: str) -> dict[Entity, list[tuple[int, Place]]]:
        """For each entity of a name, the uses that may mean it, with their numbers. Overloads may be hundreds."""
        if name not in self._meanings:
            program, found = self._program, defaultdict(list)
            for number, place in enumerate(program.files.occurrences(name)):
                if program.files.outline(place.file).declared_at(place.token) is None:
                    for each in program.names.meaning(*place).candidates:
                        found[each].append((number, place))
            self._meanings[name] = found
        return self._meanings[name]

    def arguments(self, parameter: TemplateParameter) -> Answer[Argument]:
        """What is written for a parameter, or is its default. Open if some use leaves it to deduction."""
        found = [self._written(parameter, place) for place in self._uses(parameter)]
        return Answer(tuple(dict.fromkeys(filter(None, found))), not found or None in found)

    def types_of(self, parameter: TemplateParameter) -> Answer[Type]:
        found = []
        for place in self._uses(parameter):
            deduced = None if self._given(parameter, place) else self._deduced(parameter, place)
            written = self._written(parameter, place)
            found.append(deduced or (self._program.types.written(*written) if written else UNKNOWN))
        return any_of(found)

    def types_given(self, parameter: Variable) -> Answer[Type]:
        """The types of the arguments that calls give a function's parameter."""
        function = parameter.scope.owner
        if not isinstance(function, Function) or parameter not in function.parameters:
            return UNKNOWN
        return any_of(self._passed(function, parameter, place) for place in self.mentions(function))

    def _uses(self, parameter: TemplateParameter) -> Iterator[Place]:
        """The mentions of a template, but for those that only pass the parameter on to the template itself."""
        template, tokens = parameter.of, parameter.file.tokens
        # The parameters of a specialization are matched against a pattern, and a pack takes several arguments.
        if template is None or tokens.at(template.token + 1) == "<" or tokens.at(parameter.token - 1) == "...":
            return
        if template.is_qualified and not isinstance(template, Function):
            return
        for place in self.mentions(template):
            given = self._given(parameter, place)
            inside = parameter.scope in self._program.files.outline(place.file).scope_at(place.token).outward()
            passes_on = place.file.tokens.text[slice(*given[1])] == [parameter.name] if given else True
            if not (inside and passes_on and (given or not isinstance(template, Function))):
                yield place

    @staticmethod
    def _given(parameter: TemplateParameter, place: Place) -> Argument | None:
        tokens, stop = place.file.tokens, name_end(place.file.tokens, place.token)
        if stop == place.token + 1:
            return None
        # A list that ends in `>>` shares that token with its last argument.
        items = tokens.split(place.token + 1, stop - 1, templates=True)
        if parameter.position >= len(items):
            return None
        first, end = items[parameter.position]
        is_nested = end == stop - 1 and tokens.text[end] != ">" and "<" in tokens.text[first:end]
        return place.file, (first, end + 1 if is_nested else end)

    def _written(self, parameter: TemplateParameter, place: Place) -> Argument | None:
        default = (parameter.file, parameter.initializer) if parameter.initializer else None
        return self._given(parameter, place) or default

    def _deduced(self, parameter: TemplateParameter, place: Place) -> Answer[Type] | None:
        """From the first of the function's parameters that is `T`, `T &` or `T *`. None if none mentions `T`."""
        function, found = parameter.of, None
        for each in function.parameters if isinstance(function, Function) else ():
            words = each.file.tokens.text[slice(*each.declaration.type)] if each.declaration.type else []
            if words == [parameter.name] and isinstance(function, Function) and not each.declarator.points_to_function:
                depth = each.declarator.pointers + each.declarator.dimensions
                return with_pointers(self._passed(function, each, place), -depth)
            if parameter.name in each.file.tokens.text[each.declaration.first : each.declaration.stop]:
                found = UNKNOWN
        return found

    def _passed(self, function: Function, parameter: Variable, place: Place) -> Answer[Type]:
        nodes = self._program.files.outline(place.file).nodes_at(place.token)
        if len(nodes) < 2 or nodes[1].kind not in ("call", "launch") or nodes[1].children[0] is not nodes[0]:
            return UNKNOWN
        arguments, position = nodes[1].children[1:], function.parameters.index(parameter)
        if self._program.overloads.can_count(place.file, arguments):
            if not self._program.overloads.takes(function, len(arguments)):
                return Answer()
            if position < len(arguments):
                return self._program.types.of_node(place.file, arguments[position])
        return UNKNOWN
