"""Virtual calls choose among the classes that the object may have. `support/sycl/virtual_calls.h` has how."""

import functools
from collections.abc import Mapping

from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.reading.entities import Class, Function, Routine
from xlate.cpp.syntax.expressions import Expression
from xlate.porting.draft import Draft
from xlate.porting.sycl.calls.reach import can_list, end_with, units_with, waiting

_RULE = "virtual-call"
_HEADER = "sycl/virtual_calls.h"


class VirtualCalls:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._program = draft, draft.program
        self.mended: list[Call] = []

    def choose(self, calls: list[Call]) -> None:
        """Settle which calls are mended, and list the classes that those choose among."""
        mended = [call for call in calls if self._can_rewrite(call)]
        classes = {cls: None for call in mended for cls in self._family(call)}
        units = {unit: None for call in mended for unit in units_with(self._draft, call.file)}
        if not all(can_list(self._draft, unit, cls) for unit in units for cls in classes):
            return
        self.mended = mended
        for cls in classes:
            self._mark(cls, sorted({call.file.tokens.text[call.token] for call in mended if call.kind != "destroy"}))
        names = ", ".join(f"::{self._program.names.qualified_name(cls)}" for cls in classes)
        for unit in units:
            end_with(self._draft, unit, _RULE, _HEADER, f"XLATE_CALLED_VIRTUALLY({names})")

    def write(self, depths: Mapping[Expression | None, str]) -> None:
        """`depths` has the argument that each recursive call passes on."""
        for call in self.mended:
            if call.kind != "destroy":
                self._call(call, depths.get(call.node))

    @functools.cached_property
    def _classes(self) -> list[Class]:
        program = self._program
        entities = (each for file in program.files for each in program.entities(file, bool))
        return [each for each in entities if isinstance(each, Class) and each.members and not each.is_dead]

    def _family(self, call: Call) -> list[Class]:
        """The classes with virtual functions that share a base with those of a call's callees."""
        ancestors = self._program.types.ancestors
        homes = (self._program.names.home(each) for each in call.callees.candidates if isinstance(each, Function))
        above = (each for home in homes if isinstance(home, Class) for each in ancestors(home).candidates)
        bases = set(filter(_declares_virtual, above))
        return [cls for cls in self._classes if not bases.isdisjoint(ancestors(cls).candidates)]

    def _can_rewrite(self, call: Call) -> bool:
        file, node, family = call.file, call.node, self._family(call)
        if node is None or file.path not in self._draft.job.owned or not family or not all(map(self._can_mark, family)):
            return False
        if not self._draft.analysis(waiting).isdisjoint(call.callees.candidates):
            return False
        if call.kind == "destroy":
            return True
        name, callee = file.tokens.text[call.token], node.children[0]
        if call.kind != "function" or callee.token != call.token or callee.span[1] != call.token + 1:
            return False
        # The arguments are passed on, so each needs a type of its own.
        if any(each.kind == "list" or file.tokens.text[each.token] == "NULL" for each in call.arguments):
            return False
        return not self._is_in_special_member(call) and self._is_one_function(family, name, len(call.arguments))

    def _is_in_special_member(self, call: Call) -> bool:
        """Whether a constructor or destructor calls its own object, whose class is then not its final one."""
        routine: Routine | None = self._program.routine_at(call.file, call.token)
        is_own = call.receiver is None or call.file.tokens.text[call.receiver.token] == "this"
        return is_own and isinstance(routine, Function) and (routine.is_constructor or routine.name.startswith("~"))

    def _is_one_function(self, family: list[Class], name: str, count: int) -> bool:
        """Whether a name has no overloads, and a call gives all of its arguments."""
        declared = [self._declared(cls, name) for cls in family]
        functions = [each for group in declared for each in group]
        if not name.isidentifier() or any(len(group) > 1 for group in declared) or not functions:
            return False
        types = {tuple(map(self._program.types.of, each.parameters)) for each in functions}
        constness = {"const" in each.signature.words for each in functions}
        is_virtual = all(map(self._program.calls.is_virtual, functions))
        return is_virtual and len(types) == len(constness) == 1 and len(functions[0].parameters) == count

    @staticmethod
    def _declared(cls: Class, name: str) -> list[Function]:
        members = cls.members.names.get(name, ()) if cls.members else ()
        return [each for each in members if isinstance(each, Function)]

    def _can_mark(self, cls: Class) -> bool:
        """The number stands at the start of an object, so a class has one base at most: public, and not virtual."""
        tokens, bases = cls.file.tokens, cls.tag.bases
        words = {word for base in bases for word in tokens.text[slice(*base)]}
        is_public = (
            not bases or "public" in words or (cls.keyword == "struct" and words.isdisjoint(("private", "protected")))
        )
        is_simple = len(bases) < 2 and "virtual" not in words and is_public and not cls.template
        is_ours = cls.file.path in self._draft.job.owned and not cls.file.macro_at(cls.token)
        return is_simple and is_ours and not self._program.types.ancestors(cls).is_open

    def _mark(self, cls: Class, called: list[str]) -> None:
        assert cls.tag.body is not None
        file, closer = cls.file, cls.tag.body[1] - 1
        marks = [f"XLATE_DYNAMIC_TYPE({cls.name})"]
        marks += [f"XLATE_OWN_MEMBER({cls.name}, {name})" for name in called if self._declared(cls, name)]
        is_alone = (
            file.tokens.position(file.tokens.start[closer])[0] > file.tokens.position(file.tokens.start[closer - 1])[0]
        )
        text = "".join(f"  {mark}{file.new_line(closer)}" if is_alone else f"{mark} " for mark in marks)
        self._draft.unit(file).insert(file.tokens.start[closer], _RULE, text)
        self._draft.unit(file).headers.add(_HEADER)

    def _call(self, call: Call, depth: str | None) -> None:
        unit, name = self._draft.unit(call.file), call.file.tokens.text[call.token]
        member = f", XLATE_MEMBER({name}), {depth})" if depth else f", XLATE_MEMBER({name}))"
        if call.receiver is None:
            unit.replace((call.token, call.token + 1), _RULE, "xlate::dynamic(*this" + member)
        else:
            first, stop = call.receiver.span
            unit.insert(
                unit.tokens.start[first],
                _RULE,
                "xlate::dynamic(*" if unit.tokens.text[stop] == "->" else "xlate::dynamic(",
            )
            unit.replace((stop, call.token + 1), _RULE, member)
        unit.headers.add(_HEADER)


def _declares_virtual(cls: Class) -> bool:
    return any(
        isinstance(each, Function) and "virtual" in each.words
        for each in (cls.members.entities() if cls.members else ())
    )
