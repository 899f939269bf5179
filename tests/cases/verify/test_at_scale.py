"""The cache, resuming, shards, expected failures, retries and Parsl."""

import json
import shutil
import signal
import subprocess
import sys

import psutil
import pytest
from helpers import PATIENCE, default_signals, is_running, results, sampled, tiny, wait_for, write, xlate

from xlate.suite import history

# The same text compiles to another number in the port, since a rename changes the length of a stringified name.
DIFFERENT = "#define LENGTH(x) (int)sizeof(#x)\n"
VERDICTS = {"a-cuda": "match", "b-cuda": "match", "wrong-cuda": "mismatch"}
# Sleeps for as long as the file that GATE names exists, and leaves its process id beside that.
WAITS = """if (FILE *f = access(getenv("GATE"), F_OK) ? 0 : fopen(getenv("PID"), "w")) {
            fprintf(f, "%d\\n", getpid()), fclose(f);
            while (!access(getenv("GATE"), F_OK)) usleep(20000);
          }"""


@pytest.fixture
def suite(tmp_path, monkeypatch):
    monkeypatch.setenv("XLATE_HISTORY", str(tmp_path / "history"))
    monkeypatch.setenv("GATE", str(tmp_path / "gate"))
    monkeypatch.setenv("PID", str(tmp_path / "pid"))
    monkeypatch.setenv("XLATE_TEST", str(tmp_path))  # results of other tests are not reused, but their builds are
    files = tiny("a-cuda") | tiny("b-cuda", WAITS) | tiny("wrong-cuda", result="value + LENGTH(cudaFree)")
    files["wrong-cuda/main.cu"] = DIFFERENT + files["wrong-cuda/main.cu"]
    return write(tmp_path / "suite", files)


def verdicts(found):
    return {name: each["verdict"] for name, each in found.items()}


def cached(found):
    return [name for name, each in found.items() if each["cached"]]


@pytest.fixture
def start(tmp_path):
    """Starts xlate, and ends it with the test: one that is left would hold locks in the cache that all tests share."""
    started = []

    def run(*arguments):
        command, pipe = [sys.executable, "-m", "xlate", *map(str, arguments)], subprocess.PIPE
        started.append(subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, preexec_fn=default_signals))
        return started[-1]

    yield run
    (tmp_path / "gate").unlink(missing_ok=True)
    for each in started:
        each.terminate()
        each.communicate(timeout=PATIENCE)


def waiting_program(running, tmp_path):
    """The process id of the program that waits at the gate, once it does."""

    def written():
        assert running.poll() is None, running.communicate()
        return (tmp_path / "pid").exists() and (tmp_path / "pid").read_text()

    return int(wait_for(written))


def test_results_are_reused_until_an_input_changes(suite, tmp_path):
    status, first = results("verify", suite)
    assert (status, verdicts(first), cached(first)) == (1, VERDICTS, [])
    assert "-result 51\n+result 50" in first["wrong-cuda"]["details"]

    copy = shutil.copytree(suite, tmp_path / "elsewhere")
    status, second = results("verify", copy)
    assert (status, cached(second)) == (1, list(VERDICTS))
    assert second["a-cuda"]["path"] == str(copy / "a-cuda")
    assert second["a-cuda"]["timings"] == first["a-cuda"]["timings"] is not None

    write(suite, {"a-cuda/input.txt": "new"})
    assert cached(results("verify", suite, "--rerun-failed")[1]) == ["b-cuda"]
    assert cached(results("verify", suite, env={"GATE": "/no/other"})[1]) == ["a-cuda", "wrong-cuda"]
    for change in (["--rtol", "0.1"], ["--no-cache"]):
        found = results("verify", copy / "a-cuda", *change)[1]
        assert not cached(found) and found["a-cuda"]["port"]["build_seconds"] == 0
    assert len({record.run for record in history.History(tmp_path / "history").records}) == 6


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_child_and_resumes(suite, start, tmp_path, how):
    (tmp_path / "gate").touch()
    running = start("verify", suite, "-j1")
    program = waiting_program(running, tmp_path)
    running.send_signal(how)
    assert "Traceback" not in running.communicate(timeout=PATIENCE)[1]
    assert running.returncode == (130 if how == signal.SIGINT else -how)
    wait_for(lambda: not is_running(program))
    (tmp_path / "gate").unlink()
    found = results("verify", suite)[1]
    assert (verdicts(found), cached(found)) == (VERDICTS, ["a-cuda"])
    assert found["a-cuda"]["timings"]["measures"][0]["name"] == "wall"


def test_two_runs_share_a_cache(suite, start):
    both = [start("verify", suite, "--json", "-") for _ in range(2)]
    for each in both:
        printed = json.loads(each.communicate(timeout=PATIENCE)[0])["results"]
        assert {result["benchmark"]: result["verdict"] for result in printed} == VERDICTS


def test_the_union_of_shards_is_the_whole(suite, tmp_path):
    files = [tmp_path / f"{index}.json" for index in (1, 2, 3, 4)]
    statuses = [xlate("verify", suite, "--shard", f"{n}/4", "--json", f).returncode for n, f in enumerate(files, 1)]
    assert statuses == [0, 0, 1, 0] and not (tmp_path / "history").exists()
    status, whole = results("merge", *reversed(files))
    assert status == 1 and list(verdicts(whole).items()) == list(VERDICTS.items())
    assert len(history.History(tmp_path / "history").records) == 3

    lacking = xlate("merge", *files[:2], files[3])
    assert lacking.returncode == 2 and "lacks shard 3/4" in lacking.stderr
    assert "both shard 1/4" in xlate("merge", *files, shutil.copy(files[0], tmp_path / "copy.json")).stderr
    xlate("verify", suite / "a-cuda", "--shard", "4/4", "--json", files[3])
    assert "split differently" in xlate("merge", *files).stderr
    assert xlate("verify", suite, "--shard", "0/2").returncode == 2


def test_expected_failures(suite, tmp_path):
    def run(text):
        return results("verify", suite, "--expected-failures", write(tmp_path, {"xfail": text}) / "xfail")

    status, found = run("wrong hip mismatch  # a known one\nelsewhere-cuda\na sycl\n")
    assert (status, found["wrong-cuda"]["expected_to_fail"], found["wrong-cuda"]["failed"]) == (0, True, False)
    assert run("wrong timeout\n")[0] == run("wrong sycl-dpcpp\n")[0] == 1
    status, found = run("wrong\na\n")
    assert (status, found["a-cuda"]["verdict"], found["a-cuda"]["failed"]) == (1, "match", True)
    write(suite, {"xlate.toml": '[benchmark.wrong]\nexpected_failure = "hip-emu"\n'})
    assert "mismatch (expected, cached)" in xlate("verify", suite).stdout
    write(tmp_path, {"xfail": "wrong mismach\n"})
    said = xlate("verify", suite, "--expected-failures", tmp_path / "xfail").stderr
    assert "xfail:1" in said and "Did you mean `mismatch`?" in said
    write(tmp_path, {"xfail": "wrong\nwrongg\n"})
    said = xlate("verify", suite, "--expected-failures", tmp_path / "xfail").stderr
    assert said.count("warning") == 1 and "xfail:2: there is no benchmark `wrongg` here. Did you mean `wrong`?" in said
    broken = results("verify", suite / "wrong-cuda", env={"XLATE_CXX": "false"})
    assert (broken[0], broken[1]["wrong-cuda"]["failed"]) == (3, True)


def test_a_pass_on_a_retry_is_flaky(suite, tmp_path):
    once = 'if (LENGTH(cudaFree) == 8 && !unlink(getenv("GATE"))) return 7;'
    files = tiny("flaky-cuda", once)
    write(suite, files | {"flaky-cuda/main.cu": DIFFERENT + files["flaky-cuda/main.cu"]})
    (tmp_path / "gate").touch()
    found = results("verify", suite / "flaky-cuda", suite / "wrong-cuda", "--retries", "1")[1]
    flaky, wrong = found.values()
    assert (flaky["verdict"], flaky["flaky"], flaky["attempts"], flaky["failed"]) == ("match", True, 2, False)
    assert "attempt 1 gave mismatch" in flaky["notes"][0]
    assert (wrong["flaky"], wrong["attempts"], wrong["failed"]) == (False, 2, True)


def test_parsl_gives_the_local_verdicts_though_a_worker_is_killed(suite, start, tmp_path):
    write(tmp_path, {"cluster.toml": "workers_per_node = 2\n", "gate": ""})
    running = start("verify", suite, "--cluster", tmp_path / "cluster.toml", "--json", "-")
    program = waiting_program(running, tmp_path)
    worker = next(parent for parent in psutil.Process(program).parents() if parent.name() != "sh")
    assert worker.pid != running.pid
    worker.kill()
    wait_for(lambda: not is_running(program))
    (tmp_path / "gate").unlink()
    printed, said = running.communicate(timeout=PATIENCE)
    assert running.returncode == 1, said
    assert {each["benchmark"]: each["verdict"] for each in json.loads(printed)["results"]} == VERDICTS
    assert len(history.History(tmp_path / "history").records) == 3


def _pool_of(program):
    return next(each for each in psutil.Process(program).parents() if "process_worker_pool" in " ".join(each.cmdline()))


VICTIMS = {
    "helper": lambda running, pool: min(
        (each for each in pool.children() if "--multiprocessing-fork" in each.cmdline()), key=psutil.Process.create_time
    ),
    "pool": lambda running, pool: pool,
    "interchange": lambda running, pool: next(
        each for each in psutil.Process(running.pid).children() if "interchange" in " ".join(each.cmdline())
    ),
}


@pytest.mark.parametrize("victim", sampled(VICTIMS, {"helper"}))
def test_a_killed_pool_ends_the_run(suite, start, tmp_path, victim):
    write(tmp_path, {"cluster.toml": "", "gate": ""})
    running = start("verify", suite / "b-cuda", "--cluster", tmp_path / "cluster.toml")
    program = waiting_program(running, tmp_path)
    pool = _pool_of(program)
    VICTIMS[victim](running, pool).kill()
    said = running.communicate(timeout=PATIENCE)[1].splitlines()[-1]
    assert running.returncode == 3 and victim in said and "was killed, with 1 verification left" in said
    wait_for(lambda: not is_running(program) and not is_running(pool.pid))


def test_the_programs_of_a_worker_see_one_of_the_granted_gpus(tmp_path):
    names = ("CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ZE_AFFINITY_MASK")
    values = ", ".join(f'getenv("{name}")' for name in ("PARSL_WORKER_RANK", *names))
    log = f'FILE *f = fopen("{tmp_path}/seen", "a"); fprintf(f, "%s %s %s %s %s\\n", {values}), fclose(f);'
    write(tmp_path, {"cluster.toml": "gpus_per_node = 2\n"} | tiny("suite/a-cuda", log))
    granted = {"CUDA_VISIBLE_DEVICES": "2,3", "ROCR_VISIBLE_DEVICES": "2,3", "ZE_AFFINITY_MASK": "0.1,1.0"}
    options = "--toolchain", "cuda-emu,hip-emu", "--cluster", tmp_path / "cluster.toml"
    assert verdicts(results("verify", tmp_path / "suite", *options, env=granted)[1]) == {"a-cuda": "match"}
    assert set((tmp_path / "seen").read_text().splitlines()) in ({"0 2 2 0 0.1"}, {"1 3 3 0 1.0"})


def test_a_mistyped_cluster_file(suite, tmp_path):
    said = xlate("verify", suite, "--cluster", write(tmp_path, {"c": '# mine\nscheduler = "slrum"\n'}) / "c").stderr
    assert "c:2:" in said and "Did you mean `slurm`?" in said


def test_the_rules_of_xlate_toml_are_used_and_are_an_input(tmp_path):
    files = tiny("a-cuda", result="abs(value)") | {"xlate.toml": 'rules = "own.tsv"', "own.tsv": "abs\t-abs\n"}
    write(tmp_path, files | {"own.tsv": "abs\tabs\n"})
    assert results("verify", tmp_path)[1]["a-cuda"]["verdict"] == "match"
    write(tmp_path, files)
    found = results("verify", tmp_path)[1]["a-cuda"]
    assert (found["verdict"], found["cached"]) == ("mismatch", False)
    (tmp_path / "own.tsv").unlink()
    done = xlate("verify", tmp_path)
    assert done.returncode == 2 and "own.tsv does not exist" in done.stderr
