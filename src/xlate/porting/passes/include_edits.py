"""What a rule does to an `#include` line."""

from xlate.cpp.edits import Edit, line_end
from xlate.cpp.syntax.directives import Include
from xlate.rules.rules import Rule
from xlate.rules.unit import Unit


def replace_include(unit: Unit, include: Include, rule: Rule, header: str) -> None:
    """The macros that the rule `defines` go before the line."""
    tokens = unit.tokens
    unit.replace((include.token, include.token + 1), rule.id, f"<{header}>")
    defines = "".join(f"#define {macro} 1{line_end(tokens.source)}" for macro in rule.defines)
    unit.insert(tokens.start[include.token - 2], rule.id, defines)


def remove_include(unit: Unit, include: Include, rule: Rule) -> None:
    """Its line goes too, if nothing else is on it."""
    tokens, source = unit.tokens, unit.tokens.source
    start, end = tokens.start[include.token - 2], tokens.end(include.token)
    rest_of_line = source[end : source.find("\n", end) + 1 or len(source)]
    if not rest_of_line.strip() and source[start - 1 : start] in ("", "\n"):
        end += len(rest_of_line)
    unit.edits.append(Edit(start, end, (), rule.id))
