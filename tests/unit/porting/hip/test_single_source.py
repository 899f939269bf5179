"""A single-source tree keeps CUDA's spelling, and changes only the lines that have to differ."""

import pytest
from helpers import MAKEFILE, write, xlate

from xlate.porting.hip.single_source import weaving

INCLUDE = '#include "xlate_support/gpu.h"\n'


def test_renames_become_macros_and_the_rest_stands_in_both_forms(tmp_path):
    kernel = "__global__ void k(int *p) { *p = __shfl_sync(~0u, *p, 0); }\nvoid f(int *p) { cudaFree(p); }\n"
    files = {
        "main.cu": f'#include <cuda_runtime.h>\n#include <cufft.h>\n#include "a.h"\n{kernel}',
        "a.h": "cudaEvent_t e;\n",
    }
    xlate("hipify", write(tmp_path / "a", files | {"Makefile": MAKEFILE}), "-o", tmp_path / "b", "--single-source")
    port = {name: (tmp_path / "b" / name).read_text() for name in (*files, "Makefile", "xlate_support/gpu.h")}
    assert port["main.cu"] == f'{INCLUDE}#ifndef XLATE_HIP\n#include <cufft.h>\n#endif\n#include "a.h"\n{kernel}'
    assert port["a.h"] == files["a.h"] and "else\n\tnvcc -arch=sm_70 main.cu -o main\nendif\n" in port["Makefile"]
    header = port["xlate_support/gpu.h"]
    assert header.index("#include <hipfft/hipfft.h>") < header.index("#define cudaFree hipFree")
    assert xlate("hipify", tmp_path / "b", "--diff").stdout == ""


@pytest.mark.parametrize(
    ("syntax", "old", "new", "woven"),
    [
        (
            weaving.SOURCE,
            "a; /* x\n*/ b;\nc;\n",
            "a; /* x\n*/ B;\nc;\n",
            "#ifdef S\na; /* x\n*/ B;\n#else\na; /* x\n*/ b;\n#endif\nc;\n",
        ),
        (
            weaving.SOURCE,
            "#define A \\\r\n a\r\n",
            "#define A \\\r\n b\r\n",
            "#ifdef S\r\n#define A \\\r\n b\r\n#else\r\n#define A \\\r\n a\r\n#endif\r\n",
        ),
        (
            weaving.SOURCE,
            "#ifdef A\nx\n#endif",
            "#ifdef B\nx\n#endif",
            "#if defined(S) ? defined(B) : defined(A)\nx\n#endif\n",
        ),
        (
            weaving.MAKE,
            "ifeq (a,b)\nendif\n",
            "ifeq (a,c)\nendif\n",
            "ifdef S\nifeq (a,c)\nendif\nelse\nifeq (a,b)\nendif\nendif\n",
        ),
        (
            weaving.CMAKE,
            "if(A)\nf(a\nb)\nendif()\n",
            "if(B)\nf(a\nc)\nendif()\n",
            "if((S AND (B)) OR (NOT S AND (A)))\nif(S)\nf(a\nc)\nelse()\nf(a\nb)\nendif()\nendif()\n",
        ),
    ],
)
def test_a_switch_never_cuts_a_comment_a_command_or_a_block(syntax, old, new, woven):
    assert weaving.weave(old, new, syntax).replace("XLATE_HIP", "S") == woven


def test_a_name_that_the_port_writes_is_no_macro(tmp_path):
    source = "namespace pool { int hipMalloc(int); }\nvoid f(int **p) { cudaMalloc(p, pool::hipMalloc(4)); }\n"
    xlate("hipify", write(tmp_path / "a", {"main.cu": source}), "-o", tmp_path / "b", "--single-source")
    header = (tmp_path / "b/xlate_support/gpu.h").read_text()
    assert "#define cudaMalloc hipMalloc" in header and "#define hipMalloc" not in header
