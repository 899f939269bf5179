"""The passes from CUDA to SYCL, in order. A pass settles the tokens that later ones must leave alone."""

from xlate.porting.draft import Draft, Pass
from xlate.porting.passes import collisions, inline_ptx, leftovers, pasted_names, renames, spin_locks
from xlate.porting.passes.texture_references import rewrite_texture_references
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


def _device_code(draft: Draft) -> DeviceCode:
    return DeviceCode(SourceFile(unit.file.path, unit, unit.file.path in draft.job.owned) for unit in draft.units)


def _barriers(draft: Draft) -> None:
    rewrite_barriers(draft.analysis(_device_code))


def _kernels_and_variables(draft: Draft) -> None:
    code, job = draft.analysis(_device_code), draft.job
    crosses_files = signatures.mark_external(code, job.project, job.cuda_units)
    if crosses_files and any({"extern", "__shared__"} <= v.words for file in code.files for v in file.variables):
        draft.options.append("XLATE_SCRATCH_ACROSS_FILES")
    signatures.pass_objects_as_bits(code)
    signatures.drop_second_inline(code)
    check_calls(code, job.project, job.cuda_units)
    kernels, warps = Kernels(code), WarpUse(code, draft.rules, draft.program.pastes.built)
    launches, values = LaunchRewriter(code, kernels, warps), KernelValues(code, kernels, warps)
    uses = VariableUses(code)
    variables = VariableRewriter(code, uses.symbol_names(), job.project.relocatable)
    for file in code.files:
        variables.rewrite(file)
    for file in code.files:
        uses.rewrite(file, variables.globals)
        launches.rewrite(file, file.path in job.shared)
        values.rewrite(file)
        check_hazards(file)


PASSES: list[Pass] = [
    pasted_names.settle_operands,
    _barriers,
    includes.follow_renamed_files,
    includes.rewrite_includes,
    _kernels_and_variables,
    own_names.keep_own_names,
    collisions.rename_collisions,
    rewrite_texture_references,
    pasted_names.rewrite_pasted_names,
    inline_ptx.rewrite_ptx,
    spin_locks.check_spin_locks,
    renames.rename,
    leftovers.report_leftovers,
]
