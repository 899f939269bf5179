"""What a user's rules can do: targets, examples, any text, headers of their own and link flags."""

import pytest
from helpers import CASES, Ported, write, xlate

from xlate.base.errors import InputError
from xlate.porting.checked_rules import load_rules
from xlate.porting.tree.translation import translate
from xlate.rules import rule_files

COPY = '[[rule]]\nid = "copy"\nmatch = "call"\nnames = ["vendorCopy"]\narguments = 2\ntemplate = "portCopy($2, $1)"\n'
MAIN = "int main() { vendorCopy(1, 2); }\n"
LINKED = COPY + 'link = ["-L${PORT_HOME}/lib", "-lport"]\n'
FLAGS = "-L${PORT_HOME}/lib -lport"
both_targets = pytest.mark.parametrize("target", ["hip", "sycl"])


@pytest.fixture
def load(tmp_path):
    """Loads rules/own.toml, with other files beside it."""

    def run(target, text, **beside):
        return load_rules(target, [write(tmp_path / "rules", {"own.toml": text, **beside}) / "own.toml"])

    return run


def test_a_rule_applies_to_its_target_only(load, hipify):
    text = COPY + 'target = "hip"\n' + COPY.replace("portCopy", "syclCopy") + 'target = "sycl"\n'
    text += '[[rule]]\nid = "all"\nnames = ["vendorInit"]\nto = "portInit"\n'
    source = "void f() { vendorInit(); vendorCopy(1, 2); }"
    assert hipify(source, load("hip", text)).code == "void f() { portInit(); portCopy(2, 1); }"
    assert hipify(source, load("sycl", text)).code == "void f() { portInit(); syclCopy(2, 1); }"


def test_a_rule_for_the_other_target_leaves_the_built_in_one(load, hipify):
    rules = load("hip", '[[rule]]\nid = "a"\nnames = ["cudaFree"]\nto = "myFree"\ntarget = "sycl"')
    assert hipify("void f() { cudaFree(0); }", rules).code == "void f() { hipFree(0); }"


@pytest.mark.parametrize("command", ["hipify", "syclify", "scan"])
def test_a_wrong_example_names_the_file_the_rule_and_the_example(command, tmp_path):
    text = COPY + 'example = { before = "vendorCopy(a, b);", after = "portCopy(a, b);" }'
    write(tmp_path, {"own.toml": text, "p/main.cu": MAIN})
    done = xlate(command, "p", "--rules", "own.toml", "-o", "out", cwd=tmp_path)
    assert done.returncode == 2 and not (tmp_path / "out").exists()
    for part in ("own.toml", "`copy`", "vendorCopy(a, b);", "portCopy(a, b);", "portCopy(b, a);"):
        assert part in done.stderr


@both_targets
@pytest.mark.parametrize(
    "keys",
    [
        'example = { before = "vendorCopy(a,b);", after = "portCopy( b, a );\\n" }',
        'example = { before = "vendorCopy(cudaSuccess, b);", after = "portCopy(b, hipSuccess);" }',
        'example = { before = "#include <cublas_v2.h>\\nvendorCopy(a, b);", after = "portCopy(b, a);" }',
        'when_project_uses = ["fft"]\nexample = { before = "vendorCopy(a, b);", after = "portCopy(b, a);" }',
        'when_project_uses = ["cudaFree"]\nexample = { before = "vendorCopy(a, b);", after = "portCopy(b, a);" }',
        'example.before = "vendorCopy(cudaSuccess, b);"\nexample.after.hip = "portCopy(b, hipSuccess);"\n'
        'example.after.sycl = "portCopy(b, xlate::success);"',
    ],
)
def test_right_examples(keys, target, load):
    assert load(target, COPY + keys).lookup("vendorCopy")


@pytest.mark.parametrize(
    "text",
    [
        COPY + 'example = { before = "vendorCopy(a);", after = "portCopy(a);" }',
        COPY + 'example = { before = "vendorCopy(a, b);", after = "" }',
        COPY + 'target = "sycl"\nexample = { before = "vendorCopy(cudaFree, b)", after = "portCopy(b, hipFree)" }',
        COPY + 'example.before = "vendorCopy(cudaSuccess, b)"\nexample.after.sycl = "portCopy(b, hipSuccess)"',
        '[[rule]]\nid = "copy"\nmatch = "include"\nnames = ["v.h"]\nto = "p.h"\n'
        'example = { before = "#include <v.h>", after = "#include <q.h>" }',
    ],
)
def test_wrong_examples(text, load):
    with pytest.raises(InputError, match="the example of rule `copy` is wrong"):
        load("sycl", text)


def test_a_later_file_may_override_what_an_example_shows(tmp_path, hipify):
    first = COPY + 'example = { before = "vendorCopy(a, b);", after = "portCopy(b, a);" }'
    rules = load_rules("hip", [write(tmp_path / "rules", {"a.toml": first, "b.tsv": "vendorCopy\tother\n"})])
    assert "other(1, 2)" in hipify(MAIN, rules).code


@pytest.mark.parametrize("command", ["hipify", "syclify"])
def test_a_template_beyond_latin_1(command, tmp_path):
    project = CASES / "model" / "rule-non-latin"
    assert xlate(command, project, "--rules", project / "rules.toml", "-o", tmp_path / "port").returncode == 0
    (source,) = (tmp_path / "port").glob("main.c*")
    assert "portCopy(a) /* vendor\u2019s \u2192 ours */" in source.read_text("utf-8")


@both_targets
def test_every_key_may_hold_any_text(target, load, hipify):
    text = """
        [[rule]]
        id = "größe"
        match = "call"
        names = ["größe"]
        to = "大小"
        wrap = { 1 = "Ω($)" }
        append = ', "→"'
        header = "größe→.h"
        status = "caveat"
        note = "zählt 字节"
        example = { before = "größe(à);", after = '大小(Ω(à), "→");' }
    """
    port = hipify("void f() { größe(1); } // é\n", load(target, text, **{"größe→.h": "// 字\n"}))
    assert port.code.encode("latin-1").decode() == 'void f() { 大小(Ω(1), "→"); } // é\n'
    assert [found.reason for found in port.diagnostics] == ["`größe` zählt 字节"]
    source = port.files.get("main.cu") or port.files["main.cpp"]
    assert '#include "xlate_support/own/größe→.h"' in source.encode("latin-1").decode()
    assert port.files["xlate_support/own/größe→.h"].encode("latin-1").decode() == "// 字\n"


def test_explain_and_scan_show_any_text(tmp_path):
    write(tmp_path, {"own.tsv": "größe\t大小\nstärke\n", "p/main.cu": "void f() { stärke(); }"})
    assert "hip: ported as 大小" in xlate("explain", "größe", "--rules", "own.tsv", cwd=tmp_path).raw.decode()
    assert "stärke" in xlate("scan", "p", "--table", "apis", "--rules", "own.tsv", cwd=tmp_path).raw.decode()


@both_targets
def test_a_header_arrives_with_its_includes_where_the_rule_applied(target, load, hipify):
    beside = {
        "inc/runtime.h": '#include "../deep/more.h"\n#include <vector>\n',
        "deep/more.h": "cudaFree\n",
        "no.h": "",
    }
    rules = load(target, COPY + 'header = "inc/runtime.h"\n', **beside)
    files = {
        "main.cu": '#include "sub/use.h"\n',
        "sub/use.h": "#pragma once\ninline void f() { vendorCopy(1, 2); }\n",
        "host.cpp": MAIN,
        "other.cu": "void g() { cudaFree(0); }\n",
    }
    port = hipify(files, rules)
    own = {name: text for name, text in port.files.items() if "/own/" in name}
    assert own == {f"xlate_support/own/{name}": beside[name] for name in ("inc/runtime.h", "deep/more.h")}
    assert port.files["sub/use.h"].startswith('#pragma once\n#include "../xlate_support/own/inc/runtime.h"\n')
    users = {name.partition(".")[0] for name, text in port.files.items() if "own/inc/runtime.h" in text}
    assert users == {"main", "sub/use", "host"}


@both_targets
def test_a_rule_that_did_not_apply_leaves_no_trace(target, load, hipify):
    files = {"main.cu": "void f() { cudaFree(0); }\n", "Makefile": "main: main.cu\n\tnvcc main.cu -o main\n"}
    with_rule = hipify(files, load(target, LINKED + 'header = "port.h"\n', **{"port.h": ""}))
    assert with_rule.files == hipify(files, load_rules(target)).files


@both_targets
def test_a_header_inside_the_project_is_not_taken_for_a_source(target, tmp_path):
    header = f"#pragma once\n#include <{target}/{target}.h>\n#define portCopy(a, b) vendorCopy(b, a)\n"
    project = write(tmp_path, {"own.toml": COPY + 'header = "port.h"\n', "port.h": header, "main.cu": MAIN})
    port = Ported(translate([project], load_rules(target, [project / "own.toml"])))
    assert "portCopy(2, 1)" in port.code
    assert port.files["port.h"] == header
    assert port.files["xlate_support/own/port.h"] == '#include "../../port.h"\n'


def test_a_header_that_the_program_includes_too_is_there_once(tmp_path):
    files = {
        "rules/own.toml": COPY + 'header = "port.h"\n',
        "rules/port.h": '#include "../p/types.cuh"\n',
        "p/types.cuh": "#pragma once\nstruct S { cudaStream_t s; };\n",
        "p/main.cu": '#include "types.cuh"\n' + MAIN,
    }
    write(tmp_path, files)
    port = Ported(translate([tmp_path / "p"], load_rules("hip", [tmp_path / "rules"])))
    assert "hipStream_t" in port.files["types.cuh"]
    assert port.files["xlate_support/own/rules/port.h"] == files["rules/port.h"]
    assert port.files["xlate_support/own/p/types.cuh"] == '#include "../../../types.cuh"\n'


@both_targets
def test_a_header_can_take_the_place_of_an_include(target, load, hipify):
    text = '[[rule]]\nid = "v"\nmatch = "include"\nnames = ["vendor.h"]\nto = ""\nheader = "port.h"\n'
    port = hipify("#include <vendor.h>\nint x;\n", load(target, text, **{"port.h": ""}))
    assert port.code == "int x;\n" and "xlate_support/own/port.h" in port.files


def test_the_name_of_a_support_header_means_that_header(load):
    beside = {"hip/warp.h": ""}
    assert load("hip", COPY + 'header = "hip/warp.h"', **beside).user.headers == {}
    assert list(load("hip", COPY + 'header = "./hip/warp.h"', **beside).user.headers) == ["own/warp.h"]


def test_the_headers_are_among_the_inputs_of_a_cached_verdict(tmp_path):
    write(tmp_path, {"own.toml": COPY + 'header = "a.h"', "a.h": '#include "b.h"', "b.h": '#include "a.h"'})
    assert [path.name for path in rule_files.inputs([tmp_path])] == ["own.toml", "a.h", "b.h"]


@both_targets
@pytest.mark.parametrize(
    ("recipe", "ending"),
    [
        ("nvcc main.o -o main", "main.o -o main FLAGS"),
        ("$(CXX) main.o -o main -lm # link", "main.o -o main -lm FLAGS # link"),
        ("@$(LINK.cc) $^ -o $@ && echo done", "$^ -o $@ FLAGS && echo done"),
        ("(cd . && nvcc main.o \\\n\t  -o main); ls", "-o main FLAGS); ls"),
        ("nvcc -dlink main.o -o d.o\n\tg++ main.o d.o -o main", "main.o d.o -o main FLAGS"),
    ],
)
def test_link_flags_end_each_link_of_a_makefile(recipe, ending, target, load, hipify):
    makefile = f"ONLY = -c\nmain.o: main.cu\n\tnvcc $(ONLY) main.cu\nmain: main.o\n\t{recipe}\n"
    port = hipify({"main.cu": MAIN + "void f() { vendorCopy(3, 4); }\n", "Makefile": makefile}, load(target, LINKED))
    assert port.files["Makefile"].endswith(ending.replace("FLAGS", FLAGS) + "\n")
    assert port.files["Makefile"].count("-lport") == 1 and port.codes == []


@pytest.mark.parametrize(("target", "compiler"), [("hip", "hipcc $(HIP_FLAGS)"), ("sycl", "icpx $(SYCL_FLAGS)")])
def test_a_recipe_on_the_line_of_its_rule(target, compiler, load, hipify):
    others = "NOTE = a: b; nvcc\n$(info a: b; c)\n.PHONY: x ;\nx: # ; nvcc\n"
    makefile = others + "main: $(A:.c=.o) b.o; nvcc $^ -o $@\nhelp: ; nvcc --help\n"
    text = hipify({"main.cu": MAIN, "Makefile": makefile}, load(target, LINKED)).files["Makefile"]
    assert text.endswith(f"{others}main: $(A:.c=.o) b.o; {compiler} $^ -o $@ {FLAGS}\nhelp: ; {compiler} --help\n")


def test_link_flags_of_a_name_whose_last_use_is_dead(load, hipify):
    rules = load("hip", '[[rule]]\nid = "a"\nnames = ["vendorInit"]\nto = "portInit"\nlink = ["-lport"]')
    files = {"main.cu": "int main() { vendorInit(); }\n#if 0\nvendorInit\n#endif\n", "Makefile": "a:\n\tnvcc main.cu\n"}
    assert hipify(files, rules).files["Makefile"].endswith("main.cu -lport\n")


@both_targets
def test_link_flags_in_cmake(target, load, hipify):
    lists = "project(p LANGUAGES CUDA)\r\nadd_executable(main main.cu)\r\n"
    text = hipify({"main.cu": MAIN, "CMakeLists.txt": lists.encode()}, load(target, LINKED)).files["CMakeLists.txt"]
    assert f'{target}.cmake")\r\nlink_libraries(-L$ENV{{PORT_HOME}}/lib -lport)\r\nadd_executable' in text


@both_targets
def test_link_flags_in_configure_follow_the_checks(target, load, hipify):
    script = "AC_INIT([p], [1])\nAC_PATH_PROG([NVCC], [nvcc])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n"
    files = {"main.cu": MAIN, "configure.ac": script, "Makefile.in": "main: main.cu\n\t@NVCC@ main.cu -o main\n"}
    port = hipify(files, load(target, LINKED))
    assert port.files["configure.ac"].endswith(f'LIBS="$LIBS {FLAGS}"\nAC_OUTPUT\n')
    assert port.files["Makefile.in"].endswith(f"-o main {FLAGS}\n")


def test_link_flags_without_a_link_command_are_a_caveat(load, hipify):
    port = hipify({"main.cu": MAIN}, load("hip", LINKED))
    assert port.codes == ["X204"] and FLAGS in port.diagnostics[0].reason
    port = hipify({"Makefile": "CC = nvcc\nmain: main.o\nmain.o: main.cu\n\t$(CC) -c main.cu"}, load("hip", LINKED))
    assert port.codes == ["X204"] and port.files["Makefile"].endswith(f"-c main.cu\nLDLIBS += {FLAGS}\n")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('target = "opencl"', r"own.toml:7: `target` is one of .*not `opencl`"),
        ('header = "absent.h"', r"rule `copy`: there is no support header `absent.h`, and no file .*rules/absent.h"),
        ('header = "."', "no support header"),
        ("header = 'a\\b.h'", "no `#include` can name"),
        ('link = "-lport"', "`link`: Expected `array`"),
        ('link = ["-lport; rm x"]', "no other syntax of build files, such as ';'"),
        ('link = ["-L$(HOME)"]', r"may hold \$\{NAME\}"),
        ('append = "\\u0000"', "control character"),
        ('example.before = "a"', "missing required field `after`"),
    ],
)
def test_bad_keys(keys, message, load):
    with pytest.raises(InputError, match=message):
        load("hip", COPY + keys)
