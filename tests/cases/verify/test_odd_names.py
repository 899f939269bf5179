"""Paths that a shell would read as commands."""

from helpers import MAKEFILE, results, tiny, write


def test_odd_names_stay_text_all_the_way(tmp_path):
    top = tmp_path / "my ünï $(touch pwned) `touch pwned` 'q\"; #"
    files = tiny("sub/café é-cuda") | {"sub/commün/ä.h": "cudaEvent_t event;\n", "../far.h": "\n"}
    files["sub/café é-cuda/Makefile"] = MAKEFILE.replace("nvcc", "nvcc -I../commün")
    source = files["sub/café é-cuda/main.cu"]
    files["sub/café é-cuda/main.cu"] = '#include "ä.h"\n#include "../../../far.h"\n' + source
    status, found = results("verify", write(top, files), cwd=tmp_path, env={"LC_ALL": "C.UTF-8"})
    assert (status, found["café é-cuda"]["verdict"]) == (0, "match"), found
    assert not [*tmp_path.rglob("pwned"), *tmp_path.parent.parent.glob("cache/builds/caf*/**/pwned")]
