"""`__shared__` variables become references into local memory, or at file scope functions that return those."""

from xlate.cpp.edits import Part
from xlate.cpp.model.files import Place
from xlate.cpp.model.reading.entities import Function, Variable
from xlate.porting.sycl.memory.redeclaration import RULE, MemoryDeclaration, Redeclaration
from xlate.rules.unit import Unit


def rewrite_shared(unit: Unit, declared: MemoryDeclaration) -> list[Variable]:
    """Returns the variables that have become functions."""
    is_dynamic, is_local = "extern" in declared.words, declared.variables[0].scope.routine is not None
    new = Redeclaration(unit, declared)
    for variable in declared.variables:
        found = variable.declarator
        is_pointer, alignment = is_dynamic and new.is_array(found), new.alignment(found)
        value: list[Part]
        if is_dynamic:
            value = ["xlate::dynamic_local_memory<", *new.type(found, of_element=is_pointer), ">()"]
            value = value if is_pointer else ["*", *value]
        else:
            value = ["XLATE_LOCAL(", *new.type(found)]
            value += [", ", alignment, ")"] if alignment else [")"]
        declarator = f"auto {'*' if is_pointer else '&'}{new.name(found)}"
        if is_local:
            new.add(f"{declarator} = ", *value, ";")
        else:
            new.add(f"static inline {declarator}() {{ return ", *value, "; }")
        if is_local and not is_pointer:
            _capture_by_reference(unit, variable)
    new.finish()
    unit.headers.add("sycl/local_memory.h")
    return [] if is_local else list(declared.variables)


def _capture_by_reference(unit: Unit, variable: Variable) -> None:
    """A lambda reaches a shared variable itself, whatever it captures. It would copy what a reference refers to."""
    tokens, name = unit.tokens, variable.name
    for function in _lambdas_using(unit, variable):
        opener = function.token
        closer = tokens.closer(opener) or opener
        if (
            tokens.text[opener + 1 : opener + 3] not in (["&", "]"], ["&", ","])
            and name not in tokens.text[opener:closer]
        ):
            follows = closer > opener + 1 or any(edit.start == tokens.start[closer] for edit in unit.edits)
            unit.insert(tokens.start[closer], RULE, f", &{name}" if follows else f"&{name}")


def _lambdas_using(unit: Unit, variable: Variable) -> list[Function]:
    """Those in its scope that use it, in person or through a macro, and those around them."""
    program, (first, stop) = unit.program, (variable.token, variable.scope.span[1])
    outline = program.files.outline(unit.file)
    found = []
    for each in outline.within(variable.scope, lambda routine: True):
        if isinstance(each, Function) and each.is_lambda and first < each.token < stop:
            words = {variable.name, *program.macros.mentioning([variable.name])}
            uses = (index for index in range(*each.inner.span) if unit.tokens.text[index] in words)
            if any(variable in program.names.look_up(variable.name, Place(unit.file, i)).candidates for i in uses):
                found.append(each)
    return found
