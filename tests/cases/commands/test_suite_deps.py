"""`xlate suite deps`."""

import shutil
import subprocess

from helpers import MAKEFILE, tiny, write, xlate


def test_deps_is_transitive_and_enough_for_a_sparse_checkout(tmp_path):
    files = tiny("src/a-cuda") | tiny("src/unused-cuda") | {"only": "a\n", "src/xlate.toml": 'args = "../in/x.txt"'}
    files["src/a-cuda/main.cu"] = '#include "b.h"\n' + files["src/a-cuda/main.cu"]
    files["src/a-cuda/Makefile"] = "include ../make/rules.mk\n" + MAKEFILE.replace("nvcc", "nvcc $(INCLUDES)")
    files |= {"src/make/rules.mk": "INCLUDES = -I../b-sycl -I../gone\n", "src/b-sycl/b.h": '#include "../../lib/c.h"\n'}
    top = write(tmp_path / "repo", files | {"lib/c.h": "\n", "src/in/x.txt": "1"})

    def git(*words, **more):
        subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@t", *words], cwd=top, check=True, **more)

    git("init", "-q"), git("add", "."), git("commit", "-qm", "all")
    command = ("suite", "deps", top / "src", "--only", top / "only")
    needed = xlate(*command).stdout
    assert needed.split() == ["lib", "src/a-cuda", "src/b-sycl", "src/in", "src/make"]
    git("sparse-checkout", "set", "--cone", "--stdin", input=needed.encode())
    assert not (top / "src/unused-cuda").exists()
    assert xlate("build", top / "src/a-cuda", "--toolchain", "cuda-emu").returncode == 0

    (tmp_path / "stored").write_text(needed)
    shutil.rmtree(top / "src/in")  # git still knows it
    assert xlate(*command, "--check", tmp_path / "stored").returncode == 0
    (tmp_path / "stored").write_text(needed.replace("lib\n", "old\n"))
    stale = xlate(*command, "--check", tmp_path / "stored")
    assert stale.returncode == 1 and "lacks lib" in stale.stderr and "has old" in stale.stderr
