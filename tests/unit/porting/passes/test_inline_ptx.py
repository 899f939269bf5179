"""Where a port keeps PTX's carry flag."""

import pytest
from helpers import MAKEFILE

START = 'asm volatile("add.cc.u32 %0, %0, 1;" : "+r"(a));'
GO_ON = 'asm volatile("addc.cc.u32 %0, %0, 0;" : "+r"(b));'
END = 'asm volatile("addc.u32 %0, %0, 0;" : "+r"(b));'
THREADS = "xlate::ptx::carry()"


def device(body, name="f"):
    return f"__device__ void {name}(int &a, int &b) {{ {body} }}\n"


@pytest.fixture(params=["hipify", "syclify"])
def port(request):
    return request.getfixturevalue(request.param)


def test_a_chain_in_one_function_has_a_variable(hipify):
    assert hipify(device(f"{START} {END}")).code.replace("xlate::ptx::", "") == device(
        "bool xlate_carry = false; do { auto &xlate_op0 = a; set(xlate_op0, u32(add_carry(u32(xlate_op0), u32(1), "
        "false, xlate_carry))); } while (0); do { auto &xlate_op0 = b; set(xlate_op0, u32(wrap(u32(xlate_op0)) + "
        "u32(0) + xlate_carry)); } while (0);"
    )


@pytest.mark.parametrize(
    "source",
    [
        device('asm("add.cc.u32 %0, %0, 1; addc.u32 %1, %1, 0;" : "+r"(a), "+r"(b));'),
        device(f"if (a) {{ {START} for (;;) {GO_ON} {END} }}"),
        f"__global__ void k(int a, int b) {{ for (;;) if (a) {START} else {GO_ON} }}",
    ],
)
def test_a_flag_that_stays_needs_no_memory(source, port):
    ported = port(source)
    assert ported.code.count("bool xlate_carry") == 1 and THREADS not in ported.code and not ported.codes
    assert not any(name.endswith("carry.h") for name in ported.files)


@pytest.mark.parametrize(
    "source",
    [
        device(START) + device(END, "g"),
        device(START),
        device(f"if (a) {START} else {END}"),
        device(f"if (a) {{ {START} }} {END}"),
        device(f"switch (a) {{ case 0: {START} case 1: {END} }}"),
        device(f"\n#ifdef FIRST\n{START}\n#endif\n{END}"),
        device(f"{START} [&] {{ {END} }}();"),
        device(f"{START} {END}") + device(f"{START} f(a, b); {END}", "g"),
        f"#define START {START}\n#define END {END}\n" + device("START END"),
        f"#define BOTH {START} {END}\n" + device("BOTH"),
        "#define PTX asm volatile\n" + (device(START) + device(END, "g")).replace("asm volatile", "PTX"),
    ],
)
def test_a_flag_that_may_leave_its_function_is_the_threads(source, port):
    ported = port(source)
    assert ported.code.count(THREADS) == source.count(".u32 %0") and "xlate_carry" not in ported.code
    assert any(name.endswith("carry.h") for name in ported.files) and not ported.codes


def test_a_shared_header_suits_every_program(port):
    files = {"common/add.h": device(f"{START} {END}")}
    for name, body in (("one", "f(a, b);"), ("two", f"f(a, b); {END}")):
        files[f"{name}/main.cu"] = f'#include "../common/add.h"\n__global__ void k(int a, int b) {{ {body} }}\n'
        files[f"{name}/Makefile"] = MAKEFILE
    assert THREADS in port(files).files["common/add.h"]
