"""`__shared__` variables become references into local memory, or at file scope functions that return those."""

from xlate.cpp.edits import Part
from xlate.cpp.syntax.annotated import Variable
from xlate.cpp.syntax.old_declarations import Variables
from xlate.porting.sycl.memory.redeclaration import RULE, Redeclaration
from xlate.porting.sycl.model import DeviceCode, SourceFile


def rewrite_shared(code: DeviceCode, file: SourceFile, variable: Variable, declared: Variables) -> list[str]:
    """Returns the names that have become functions."""
    marker, dynamic = variable.marker, "extern" in variable.words
    local = file.function_at(marker) or file.macro_at(marker) or file.unit.structure.context(marker).body
    new = Redeclaration(file, variable, declared, code.aliases)
    for found in declared.declarators:
        is_pointer, alignment = dynamic and new.is_array(found), new.alignment(found)
        value: list[Part]
        if dynamic:
            value = ["xlate::dynamic_local_memory<", *new.type(found, of_element=is_pointer), ">()"]
            value = value if is_pointer else ["*", *value]
        else:
            value = ["XLATE_LOCAL(", *new.type(found)]
            value += [", ", alignment, ")"] if alignment else [")"]
        declarator = f"auto {'*' if is_pointer else '&'}{new.name(found)}"
        if local:
            new.add(f"{declarator} = ", *value, ";")
        else:
            new.add(f"static inline {declarator}() {{ return ", *value, "; }")
        if not is_pointer:
            _capture_by_reference(file, found.name)
    new.finish()
    file.unit.headers.add("sycl/local_memory.h")
    return [] if local else [new.name(found) for found in declared.declarators]


def _capture_by_reference(file: SourceFile, variable: int) -> None:
    """A lambda reaches a shared variable itself, whatever it captures. It would copy what a reference refers to."""
    tokens, name, function = file.tokens, file.tokens.text[variable], file.function_at(variable)
    for opener in range(variable, function.body[1]) if function and function.body else ():
        if tokens.text[opener] != "[" or tokens.text[opener - 1] not in ("=", "(", ",", "return"):
            continue
        closer = tokens.partner(opener) or opener
        body = next((place for place in range(closer, len(tokens)) if tokens.text[place] in ("{", ";")), closer)
        by_reference = tokens.text[opener + 1 : opener + 3] in (["&", "]"], ["&", ","])
        uses = name in tokens.text[body : tokens.partner(body) or body] and name not in tokens.text[opener:body]
        if uses and not by_reference:
            follows = closer > opener + 1 or any(edit.start == tokens.start[closer] for edit in file.unit.edits)
            file.unit.insert(tokens.start[closer], RULE, f", &{name}" if follows else f"&{name}")
