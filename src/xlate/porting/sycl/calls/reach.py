"""What the kernels of a program may run, and in which translation units."""

from collections.abc import Iterator

from xlate.cpp.edits import line_end
from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.calling.graph import CallGraph, calls_in
from xlate.cpp.model.reading.entities import Entity, Function, Routine, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.tokens import END
from xlate.porting.draft import Draft
from xlate.porting.sycl.barriers.analysis import Analysis
from xlate.porting.sycl.barriers.sites import may_have_barriers
from xlate.porting.sycl.memory.redeclaration import MemoryDeclarations


def stored_functions(draft: Draft) -> dict[Call, Variable]:
    """The functions in the values of device variables, each with its variable."""
    program, found = draft.program, dict[Call, Variable]()
    for variable in (each for declared in draft.analysis(MemoryDeclarations).all for each in declared.variables):
        file, words = variable.file, variable.file.tokens.text[slice(*variable.initializer or (0, 0))]
        is_named = any(word.isidentifier() and program.calls.may_name_routine(file, word) for word in set(words))
        value = program.files.outline(file).initializer(variable) if is_named and not variable.is_dead else None
        calls = calls_in(program, file, value) if value else ()
        found |= {call: variable for call in calls if call.kind == "reference"}
    return found


def roots(draft: Draft) -> list[Routine]:
    """The kernels, and the functions that they may find in device variables."""
    spaces = draft.program.spaces
    kernels = [each for each in spaces.device_functions if each.is_defined and spaces.is_kernel(each)]
    stored = (each for call in draft.analysis(stored_functions) for each in call.callees.candidates)
    return [*kernels, *(each for each in stored if isinstance(each, Function) and each.is_defined)]


def kernel_graph(draft: Draft) -> CallGraph:
    """All that the kernels may run."""
    return CallGraph(draft.program, draft.analysis(roots), draft.program.spaces.may_run_on_device)


def waiting(draft: Draft) -> set[Routine]:
    """The routines that may reach a barrier. The rewriting of barriers needs their calls to stay as they are."""
    return set(draft.analysis(Analysis).sites.waiting) if may_have_barriers(draft.program) else set()


def units_with(draft: Draft, file: SourceFile) -> Iterator[SourceFile]:
    """The translation units that include a file, or are it."""
    for path in sorted(draft.project.sources.intersection(draft.job.cuda_units)):
        if file.path in draft.project.reachable([path]) and (unit := draft.program.files.at(path)):
            yield unit


def can_list(draft: Draft, unit: SourceFile, entity: Entity) -> bool:
    """Whether every build can name a function or a class at the end of a translation unit."""
    is_seen = entity.file.path in draft.project.reachable([unit.path]) and unit.path in draft.job.owned
    is_hidden = any(scope.kind == "template" for scope in entity.scope.outward()) or entity.scope.routine
    return is_seen and bool(entity.name) and not is_hidden and not entity.file.branches(entity.token)


def end_with(draft: Draft, unit: SourceFile, rule: str, header: str, line: str) -> None:
    """Add a last line to a translation unit."""
    source = unit.tokens.source
    draft.unit(unit).insert(len(source), rule, line_end(source) + line + line_end(source))
    draft.unit(unit).headers.add(header)


def is_value(call: Call) -> bool:
    """Whether it is a function or a lambda that is stored, compared or passed on."""
    after = call.file.tokens.at(call.node.span[1]) if call.node else ""
    return call.kind == "reference" and after in (",", ";", ")", "}", ":", "?", "&&", "||", "==", "!=", END)


def bare_callee(file: SourceFile, node: Expression) -> Expression:
    """Without parentheses, `*` and `&`, none of which changes the function that is meant."""
    while node.kind == "group" or (node.kind == "prefix" and file.tokens.text[node.token] in ("*", "&")):
        node = node.children[0]
    return node
