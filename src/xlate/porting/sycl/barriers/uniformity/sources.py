"""Which of CUDA's and the libraries' names give each thread a value of its own."""

from xlate.cpp.model.calling.calls import Call
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.names import name_ending_at
from xlate.porting.sycl.barriers.code import Code

_VARYING = frozenset("threadIdx clock clock64 __activemask malloc".split())
_VARYING_PREFIXES = (
    *("atomic", "__nv_atomic", "__shfl", "__ballot", "__any", "__all", "__match", "__reduce"),
    *("curand", "__lane", "__nvvm"),
)
_SAME_IN_A_BLOCK = frozenset("blockIdx blockDim gridDim warpSize uint ushort ulong uchar".split())
_SAME_IN_A_GROUP = frozenset(
    "this_thread_block this_grid tiled_partition size num_threads group_index group_dim dim_threads meta_group_size "
    "block_rank block_index num_blocks dim_blocks sync synchronize wait wait_prior".split()
)
_OWN_IN_A_GROUP = frozenset(
    "thread_rank thread_index meta_group_rank shfl shfl_up shfl_down shfl_xor any all ballot match_any "
    "reduce inclusive_scan exclusive_scan labeled_partition binary_partition".split()
)
"""These change none of their arguments."""
_STANDARD_CHANGERS = frozenset({"swap", "exchange", "tie"})


def _scopes(code: Code, index: int) -> list[str]:
    return [code.tokens.text[part] for part in name_ending_at(code.tokens, index).parts[:-1]]


def name_varies(code: Code, node: Expression) -> bool:
    """For a name that the program does not declare. One in capitals is taken for a macro that the build defines."""
    name = code.tokens.text[node.token]
    if name in _VARYING or name.startswith(_VARYING_PREFIXES):
        return True
    if name in _SAME_IN_A_BLOCK or name.isupper() or name.endswith("_t") or _scopes(code, node.token):
        return False
    return not (code.program.is_library_name(name) or name in _SAME_IN_A_GROUP or name.startswith(("__", "make_")))


def is_opaque(code: Code, call: Call) -> bool:
    """Whether a call may be a library's that gives each thread its own result, and writes to its arguments."""
    if code.device.is_of_library(call):
        return call.kind not in ("reference", "destroy")
    callee = call.node.children[0] if call.node and call.node.kind == "call" else None
    if callee is None or call.kind != "function" or call.callees.candidates:
        return False
    name = code.tokens.at(callee.token)
    if name in _SAME_IN_A_GROUP or callee.kind not in ("name", "member"):
        return False
    if callee.kind == "member":
        return True
    scopes = _scopes(code, callee.token)
    return bool(scopes) and "std" not in scopes and not code.program.is_library_name(name)


def changes_arguments(code: Code, call: Call) -> bool:
    """Whether a library's function may take its arguments by reference."""
    name = code.tokens.at(call.token)
    return name in _STANDARD_CHANGERS or (name not in _OWN_IN_A_GROUP and is_opaque(code, call))
