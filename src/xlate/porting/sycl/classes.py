"""Which types do more than hold their bytes."""

from collections.abc import Iterator

from xlate.cpp.model.answers import Answer
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Class, Function
from xlate.cpp.model.types import Type, with_pointers

_OWNING = frozenset({"vector", "string", "shared_ptr", "unique_ptr", "function"})


def is_constructed(program: Program, types: Answer[Type]) -> bool:
    """Whether an object has a constructor or a default for a member, or has a part that does."""
    for part in _parts(program, types):
        cls = part.entity
        if part.name == "dim3":
            return True
        if isinstance(cls, Class) and (
            program.overloads.constructors(cls) or any(each.initializer for each in program.lifetimes.data_members(cls))
        ):
            return True
    return False


def copies_itself(program: Program, types: Answer[Type]) -> bool:
    """Whether an object has a copy constructor or a destructor, or has a part that does."""
    for part in _parts(program, types):
        cls = part.entity
        if not isinstance(cls, Class):
            if part.name.rpartition("::")[2] in _OWNING:
                return True
        elif program.names.declared_in(cls, f"~{cls.name}") or any(
            _takes_own_class(program, each, cls) for each in program.overloads.constructors(cls)
        ):
            return True
    return False


def _takes_own_class(program: Program, constructor: Function, cls: Class) -> bool:
    given = (each for parameter in constructor.parameters[:1] for each in program.types.of(parameter).candidates)
    return any(each.entity is cls and not each.pointers for each in given)


def _parts(program: Program, types: Answer[Type]) -> Iterator[Type]:
    """The types themselves, and those of their bases and members, however deep. Pointers end the search."""
    pending, seen = list(types.candidates), set[Type]()
    while pending:
        found = pending.pop()
        if found not in seen and not found.pointers:
            seen.add(found)
            yield found
            if isinstance(found.entity, Class):
                pending += (Type(base.name, base) for base in program.types.bases(found.entity).candidates)
                for member in program.lifetimes.data_members(found.entity):
                    if not member.declarator.is_reference:
                        pending += with_pointers(program.types.of(member), -member.declarator.dimensions).candidates
