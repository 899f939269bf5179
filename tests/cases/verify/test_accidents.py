"""A full disk, a damaged cache or a wild program spoils no other verdict."""

import errno
import json
import os

from helpers import is_running, tiny, verify, wait_for, write, xlate

from xlate.checking.running.workshop import Request
from xlate.porting.tree import output
from xlate.suite import runner, tasks


def test_a_full_disk_is_no_verdict_on_a_benchmark(tmp_path, monkeypatch, workshop):
    def full(*given):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    local = runner.Runner(tasks.Options(reuse=tasks.Reuse(no_cache=True)))
    local.workshop.check = workshop.check
    (task,) = tasks.plan(tasks.benchmarks([write(tmp_path, tiny("a-cuda")) / "a-cuda"], None, {}), local.options)
    workshop.check("hip-emu")
    with monkeypatch.context() as patched:
        patched.setattr(output, "_stage", full)
        assert runner.Work(local, task).check().verdict == "env-failed"
    assert runner.Work(local, task).check().verdict == "match"


def test_a_program_that_speaks_of_a_full_disk_is_not_believed(tmp_path):
    project = write(tmp_path, tiny("a-cuda", 'puts("No space left on device"); return 1;')) / "a-cuda"
    _, result = verify(project)
    assert result["verdict"] == "baseline-failed" and "No space left" in result["details"]


def test_a_compiler_that_finds_no_room_is_no_verdict_on_a_benchmark(tmp_path):
    makefile = "main:\n\techo 'fatal error: No space left on device' >&2; false\n"
    status, result = verify(write(tmp_path, tiny("a-cuda") | {"a-cuda/Makefile": makefile}) / "a-cuda")
    assert (status, result["verdict"]) == (3, "env-failed") and result["reason"].startswith("the disk is full")


def test_a_damaged_cache_entry_is_made_again(tmp_path):
    local = runner.Runner(tasks.Options(Request(arguments=["damaged"])))
    (task,) = tasks.plan(tasks.benchmarks([write(tmp_path, tiny("a-cuda")) / "a-cuda"], None, {}), local.options)
    place = local.cache.place(task.benchmark, task.pair(local.options))
    write(place.parent, {place.name: '{"complete": true, "result": {"bench'})
    result = runner.Work(local, task).check()
    assert (result.verdict, result.cached) == ("match", False)


def test_a_bad_benchmark_costs_only_its_own_verdict(tmp_path):
    fault = """char how = argv[1][0];
          if (how == 'f') for (static char text[1 << 20];;) fwrite(text, 1, sizeof text, stdout);
          if (how == 'h' && fork()) pause();
          if (how == 'h') { FILE *f = fopen(argv[2], "w"); fprintf(f, "%d", getpid()); fclose(f); pause(); }
          if (how == 'c') abort();"""
    for how in ("flood", "hang", "crash", "sound"):
        settings = f'args = "{how} {tmp_path}/pid"\ntimeout = {2 if how == "hang" else 60}'
        write(tmp_path / how, tiny("p-cuda", fault) | {"xlate.toml": settings})
    done = xlate("verify", tmp_path, "--json", "-")
    crash, flood, hang, sound = json.loads(done.stdout)["results"]
    assert (sound["verdict"], hang["verdict"]) == ("match", "timeout")
    assert "SIGABRT" in crash["reason"] and "printed over 64 MiB" in flood["reason"]
    wait_for(lambda: not is_running(int((tmp_path / "pid").read_text())))
