"""The passes from CUDA to SYCL, in order. A pass settles the tokens that later ones must leave alone."""

from xlate.porting.draft import Draft, Pass
from xlate.porting.passes import collisions, inline_ptx, leftovers, pasted_names, renames, spin_locks
from xlate.porting.passes.texture_references import rewrite_texture_references
from xlate.porting.sycl import includes, own_names
from xlate.porting.sycl.barriers.rewrite import rewrite_barriers
from xlate.porting.sycl.calls import check_calls
from xlate.porting.sycl.hazards import check_hazards
from xlate.porting.sycl.kernels import signatures
from xlate.porting.sycl.kernels.launches import rewrite_launches
from xlate.porting.sycl.kernels.values import rewrite_kernel_values
from xlate.porting.sycl.memory.variables import rewrite_variables
from xlate.porting.sycl.model import DeviceCode, SourceFile


def _device_code(draft: Draft) -> DeviceCode:
    return DeviceCode(SourceFile(unit.file.path, unit, unit.file.path in draft.job.owned) for unit in draft.units)


def _calls(draft: Draft) -> None:
    check_calls(draft.analysis(_device_code), draft.job.project, draft.job.cuda_units)


PASSES: list[Pass] = [
    pasted_names.settle_operands,
    rewrite_barriers,
    includes.follow_renamed_files,
    includes.rewrite_includes,
    signatures.mark_external,
    signatures.pass_objects_as_bits,
    signatures.drop_second_inline,
    _calls,
    rewrite_variables,
    rewrite_launches,
    rewrite_kernel_values,
    check_hazards,
    own_names.keep_own_names,
    collisions.rename_collisions,
    rewrite_texture_references,
    pasted_names.rewrite_pasted_names,
    inline_ptx.rewrite_ptx,
    spin_locks.check_spin_locks,
    renames.rename,
    leftovers.report_leftovers,
]
