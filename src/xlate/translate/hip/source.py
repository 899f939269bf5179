"""One source file from CUDA to HIP."""

from xlate import projects
from xlate.rewrite.engine import apply_rules
from xlate.rewrite.rules import RuleSet
from xlate.translate import collisions, pasted_names
from xlate.translate.hip import conversions, guards, hazards, includes, vector_initializers, vector_operators
from xlate.translate.inline_ptx import rewrite_ptx
from xlate.translate.job import Job, Rewritten, begin, finish
from xlate.translate.spin_locks import check_spin_locks
from xlate.translate.texture_references import rewrite_texture_references


def rewrite_source(job: Job, rules: RuleSet) -> Rewritten:
    unit, program = begin(job, rules), job.program
    if isinstance(unit, Rewritten):
        return unit
    point = includes.rewrite_includes(unit, job.own_headers)
    is_unit = job.path.suffix.lower() in projects.HOST_UNITS
    guards.keep_cuda_branches(unit, program.has_makefile and not job.compiled_as_cuda and is_unit)
    collisions.rename_collisions(unit)
    rewrite_texture_references(unit, program.references)
    pasted_names.rewrite_pasted_names(unit, program.pastes)
    vector_operators.prefer_own_operators(unit, program.aliases)
    vector_operators.report_generic_operators(unit)
    vector_initializers.complete_initializers(unit, program.aliases)
    conversions.rewrite_conversions(unit)
    rewrite_ptx(unit, "hip/ptx.h")
    if program.relocatable:
        hazards.expose_static_symbols(unit)
    hazards.check_launches(unit)
    check_spin_locks(unit, "an AMD wavefront")
    collisions.report_unknown_calls(unit)
    apply_rules(unit)
    return finish(unit, point.offset, point.has_runtime)
