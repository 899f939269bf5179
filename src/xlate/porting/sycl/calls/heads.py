"""Functions that become templates in the port, or get more template parameters."""

from xlate.cpp.model.reading.entities import Function
from xlate.cpp.syntax.names import name_ending_at
from xlate.porting.draft import Draft

_RULE = "template-head"


class TemplateHeads:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._program = draft, draft.program
        self._added: dict[Function, list[str]] = {}

    def can_have(self, function: Function) -> bool:
        """Whether all declarations of a function can get another template parameter."""
        program = self._program
        if program.spaces.is_kernel(function) or not function.name.isidentifier() or function.is_constructor:
            return False
        declarations = program.overloads.declarations(function)
        others = set(program.names.outer(function.name)) - set(declarations)
        has_twin = any(
            isinstance(each, Function)
            and program.names.home(each) == program.names.home(function)
            and len(each.parameters) == len(function.parameters)
            for each in others
        )
        if has_twin or function.scope.routine or program.calls.is_virtual(function) or function.is_variadic:
            return False
        return all(
            each.declaration
            and each.file.path in self._draft.job.owned
            and each.words.isdisjoint(("extern", "friend", "template"))
            and not (each.is_specialization or each.file.macro_at(each.token) or _is_in_c_block(each))
            for each in declarations
        )

    def add(self, function: Function, stem: str, *, is_pack: bool = False) -> str:
        """Returns the name of the new parameter, which the program does not have."""
        added = self._added.setdefault(function, [])
        name = f"{stem}{len(added) + 1}" if added else stem
        while self._program.files.mentioning(name):
            name += "_"
        added.append(f"class... {name}" if is_pack else f"class {name}")
        return name

    def write(self) -> None:
        for function, parameters in self._added.items():
            added = ", ".join(parameters)
            for each in self._program.overloads.declarations(function):
                assert each.declaration is not None
                unit, tokens, heads = self._draft.unit(each.file), each.file.tokens, each.declaration.templates
                if has_own_head(each):
                    unit.insert(tokens.end(heads[-1][1] - 1), _RULE, f", {added}")
                else:
                    first = heads[-1][1] + 1 if heads else each.declaration.first
                    unit.insert(tokens.start[first], _RULE, f"template <{added}> ")


def has_own_head(function: Function) -> bool:
    """Whether its last `template <...>` is its own, and not that of the class in `Class<T>::name`."""
    tokens = function.file.tokens
    of_classes = sum(tokens.text[part + 1] == "<" for part in name_ending_at(tokens, function.token).parts[:-1])
    return function.declaration is not None and len(function.declaration.templates) > of_classes


def _is_in_c_block(function: Function) -> bool:
    tokens = function.file.tokens
    openers = (index + 1 for index in tokens.find_all('"C"') if tokens.at(index + 1) == "{")
    return any(opener < function.token < (tokens.closer(opener) or 0) for opener in openers)
