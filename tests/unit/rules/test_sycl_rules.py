"""What the SYCL rules make of libraries, and of names that they lack."""

import re

from xlate.base.locations import SUPPORT


def test_vendor_extensions_are_kept_together():
    texts = {path: path.read_text() for part in ("sycl", "common") for path in (SUPPORT / part).rglob("*.h")}

    def naming(pattern):
        return {path.name for path, text in texts.items() if re.search(pattern, text)}

    assert naming(r"sycl::ext::|sycl/ext/|ext_oneapi|ext_intel|__builtin_sycl") == {
        "extensions.h",
        "standard.h",
        "texture_units.h",
    }
    assert naming("__NVPTX__|__AMDGCN__") == {"extensions.h", "dialect.h", "base.h"}
    assert naming("__nvvm") <= {"extensions.h", *naming("XLATE_NVIDIA_ARCH")}


def test_a_name_without_a_rule_is_unsupported(syclify):
    port = syclify("int main() { cudaIpcGetMemHandle(0, 0); }")
    assert port.codes == ["X101"] and "cudaIpcGetMemHandle(0, 0)" in port.code


def test_a_part_of_a_library_that_ports_lack_is_located(syclify):
    port = syclify("void f() { thrust::shuffle(a, b, g); cub::DeviceScan::InclusiveSumByKey(p); thrust::sort(a, b); }")
    assert port.codes == ["X101", "X101"] and "thrust::shuffle" in port.code and "xlate::dpl::sort" in port.code


def test_a_library_is_linked_only_if_it_is_used(syclify):
    makefile = "main: main.cu\n\tnvcc main.cu -lcublas -lcufft\n"
    text = syclify({"main.cu": "#include <cufft.h>\n", "Makefile": makefile}).files["Makefile"]
    assert "-lmkl_sycl_dft" in text and "blas" not in text
