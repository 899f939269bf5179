"""The product outside its checkout, and its Python API."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from helpers import REPOSITORY, tiny, write

import xlate


def run(*words, **more):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **more)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("how", ["wheel", "git"])
def test_an_install_works_from_another_directory(how, tmp_path):
    copy, venv, work = tmp_path / "copy", tmp_path / "venv", write(tmp_path / "work", tiny("a-cuda"))
    for name in ("src", "rules"):
        shutil.copytree(REPOSITORY / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPOSITORY / name, copy)
    pip = (sys.executable, "-m", "pip", "--quiet")
    if how == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, copy)
    else:
        for words in (["init"], ["add", "."], ["-c", "user.name=t", "-c", "user.email=t@t", "commit", "-m", "all"]):
            run("git", *words, cwd=copy)
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    source = next(tmp_path.glob("*.whl")) if how == "wheel" else f"git+{copy.as_uri()}"
    run(*pip, "--python", venv / "bin/python", "install", "--no-compile", source)
    shutil.rmtree(copy)

    def installed(*words, program="xlate"):
        return run(venv / "bin" / program, *words, cwd=work, env=os.environ | {"PYTHONPATH": ""})

    assert installed("-c", "import xlate; print(xlate.__file__)", program="python").startswith(str(venv))
    installed("hipify", "a-cuda", "-o", "a-hip"), installed("syclify", "a-cuda", "-o", "a-sycl")
    assert (
        "hipMalloc" in (work / "a-hip/main.cu").read_text() and (work / "a-sycl/xlate_support/sycl/launch.h").exists()
    )
    installed("verify", "a-cuda", "--json", "r.json", "--no-cache"), installed("report", "r.json")
    assert json.loads((work / "r.json").read_text())["results"][0]["verdict"] == "match"
    installed("check", "a-cuda")
    assert "hipMalloc" in installed("a-cuda/main.cu", program="xlate-hipify-perl")
    assert list(venv.glob("lib/*/site-packages/xlate/microbench/project/Makefile"))


def test_the_python_api(tmp_path):
    project = write(tmp_path, tiny("a-cuda") | {"odd.cu": "#include <cudnn.h>\n"}) / "a-cuda"
    assert xlate.translate(str(project), tmp_path / "port") == {
        "files": ["Makefile", "main.cu"],
        "diagnostics": [],
        "switched_off": [],
        "conflicts": [],
        "ready": True,
    }
    odd = xlate.translate([tmp_path / "odd.cu"], target="sycl")
    assert (odd["ready"], odd["diagnostics"][0]["code"]) == (False, "X102")
    assert xlate.scan(project, targets="hip")["programs"][0]["targets"]["hip"]["ready"]
    (result,) = xlate.verify(project, toolchains=["hip-emu"], port=tmp_path / "port", arguments=["1"])["results"]
    assert (result["verdict"], result["port"]["commands"]) == ("match", ["./main 1"])
    for wrong in (lambda: xlate.translate(project, target="hpi"), lambda: xlate.scan([]), lambda: xlate.verify("gone")):
        with pytest.raises(xlate.InputError):
            wrong()
