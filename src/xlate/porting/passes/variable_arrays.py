"""Pointers to arrays whose lengths are variables, as in `double (*z)[n][m] = (double (*)[n][m])p`.

For g++ the two types are one. For clang each length that is written makes a type of its own.
"""

import re

from xlate.cpp.model.reading.entities import Variable
from xlate.cpp.tokens import is_identifier
from xlate.porting.draft import Draft, each_file
from xlate.rules.unit import Unit

_CAST = re.compile(r"\(\s*\*\s*\)")


@each_file
def cast_to_own_type(draft: Draft, unit: Unit) -> None:
    tokens, program = unit.tokens, draft.program
    for star in tokens.find_all("*") if _CAST.search(tokens.source) else ():
        is_pointer = tokens.at(star - 1) == "(" and tokens.text[star + 2 : star + 4] == [")", "["]
        variable = program.files.outline(unit.file).declared_at(star + 1) if is_pointer else None
        value = variable.initializer if isinstance(variable, Variable) and variable.kind == "local" else None
        closer = tokens.closer(value[0]) if value and tokens.text[value[0]] == "(" else None
        if value is None or closer is None or tokens.text[closer - 1] != "]":
            continue
        lengths = (index for index in range(star + 3, value[0]) if is_identifier(tokens.text[index]))
        named = (each for index in lengths for each in program.names.meaning(unit.file, index).candidates)
        if any(isinstance(each, Variable) and "constexpr" not in each.words for each in named):
            unit.replace((value[0] + 1, closer), "variable-array", f"decltype({tokens.text[star + 1]})")
            unit.settled.update(range(value[0], closer))
