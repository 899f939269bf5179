"""The passes from CUDA to SYCL, in order. A pass settles the tokens that later ones must leave alone."""

from xlate.porting.draft import Pass
from xlate.porting.passes import (
    collisions,
    header_tests,
    inline_ptx,
    leftovers,
    narrow_casts,
    pasted_names,
    renames,
    spin_locks,
)
from xlate.porting.passes.argument_order.rewrite import keep_argument_order
from xlate.porting.passes.texture_references import rewrite_texture_references
from xlate.porting.passes.variable_arrays import cast_to_own_type
from xlate.porting.sycl import c_files, includes, own_names
from xlate.porting.sycl.barriers.rewrite import rewrite_barriers
from xlate.porting.sycl.calls.rewrite import rewrite_calls
from xlate.porting.sycl.doubles import find_double
from xlate.porting.sycl.hazards import check_hazards
from xlate.porting.sycl.kernels import signatures
from xlate.porting.sycl.kernels.launches import rewrite_launches
from xlate.porting.sycl.kernels.values import rewrite_kernel_values
from xlate.porting.sycl.memory.heap import use_heap
from xlate.porting.sycl.memory.variables import rewrite_variables
from xlate.porting.sycl.memory.wide_copies import keep_copies_wide
from xlate.porting.sycl.plain.atomics import use_atomic_ref
from xlate.porting.sycl.plain.indices import use_nd_item
from xlate.porting.sycl.plain.queue_calls import use_queue

PASSES: list[Pass] = [
    pasted_names.settle_operands,
    keep_argument_order,
    rewrite_barriers,
    includes.follow_renamed_files,
    includes.rewrite_includes,
    header_tests.keep_header_tests,
    cast_to_own_type,
    signatures.mark_external,
    signatures.pass_objects_as_bits,
    signatures.drop_second_inline,
    rewrite_calls,
    rewrite_variables,
    rewrite_launches,
    rewrite_kernel_values,
    use_heap,
    keep_copies_wide,
    check_hazards,
    find_double,
    own_names.keep_own_names,
    collisions.rename_collisions,
    rewrite_texture_references,
    pasted_names.rewrite_pasted_names,
    narrow_casts.keep_narrow_casts,
    inline_ptx.rewrite_ptx,
    spin_locks.check_spin_locks,
    renames.rename,
    collisions.rename_capturing_parameters,
    leftovers.report_leftovers,
    c_files.keep_c,
    use_nd_item,
    use_atomic_ref,
    use_queue,
]
