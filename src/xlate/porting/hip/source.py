"""One source file from CUDA to HIP."""

from xlate.porting.hip import conversions, guards, hazards, includes, vector_initializers, vector_operators
from xlate.porting.job import Job, Rewritten, finish
from xlate.porting.passes import collisions
from xlate.porting.passes.inline_ptx import rewrite_ptx
from xlate.porting.passes.pasted_names import rewrite_pasted_names
from xlate.porting.passes.spin_locks import check_spin_locks
from xlate.porting.passes.texture_references import rewrite_texture_references
from xlate.project import projects
from xlate.rules.engine import apply_rules
from xlate.rules.unit import Unit


def rewrite_source(job: Job, unit: Unit) -> Rewritten:
    program, words = job.program, unit.tokens.words
    point = includes.rewrite_includes(unit, job.own_headers)
    is_unit = job.path.suffix.lower() in projects.HOST_UNITS
    guards.keep_cuda_branches(unit, program.has_makefile and not job.compiled_as_cuda and is_unit)
    collisions.rename_collisions(unit)
    if program.references.texels:
        rewrite_texture_references(unit, program.references)
    if "##" in words:
        rewrite_pasted_names(unit, program.pastes)
    if "operator" in words:
        vector_operators.prefer_own_operators(unit, program.aliases)
        vector_operators.report_generic_operators(unit)
    vector_initializers.complete_initializers(unit, program.aliases)
    conversions.rewrite_conversions(unit)
    if "asm" in unit.tokens.source:
        rewrite_ptx(unit, "hip/ptx.h")
    if program.relocatable:
        hazards.expose_static_symbols(unit)
    hazards.check_launches(unit)
    check_spin_locks(unit, "an AMD wavefront")
    collisions.report_unknown_calls(unit)
    apply_rules(unit)
    return finish(unit, point.offset, point.has_runtime)
