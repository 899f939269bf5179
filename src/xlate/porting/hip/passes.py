"""The passes from CUDA to HIP, in order. A pass settles the tokens that later ones must leave alone."""

from xlate.porting.draft import Pass
from xlate.porting.hip import (
    conversions,
    guards,
    hazards,
    includes,
    indices,
    narrow_operators,
    vector_initializers,
    vector_operators,
)
from xlate.porting.hip.implicit_headers import add_implicit_headers
from xlate.porting.hip.single_source.sources import share_with_cuda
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

PASSES: list[Pass] = [
    pasted_names.settle_operands,
    keep_argument_order,
    includes.add_c_types,
    includes.rewrite_includes,
    header_tests.keep_header_tests,
    cast_to_own_type,
    add_implicit_headers,
    guards.keep_cuda_branches,
    collisions.rename_collisions,
    rewrite_texture_references,
    pasted_names.rewrite_pasted_names,
    vector_operators.prefer_own_operators,
    vector_initializers.complete_initializers,
    conversions.rewrite_conversions,
    indices.convert_whole_indices,
    narrow_casts.keep_narrow_casts,
    inline_ptx.rewrite_ptx,
    hazards.expose_static_symbols,
    hazards.check_launches,
    hazards.share_twins,
    spin_locks.check_spin_locks,
    renames.rename,
    narrow_operators.bring_operators,
    leftovers.report_leftovers,
    share_with_cuda,
]
