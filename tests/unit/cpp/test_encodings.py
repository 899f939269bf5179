"""Sources are read as the compiler reads them, in the character set that the build names."""

import json

import pytest

import xlate
from xlate.cpp.tokens import Tokens

SOURCE = """\
__global__ void k() {}
int main() {
  // NOTE
  cudaDeviceSynchronize();
  const char *s = "NOTE"; return cudaDeviceReset();
}
"""
RULE = "all:\n\tnvcc $(FLAGS) main.cu\n"
CMAKE = "project(p CUDA)\nadd_executable(p main.cu)\n"
COMMAND = {"directory": ".", "command": "nvcc -Xcompiler -finput-charset=cp932 main.cu"}


def port(tmp_path, source, build_name, build):
    project = tmp_path / "p"
    project.mkdir()
    (project / "main.cu").write_bytes(source)
    (project / build_name).write_text(build)
    made = xlate.translate(project, target="hip", output=tmp_path / "out")
    return (tmp_path / "out/main.cu").read_bytes(), made["diagnostics"]


@pytest.mark.parametrize(("charset", "character"), [("cp932", "表"), ("gbk", "衆"), ("big5", "功")])
def test_a_second_byte_is_a_backslash_only_where_no_charset_is_named(charset, character):
    source = f"// {character}\nint x;".encode(charset).decode("latin-1")
    assert Tokens(source).text == []
    tokens = Tokens(source, charset)
    assert (tokens.text, tokens.start) == (["int", "x", ";"], [6, 10, 11])


@pytest.mark.parametrize(
    ("name", "build"),
    [
        ("Makefile", "FLAGS = -Xcompiler -finput-charset=CP932\n" + RULE),
        ("Makefile", 'SET = SJIS\nFLAGS = -Xcompiler="-Wall,-finput-charset=$(SET)"\n' + RULE),
        ("CMakeLists.txt", CMAKE + "add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-finput-charset=sjis>)"),
        ("compile_commands.json", json.dumps([COMMAND])),
    ],
)
def test_the_build_names_the_charset(tmp_path, name, build):
    text, diagnostics = port(tmp_path, SOURCE.replace("NOTE", "あ表").encode("cp932"), name, build)
    assert b"hipDeviceSynchronize" in text and b"hipDeviceReset" in text
    assert text.count("あ表".encode("cp932")) == 2
    assert [found["line"] for found in diagnostics if found["code"] == "X213"] == [3, 5]
    assert [found["path"].rpartition("/")[2] for found in diagnostics if found["code"] == "X204"] == [name]


def test_utf8_needs_no_caveat(tmp_path):
    build = "FLAGS = -Xcompiler -finput-charset=UTF-8\n" + RULE
    assert not port(tmp_path, SOURCE.replace("NOTE", "あ表").encode(), "Makefile", build)[1]


@pytest.mark.parametrize("charset", ["klingon", "UTF-16", "hex", "$(UNSET)"])
def test_an_unknown_charset_is_reported(tmp_path, charset):
    text, [found] = port(tmp_path, SOURCE.encode(), "Makefile", f"\nFLAGS = -finput-charset={charset}\n" + RULE)
    assert b"hipDeviceReset" in text
    assert (found["code"], found["line"]) == ("X204", 2) and f"`{charset}`" in found["reason"]
