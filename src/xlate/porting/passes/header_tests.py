"""`__has_include` of one of CUDA's headers stays true, where the port has that header's counterpart."""

from xlate.porting.draft import Draft, each_file
from xlate.rules.unit import Unit


@each_file
def keep_header_tests(draft: Draft, unit: Unit) -> None:
    tokens = unit.tokens
    for index in tokens.find_all("__has_include"):
        closer = tokens.closer(index + 1) if tokens.at(index + 1) == "(" else None
        name = tokens.source_of((index + 2, closer)).strip('<>" ') if closer and closer > index + 2 else ""
        found = None if name in draft.program.files.own_includes(unit.file) else unit.rules.for_include(name)
        if closer and found and found[0].status != "unsupported" and found[0].to is not None:
            unit.replace((index, closer + 1), found[0].id, "1")
            unit.settled.update(range(index, closer + 1))
