"""Files as people have them. Each gives the clean file's result, or a message that names the cause."""

import os
import time

import pytest
from helpers import MAKEFILE, Ported, write, xlate

from xlate.cpp import limits
from xlate.porting.tree.translation import translate

SOURCE = """\
#include "own.h"
#include <cuda_runtime.h>
#define CHECK(x) \\
  if ((x) != cudaSuccess) return 1
// NOTE
__global__ void k(int *p) { *p = __shfl_sync(~0u, *p, 0); }
int main() {
  int *p; /* NOTE */
  const char *s = "NOTE"; CHECK(cudaMalloc(&p, 4));
  k<<<1, 32>>>(p);
  return cudaFree(p);
}
"""
BOM = b"\xef\xbb\xbf"


@pytest.fixture(params=["hip", "sycl"])
def port(request, tmp_path, rules, sycl_rules):
    """The bytes of the port of one source, with the whole port."""

    def run(source, makefile=MAKEFILE, name="main.cu"):
        files = {name: source, "Makefile": makefile, "../common/own.h": "cudaEvent_t event;\n"}
        files["Makefile"] = (makefile.encode() if isinstance(makefile, str) else makefile) + b"FLAGS = -I../common\n"
        project = write(tmp_path / str(len(list(tmp_path.iterdir()))) / "p", files)
        made = Ported(translate([project], rules if request.param == "hip" else sycl_rules))
        return next(text for file, text in made.files.items() if file.startswith("main.")).encode("latin-1"), made

    return run


def test_crlf_and_mixed_line_ends(port):
    clean, whole = port(SOURCE.encode())
    crlf, made = port(SOURCE.replace("\n", "\r\n").encode(), MAKEFILE.replace("\n", "\r\n"))
    assert crlf == clean.replace(b"\n", b"\r\n") and not made.codes
    assert made.files["Makefile"].replace("\r\n", "\n") == whole.files["Makefile"]
    mixed, _ = port(SOURCE.replace(";\n", ";\r\n").encode())
    assert mixed == clean.replace(b";\n", b";\r\n")


def test_a_bom_stays_first(port):
    clean, whole = port(SOURCE.encode())
    marked, made = port(BOM + SOURCE.encode(), BOM + MAKEFILE.encode())
    assert marked == BOM + clean and made.files.keys() == whole.files.keys()
    assert made.files["Makefile"].encode("latin-1") == BOM + whole.files["Makefile"].encode()


@pytest.mark.parametrize(
    ("encoding", "note"), [("latin-1", "é ©"), ("utf-8", "表 é"), ("gbk", "核函数"), ("shift_jis", "カーネル")]
)
def test_comments_and_strings_in_other_encodings(port, encoding, note):
    text, made = port(SOURCE.replace("NOTE", note).encode(encoding))
    assert (text, made.codes) == (port(SOURCE.encode())[0].replace(b"NOTE", note.encode(encoding)), [])


@pytest.mark.parametrize(("encoding", "note"), [("shift_jis", "あ表"), ("gbk", "運算衆")])
def test_a_second_byte_that_is_a_backslash_needs_the_builds_character_set(port, encoding, note):
    assert note.encode(encoding).endswith(b"\\")
    makefile = MAKEFILE.replace("nvcc", f"nvcc -Xcompiler -finput-charset={encoding}")
    text, made = port(SOURCE.replace("NOTE", note).encode(encoding), makefile)
    assert text == port(SOURCE.encode())[0].replace(b"NOTE", note.encode(encoding))
    assert set(made.codes) == {"X204", "X213"}


def test_no_final_newline(port):
    assert port(SOURCE.rstrip().encode())[0] == port(SOURCE.encode())[0].rstrip()
    assert b"cuda_runtime" not in port(b"#include <cuda_runtime.h>")[0]


@pytest.mark.parametrize(
    "launch",
    ["k<< <1, 32>> >(p)", "k << < 1, 32 > > > (p)", "k \\\n<<<1, \\\n 32>>> \\\n(p)", "k<<\\\n<1, 32>\\\r\n>>(p)"],
)
def test_launches_with_blanks_and_continued_lines(port, launch):
    def squeezed(text):
        return b"".join(text.replace(b"\\\r\n", b"").replace(b"\\\n", b"").split())

    text, made = port(SOURCE.replace("k<<<1, 32>>>(p)", launch).encode())
    assert (squeezed(text), made.codes) == (squeezed(port(SOURCE.encode())[0]), [])
    assert b"xlate::launch" in text or (b"<<<" in text and b">>>" in text)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SOURCE.encode("utf-16"), "UTF-16"),
        (SOURCE.encode("utf-16-be"), "UTF-16"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS pointer"),
        (b"\x89PNG\r\n\x1a\n\0\0cudaFree", "binary"),
        (SOURCE.replace("\n", "\r").encode(), "CR alone"),
        (b"int x = " + b"(" * 200_000 + b"cudaSuccess" + b")" * 200_000 + b";", "1000 deep"),
        (b"__global__ void k() " + b"{" * 200_000, "1000 deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_copied_and_named(port, content, cause):
    text, made = port(content)
    assert (text, made.codes) == (content, ["X106"]) and cause in made.diagnostics[0].reason
    assert "cudaEvent_t" not in made.files["_external/common/own.h"]


def test_deep_nesting_within_the_limit(port):
    body = "if (*p) {" * 250 + "__syncthreads();" + "}" * 250
    text, made = port(f"__global__ void k(int *p) {{ {body} }}\nint x = cudaSuccess;\n".encode())
    assert b"cudaSuccess" not in text and "X106" not in made.codes


def test_a_huge_file_is_refused_unread(tmp_path, rules):
    with (tmp_path / "big.cu").open("wb") as file:
        file.truncate(limits.MAX_BYTES << 8)
    started = time.process_time()
    assert "is over 32 MiB" in translate([tmp_path], rules).diagnostics[0].reason
    assert time.process_time() - started < 5


def test_an_unreadable_makefile(port):
    made = port(SOURCE.encode(), MAKEFILE.encode("utf-16"))[1]
    assert made.codes == ["X106"] and made.diagnostics[0].path.endswith("Makefile")


def test_empty_read_only_and_upper_case(port, tmp_path):
    assert port(b"")[1].codes == []
    text, made = port(SOURCE.encode(), MAKEFILE.replace("main.cu", "main.CU"), "main.CU")
    assert text == port(SOURCE.encode())[0]
    assert f"main: {next(name for name in made.files if name.startswith('main.'))}" in made.files["Makefile"]
    source = write(tmp_path / "locked", {"main.cu": SOURCE})
    (source / "main.cu").chmod(0o444), source.chmod(0o555)
    assert xlate("hipify", source, "-o", tmp_path / "out").returncode == 0
    assert (tmp_path / "out/main.cu").stat().st_mode & 0o777 == 0o644


def test_a_name_that_is_not_utf8(tmp_path):
    write(tmp_path, {os.fsdecode(b"p\xe9/\xe9.cu"): "#include <cudnn.h>\n"})
    for command in (
        ["hipify", "-o", tmp_path / "out"],
        *(["scan", "--format", f] for f in ("text", "json", "html", "sarif")),
    ):
        assert xlate(*command, tmp_path / os.fsdecode(b"p\xe9")).returncode == 1
    assert (tmp_path / "out" / os.fsdecode(b"\xe9.cu")).exists()


def test_links_and_their_loops(tmp_path):
    files = {"p/main.cu": '#include "lib/a.h"\n#include "again/b.h"\n', "p/b.h": "cudaEvent_t b;\n"}
    source = write(tmp_path, files | {"lib/a.h": "cudaEvent_t a;\n", "lib/c.cu": "cudaEvent_t c;\n"}) / "p"
    links = {"lib": "../lib", "again": ".", "up": "..", "self.cu": "self.cu", "x": "y", "y": "x", "gone.h": "nowhere"}
    for name, target in links.items():
        (source / name).symlink_to(target)
    (tmp_path / "lib/back").symlink_to("../p")
    for _ in range(2):
        assert xlate("hipify", source, "-o", tmp_path / "out").returncode == 0
    assert [(tmp_path / "out" / name).read_text() for name in ("lib/a.h", "again/b.h")] == [
        "hipEvent_t a;\n",
        "hipEvent_t b;\n",
    ]
    assert "hipEvent_t" in (tmp_path / "out/lib/c.cu").read_text() and (tmp_path / "out/self.cu").is_symlink()
    assert (tmp_path / "lib/a.h").read_text() == "cudaEvent_t a;\n"
    assert xlate("hipify", source / "x", "-o", tmp_path / "other").returncode == 2


def test_a_pipe_and_a_bottomless_tree(tmp_path):
    os.mkfifo(tmp_path / "pipe.cu")
    assert "neither a file nor a directory" in xlate("hipify", tmp_path / "pipe.cu", "--dry-run").stderr
    (tmp_path / ("d/" * 210)).mkdir(parents=True)
    assert "over 200 directories deep" in xlate("hipify", tmp_path, "--dry-run").stderr


@pytest.mark.parametrize("word", ["sizeof", "__syncthreads_or", "__attribute__", "decltype"])
def test_a_word_that_lacks_its_parentheses_does_not_hang(syclify, word):
    port = syclify(
        f"__global__ void k(int *p) {{ int a = (p[0] + {word}); int (b {word}); if (a) __syncthreads(); }}\n"
    )
    assert "__global__" not in port.code
