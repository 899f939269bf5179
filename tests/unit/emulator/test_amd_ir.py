"""What the retargeting makes of AMD's IR."""

import pytest

from xlate.emulator.amd import instructions
from xlate.emulator.amd.ir import LackingError, Module, Signature
from xlate.emulator.amd.lockstep import STEP, Lockstep
from xlate.emulator.amd.loops import Flow


def kernel(body):
    return Module(f"define amdgpu_kernel void @k() {{\n{body}\n}}\n").functions[0]


def graph(edges):
    """A function whose blocks have one letter each, from a text such as `a:bc b:c c:`."""
    blocks = (each.split(":") for each in edges.split())
    return kernel("\n".join(f"{name}:\nbr {', '.join(f'label %{to}' for to in targets)}" for name, targets in blocks))


def test_strings_and_quoted_names_are_out_of_reach():
    module = Module('@"a; b" = constant [9 x i8] c"; align 4" ; a comment\n')
    assert "align" not in module.others[0]
    assert str(module) == '@"a; b" = constant [9 x i8] c"; align 4"\n'


def test_a_signature_has_types_alone():
    head = "declare noundef range(i32 0, 9) <2 x half> @f(ptr addrspace(4) byref({ i8, i8 }) align 8 %0, i1 immarg) #1"
    assert Signature.parse(head) == ("f", "<2 x half>", ["ptr", "i1"])


@pytest.mark.parametrize(
    ("edges", "loops"),
    [
        ("a:b b:cd c:e d:e e:", {}),
        ("a:b b:bc c:", {"b": "b"}),
        ("a:b b:c c:cd d:be e:", {"b": "b", "c": "bc", "d": "b"}),
        ("a:b b:cx c:by x:z y:z z:", {"b": "b", "c": "b"}),
        ("a:b b:cd c:b d:be e:", {"b": "b", "c": "b", "d": "b"}),
    ],
    ids=["branches", "one block", "nested", "two ways out", "two ways back"],
)
def test_loops(edges, loops):
    assert {name: "".join(heads) for name, heads in Flow(graph(edges)).loops.items() if heads} == loops


def test_a_loop_with_two_ways_in_has_one_head():
    found = Flow(graph("a:bc b:c c:bd d:")).loops
    assert found["b"] == found["c"] and len(found["b"]) == 1 and not found["d"]


def test_a_join_comes_after_both_branches_wherever_it_is_written():
    order = [block.label for block in Flow(graph("a:bc d: b:d c:d")).order]
    assert (order[0], order[-1]) == ("a", "d")


SHARED = "ptr addrspace(3)"
PLACES = f"""\
%own = getelementptr i32, {SHARED} @a, i32 %t
%other = getelementptr i32, {SHARED} @a, i32 %u
%apart = getelementptr i32, {SHARED} @b, i32 %u
"""


@pytest.mark.parametrize(
    ("code", "steps"),
    [
        (f"store i32 1, {SHARED} %own\n%x = load i32, {SHARED} %other", 1),
        (f"%x = load i32, {SHARED} %other\nstore i32 1, {SHARED} %own", 1),
        (f"%x = load i32, {SHARED} %own\nstore i32 1, {SHARED} %own", 0),
        (f"store i32 1, {SHARED} %own\n%x = load i32, {SHARED} %apart", 0),
        (f"store i32 1, {SHARED} %own\n%x = load i32, {SHARED} %unknown", 1),
        (f"store i32 1, {SHARED} %own\ncall void @barrier()\n%x = load i32, {SHARED} %other", 0),
        (f"br label %l\nl:\n%x = load i32, {SHARED} %other\nstore i32 1, {SHARED} %own\nbr label %l", 2),
        ("store i32 1, ptr addrspace(1) %p\n%x = load i32, ptr addrspace(1) %q", 0),
        (f"call void @llvm.memcpy.p3.p3.i64({SHARED} align 4 %other, {SHARED} noundef %own, i64 12, i1 false)", 1),
        (f"call void @llvm.memcpy.p3.p1.i64({SHARED} %own, ptr addrspace(1) %p, i64 12, i1 false)", 0),
        (f"call void @llvm.memset.p3.i64({SHARED} %own, i8 0, i64 12, i1 false)\n%x = load i32, {SHARED} %other", 1),
        ("store volatile i32 1, ptr %p\n%x = load volatile i32, ptr %q", 1),
    ],
)
def test_lanes_meet_between_a_write_and_a_read_of_one_array(code, steps):
    function = kernel(PLACES + code)
    Lockstep(function, {"@barrier", STEP}, set(), everywhere=False).add_steps()
    assert sum(STEP in line for line in function.lines()) == steps


def test_a_struct_copy_keeps_its_pointers_and_loses_their_attributes():
    function = kernel(
        f"call void @llvm.memcpy.p3.p0.i64({SHARED} noundef %to, ptr nonnull align 1 %6, i64 32, i1 false)"
    )
    Lockstep(function, set(), set(), everywhere=False).add_steps()
    load, *_, store = function.lines()
    assert load.endswith("<32 x i8>, ptr %6, align 1") and store.endswith(f"{SHARED} %to, align 1")


def rewritten(line):
    module = Module(line)
    return instructions.rewrite(module, module.others[0])


def test_rocprims_loads_keep_their_width_and_sign():
    line = r'%r = tail call i32 asm sideeffect "flat_load_sbyte $0, $1 glc\0A\09s_waitcnt($2)", "=v,v,I"(ptr %p, i32 0)'
    assert rewritten(line) == ["%xlate.0 = load volatile i8, ptr %p", "%r = sext i8 %xlate.0 to i32"]


def test_a_load_with_an_offset_is_not_taken_for_one_without():
    with pytest.raises(LackingError, match="offset:4"):
        rewritten('%r = call i32 asm "global_load_dword $0, $1, off offset:4", "=v,v"(ptr %p)')
