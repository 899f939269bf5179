"""One program from CUDA to SYCL. The passes see all of its files at once."""

import gc
import re
from dataclasses import dataclass, field
from pathlib import Path

from xlate.cpp.syntax import directives
from xlate.porting.job import Context, Job, ProjectJob, Rewritten, begin, finish, prepare, refusal_for, refuse
from xlate.porting.passes import collisions, pasted_names
from xlate.porting.passes.inline_ptx import rewrite_ptx
from xlate.porting.passes.spin_locks import check_spin_locks
from xlate.porting.passes.texture_references import rewrite_texture_references
from xlate.porting.program import Program
from xlate.porting.sycl import includes, own_names
from xlate.porting.sycl.barriers.rewrite import rewrite_barriers
from xlate.porting.sycl.calls import check_calls
from xlate.porting.sycl.hazards import check_hazards
from xlate.porting.sycl.kernels import signatures
from xlate.porting.sycl.kernels.declarations import Kernels
from xlate.porting.sycl.kernels.launches import LaunchRewriter
from xlate.porting.sycl.kernels.values import KernelValues
from xlate.porting.sycl.kernels.warps import WarpUse
from xlate.porting.sycl.memory.variable_uses import VariableUses
from xlate.porting.sycl.memory.variables import VariableRewriter
from xlate.porting.sycl.model import DeviceCode, SourceFile
from xlate.rules.engine import apply_rules
from xlate.rules.rules import RuleSet

_LARGE = 100_000
_CUDA_NAME_IN_PTX = re.compile(
    r"\b(?:__\w+|atomic[A-Z]\w+|threadIdx|blockIdx|blockDim|gridDim|clock64|xlate_\w+(?=\())"
)


@dataclass(frozen=True)
class SyclJob:
    work: ProjectJob
    units: frozenset[Path]
    renamed: dict[str, str]
    """The new suffix for each file name that changes."""


@dataclass
class SyclProgram:
    files: dict[Path, Rewritten] = field(default_factory=dict)
    headers: set[str] = field(default_factory=set)
    stand_ins: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    """The macros that turn on parts of the support headers."""
    macros: set[str] = field(default_factory=set)
    portable: set[Path] = field(default_factory=set)
    """Files whose device functions a host compiler sees too, by way of macros for the qualifiers."""


def rewrite_program(job: SyclJob, context: Context) -> tuple[Program, SyclProgram]:
    # What is known of a program is full of cycles, which the collector would leave for long.
    if job.work.project.size > _LARGE:
        gc.collect(1)
    program, files = prepare(job.work, context)
    try:
        return program, _rewrite(job, files if job.work.owned else [], context.rules)
    except OSError:
        raise
    except Exception as error:
        what, advice = refusal_for(error)
        return program, SyclProgram(
            {each.path: refuse(each.path, (f"is in a program that {what}", advice)) for each in files}
        )


def _rewrite(job: SyclJob, jobs: list[Job], rules: RuleSet) -> SyclProgram:
    work, result = job.work, SyclProgram()
    files: list[tuple[Job, SourceFile]] = []
    for each in jobs:
        started = begin(each, rules)
        if isinstance(started, Rewritten):
            result.files[each.path] = started
        else:
            files.append((each, SourceFile(each.path, started, each.path in work.owned)))
    if not files:
        return result
    program, code = files[0][0].program, DeviceCode(file for _, file in files)
    function_macros = {name for name, group in code.macros.items() if any(m.parameters is not None for m in group)}
    kept = own_names.kept_names(program.names, rules, function_macros)
    result.stand_ins = [text for _, text in kept.values() if text]
    result.headers = {header for header, _ in kept.values() if header}
    result.macros = set(code.macros)

    rewrite_barriers(code)
    crosses_files = signatures.mark_external(code, work.project, job.units)
    if crosses_files and any({"extern", "__shared__"} <= v.words for file in code.files for v in file.variables):
        result.options.append("XLATE_SCRATCH_ACROSS_FILES")
    signatures.pass_objects_as_bits(code)
    signatures.drop_second_inline(code)
    check_calls(code, work.project, job.units)
    kernels, warps = Kernels(code), WarpUse(code, rules, program.pastes.built)
    launches, values = LaunchRewriter(code, kernels, warps), KernelValues(code, kernels, warps)
    uses = VariableUses(code)
    variables = VariableRewriter(code, uses.symbol_names(), program.relocatable)
    for file in code.files:
        variables.rewrite(file)
    for each, file in files:
        unit = file.unit
        includes.follow_renamed_files(file, job.renamed)
        has_runtime = includes.rewrite_includes(unit, each.own_headers, each.path in job.units)
        uses.rewrite(file, variables.globals)
        launches.rewrite(file, each.path in work.shared)
        values.rewrite(file)
        own_names.keep_own_names(unit, set(kept))
        collisions.rename_collisions(unit)
        rewrite_texture_references(unit, program.references)
        pasted_names.rewrite_pasted_names(unit, program.pastes)
        _rewrite_ptx(file)
        check_hazards(file)
        check_spin_locks(unit, "a sub-group")
        collisions.report_unknown_calls(unit)
        apply_rules(unit)
        result.headers |= unit.headers | unit.root_headers
        if any(file.tokens.text[function.marker] in code.aliases for function in file.functions):
            result.portable.add(each.path)
        result.files[each.path] = finish(unit, directives.top_of_file(unit.tokens), has_runtime)
    return result


def _rewrite_ptx(file: SourceFile) -> None:
    unit = file.unit

    def respell(found: re.Match[str]) -> str:
        name = found[0].replace("xlate_", "__")
        rule = unit.rules.plain(name)
        unit.headers.update([rule.header] if rule and rule.header else [])
        return (rule and rule.replacement(name)) or found[0].replace("xlate_", "xlate::")

    rewrite_ptx(unit, "sycl/ptx.h", lambda text: _CUDA_NAME_IN_PTX.sub(respell, text))
