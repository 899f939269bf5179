"""The type that a function returns, for a variable that keeps an early result."""

from xlate.cpp.model.reading.entities import Function
from xlate.cpp.model.types import classes_of
from xlate.cpp.syntax.names import MODIFIERS
from xlate.porting.sycl.barriers.code import Code
from xlate.rules.rules import RuleSet

_NOT_RESULT = MODIFIERS - {"const", "typename"}


def result_type(code: Code, rules: RuleSet) -> str | None:
    """As the port spells it. Empty for `void`, and None for a reference or a type that is deduced."""
    function = code.routine
    if not isinstance(function, Function) or function.is_kernel:
        return ""
    returns = (each for each in code.body.statements() if code.word(each) == "return")
    words = _written(code, function)
    if not words or "auto" in words:
        if not any(map(code.body.expressions, returns)):
            return ""
        deduced = code.program.types.result(function).resolved
        is_generic = any(scope.kind == "template" for scope in function.inner.outward()) or function.is_template
        if deduced is None or is_generic or "&" in words or "decltype" in words:
            return None
        return "" if deduced.name == "void" else deduced.name if deduced.is_number else None
    if "void" in words and "*" not in words:
        return ""
    if words[-1] in ("&", "&&"):
        return None
    words = words if "*" in words else [word for word in words if word != "const"]
    return " ".join((rule.replacement(word) or word) if (rule := rules.plain(word)) else word for word in words)


def is_deduced(code: Code) -> bool:
    """Whether a function's `return` statements decide its type."""
    return isinstance(code.routine, Function) and "auto" in (_written(code, code.routine) or ["auto"])


def has_blank(code: Code) -> bool:
    """Whether `{}` is a value of the type that a function returns."""
    program = code.program
    classes = classes_of(program.types.result(code.routine)) if isinstance(code.routine, Function) else []
    constructors = [program.overloads.constructors(cls) for cls in classes]
    return all(not own or any(program.overloads.takes(each, 0) for each in own) for own in constructors)


def _written(code: Code, function: Function) -> list[str]:
    tokens, roles = code.tokens, code.program.files.outline(code.file).roles
    if function.signature.result:
        return tokens.text[slice(*function.signature.result)]
    if function.name == "operator":  # a conversion
        return tokens.text[function.token + 1 : function.signature.parameters[0] - 1]
    if not (function.declaration and function.declarator and function.declaration.type):
        return ["auto"] if "auto" in function.words else []
    first, stop = function.declaration.type
    before = [word for word in tokens.text[function.declaration.specifiers[0] : first] if word in ("const", "typename")]
    after = tokens.text[stop : function.declarator.scopes]
    kept = [word for word in after if word not in _NOT_RESULT and word not in roles]
    return [*before, *(word for word in tokens.text[first:stop] if word not in _NOT_RESULT), *kept]
