"""`xlate suite list`, `select` and `deps`."""

import json
import sqlite3

import pytest
from helpers import MAKEFILE, write, xlate

from xlate.base.errors import InputError
from xlate.checking.result import Cost, Result, Side, Verdict
from xlate.suite import history, lists


def project(name, run="./main", source="", **files):
    made = {"main.cu": source + "int main() {}\n", "Makefile": MAKEFILE.replace("\t./main", f"\t{run}"), **files}
    return {f"{name}-cuda/{file}": text for file, text in made.items()}


@pytest.fixture
def suite(tmp_path):
    files = (
        project("plain", "$(LAUNCHER) ./main 10 0.5 -o dump/x.dat out.ppm > log.txt\n\t./main 'a b'")
        | project("parallel", "mpirun -np 2 ./main 3", "#include <mpi.h>\n")
        | project("optional", source="#ifdef USE_MPI\n#include <mpi.h>\n#endif\n")
        | project("lost", "./main ../data/graph.txt")
        | project("stored", "./main data/x.bin", **{"data.tar.gz.dvc": "outs:\n"})
        | project("packed", "./main x.csv", **{"data.tar.gz": "?"})
        | project("large", "./main x.bin", **{"x.bin": "version https://git-lfs.github.com/spec/v1\n"})
        | project("blas", "./main in.txt", "#include <cublas_v2.h>\n#include <thrust/sort.h>\n", **{"in.txt": "1"})
        | {"lone-omp/Makefile": "all:\n"}
    )
    return write(tmp_path / "suite", files)


def test_list_reads_arguments_and_needs(suite):
    listed = json.loads(xlate("suite", "list", suite, "--format", "json").stdout)["benchmarks"]
    found = {each["name"].removesuffix("-cuda"): each for each in listed}
    assert found["plain"]["arguments"] == [["10", "0.5", "-o", "dump/x.dat", "out.ppm"], ["a b"]]
    assert found["parallel"]["arguments"] == [["3"]]
    assert [name for name in found if found[name]["mpi"]] == ["parallel"]
    data = {name: each["data"] for name, each in found.items() if each["data"]}
    assert data == {"lost": "missing", "stored": "download", "packed": "packed", "large": "download"}
    assert found["blas"]["libraries"] == ["cublas", "thrust"]
    assert "lone-omp" not in found
    assert "missing: ../data/graph.txt" in xlate("suite", "list", suite).stdout


def result(name, seconds, verdict=Verdict.MATCH, build=0.0):
    return Result(f"{name}-cuda", "", "hip", Side("cuda-emu"), Side("hip-emu"), verdict, cost=Cost(build, seconds))


def selected(suite, tmp_path, *options):
    done = xlate("suite", "select", suite, "--history", tmp_path / "h", "-o", tmp_path / "list", *options)
    assert done.returncode == 0, done.stderr
    return [entry.name.removesuffix("-cuda") for entry in lists.read_names(tmp_path / "list")]


def test_select_takes_failures_first_and_then_the_cheapest(suite, tmp_path):
    history.append(tmp_path / "h", [result("plain", 5, Verdict.MISMATCH, build=25), result("blas", 50)])
    again = [result("plain", 5), result("blas", 50, Verdict.MISMATCH), result("optional", 20), result("stored", 1)]
    history.append(tmp_path / "h", again)
    assert selected(suite, tmp_path, "--budget", "90s", "-j1") == ["blas", "optional"]
    text = (tmp_path / "list").read_text()
    assert "blas-cuda  # failed last time (mismatch); 50 s" in text
    assert "left out: plain-cuda: over the budget: 30 s" in text
    assert "left out: parallel-cuda: needs MPI" in text and "stored-cuda: needs data/x.bin to be downloaded" in text
    assert selected(suite, tmp_path, "--budget", "1m30s", "-j2") == ["blas", "optional", "plain"]
    lifted = selected(suite, tmp_path, "--budget", "1h", "--with-mpi", "--with-downloads")
    assert lifted == ["blas", "stored", "optional", "plain", "large", "packed", "parallel"]


@pytest.mark.parametrize(("budget", "said"), [("soon", "not a time"), ("1s", "no benchmark fits")])
def test_select_refuses(suite, budget, said):
    done = xlate("suite", "select", suite, "--budget", budget, "--history", suite / "none")
    assert done.returncode == 2 and said in done.stderr


def test_history_has_a_version_and_no_write_ahead_log(tmp_path):
    history.append(tmp_path / "h", [result("a", 1)])
    with sqlite3.connect(tmp_path / "h") as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("delete",)
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="version 2 is not known"):
        history.History(tmp_path / "h")
    write(tmp_path, {"other": "my notes, which are long enough to be no database"})
    with pytest.raises(InputError, match="cannot serve as history"):
        history.append(tmp_path / "other", [])
    assert (tmp_path / "other").read_text().startswith("my notes")


@pytest.mark.parametrize("kept", [0.01, 0.5])
def test_a_damaged_history_begins_anew_only_in_the_cache(tmp_path, monkeypatch, kept):
    monkeypatch.setenv("XLATE_CACHE", str(tmp_path))
    own, named, said = tmp_path / "history.sqlite", tmp_path / "named.sqlite", []
    history.append(own, [result("a", 1)])
    damaged = own.read_bytes()[: int(own.stat().st_size * kept)]
    write(tmp_path, {own.name: damaged, named.name: damaged})
    assert history.load(own, said.append).records == [] and "begins anew" in said[0]
    assert (tmp_path / "history.sqlite.damaged").read_bytes() == damaged
    with pytest.raises(InputError, match="cannot serve as history"):
        history.load(named, said.append)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("plain\nplian-cuda\n", "list:2: there is no benchmark `plian-cuda`. Did you mean `plain-cuda`?"),
        ("# nothing\n", "names no benchmark"),
        ("plain lost\n", "list:1: a line holds one benchmark"),
        ("'plain\n", "list:1: no closing quotation"),
        ("# version 2\nplain\n", "version 2 is not known"),
        (b"caf\xe9\n", "list:1: this is not UTF-8"),
    ],
)
def test_bad_lists(suite, tmp_path, text, said):
    done = xlate("verify", suite, "--only", write(tmp_path, {"list": text}) / "list")
    assert done.returncode == 2 and said in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_lists_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "list").write_bytes("# mine\r\n ./a-cuda/ # why\r\n\r\n'é b'".encode(encoding))
    assert [entry.name for entry in lists.read_names(tmp_path / "list")] == ["a-cuda", "é b"]
