"""`xlate toolchain install`, from a Debian mirror that each test builds."""

import hashlib
import io
import lzma
import os
import shutil
import signal
import subprocess
import sys
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import PATIENCE, default_signals, wait_for, write, xlate

from xlate.base.errors import BrokenEnvironmentError
from xlate.toolchains import find, install, search
from xlate.toolchains.model import KINDS, Toolchain
from xlate.toolchains.packages import debian

INDEX = "main/binary-amd64/Packages.xz"
KEPT = "The earlier installation is as it was"


def deb(files):
    """A text that starts with `->` makes a link."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:xz", preset=0) as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"./{name}")
            if text.startswith("->"):
                member.type, member.linkname = tarfile.SYMTYPE, text[2:]
            else:
                member.size, member.mode = len(text), 0o755
            archive.addfile(member, io.BytesIO(text.encode()))
    members = {"debian-binary": b"2.0\n", "control.tar.xz": b"odd", "data.tar.xz": data.getvalue()}
    return b"!<arch>\n" + b"".join(
        f"{name:<48}{len(content):<10}`\n".encode() + content + b"\n" * (len(content) % 2)
        for name, content in members.items()
    )


def publish(mirror, suite, *packages):
    """Each package is its name, its version, further lines for the index, and its content."""
    paragraphs = []
    for name, version, lines, content in packages:
        path = f"pool/{name}_{version}.deb"
        write(mirror, {path: content})
        digest = hashlib.sha256(content).hexdigest()
        paragraphs.append(f"Package: {name}\nVersion: {version}\nFilename: {path}\nSHA256: {digest}\n{lines}".strip())
    index = lzma.compress("\n\n".join(paragraphs).encode(), preset=0)
    release = f"SHA256:\n {hashlib.sha256(index).hexdigest()} {len(index)} {INDEX}\n"
    write(mirror / "dists" / suite, {INDEX: index, "InRelease": release.encode()})


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Where toolchains go, on a machine without ROCm or Debian's keyring."""
    monkeypatch.setenv("XLATE_TOOLCHAINS", str(tmp_path / "toolchains"))
    monkeypatch.setattr(debian, "KEYRING", tmp_path / "absent")
    return tmp_path / "toolchains"


@pytest.fixture
def mirror(tmp_path):
    publish(tmp_path / "debian", "sid", ("tool", "1", "", deb({"usr/bin/tool": "first"})))
    return tmp_path / "debian"


@pytest.fixture
def run(home, mirror, monkeypatch):
    """Installs the package `tool` as a toolchain, and returns what was said."""

    def installing(name="tool", *, fill=None, force=True, keyring=None, **selection):
        said = []
        packages = debian.Selection(["tool"], "sid", **selection)
        monkeypatch.setitem(install.RECIPES, name, install.Recipe("a tool", fill, packages))
        install.install(name, install.Options(said.append, force, mirror.as_uri(), keyring))
        return "\n".join(said)

    return installing


def state(home):
    """All that is installed. Nothing else may be left."""
    files = (path for path in home.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path: path.read_bytes() for path in files}, sorted(home.glob(".*"))


def test_packages_come_with_what_they_depend_on(run, mirror, home):
    links = {"usr/lib/liba.so": "->/usr/lib/liba.so.1", "usr/lib/liba.so.1": "a", "usr/share/man/a.1": "manual"}
    ours, theirs = "Maintainer: A <a@example>\n", "Maintainer: B <b@example>\n"
    publish(mirror, "sid", ("liba", "1", theirs, deb(links)), ("libb", "1", ours, deb({})), ("big", "1", "", deb({})))
    tool = ("tool", "3", f"{ours}Depends: liba (>= 1) | other, libb:any, big", deb({"usr/bin/tool": "new"}))
    publish(mirror, "experimental", tool, ("liba", "2", theirs, deb({})), ("libb", "2", ours, deb({})))
    assert "not signatures" in run(newer="experimental", skipped=["bi*"])
    rows = [line.split("\t") for line in (home / "tool/packages.tsv").read_text().splitlines()]
    assert [row[:2] for row in rows] == [["liba", "1"], ["libb", "2"], ["tool", "3"]]
    assert rows[2][2] == hashlib.sha256(tool[3]).hexdigest()
    assert (home / "tool/usr/lib/liba.so").read_text() == "a" and not (home / "tool/usr/share").exists()
    assert os.access(home / "tool/usr/bin/tool", os.X_OK)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda mirror: write(mirror, {"pool/tool_1.deb": deb({"a": "b"})}), "tool_1.deb: its SHA-256"),
        (lambda mirror: write(mirror, {f"dists/sid/{INDEX}": lzma.compress(b"")}), "Packages.xz: its SHA-256"),
        (lambda mirror: (mirror / "pool/tool_1.deb").unlink(), "could not download .*tool_1.deb"),
        (shutil.rmtree, "could not download .*InRelease.*--debian-mirror"),
        (lambda mirror: write(mirror, {"dists/sid/InRelease": "<html>Log in</html>"}), "does not list"),
        (lambda mirror: publish(mirror, "sid", ("tool", "1", "Depends: gone", deb({}))), "has no package gone"),
        (lambda mirror: publish(mirror, "sid", ("tool", "2", "", deb({}))), "has moved to version 2"),
        (lambda mirror: publish(mirror, "sid", ("tool", "1", "", b"text")), "tool cannot be unpacked"),
        (lambda mirror: publish(mirror, "sid", ("tool", "1", "", deb({"../out": "x"}))), "outside its directory"),
    ],
)
def test_a_failure_is_named_and_leaves_the_earlier_toolchain(spoil, message, run, mirror, home):
    run()
    before = state(home)
    spoil(mirror)
    with pytest.raises(BrokenEnvironmentError, match=f"tool was not installed: .*{message}.*{KEPT}"):
        run(versions={"tool": "1"})
    assert state(home) == before


def test_a_new_installation_changes_the_stamps_of_the_caches(run, home):
    user = Toolchain(KINDS["hip-nvidia"], (sys.executable,), include_dirs=(str(home / "tool/usr"),))
    other = replace(user, include_dirs=())
    run()
    os.utime(home / "tool" / search.INSTALLED, (1, 1))
    before = search.stamps(user), search.stamps(other)
    run()
    assert search.stamps(user) != before[0] and search.stamps(other) == before[1]
    assert len(list(home.glob(".*"))) == 1


@pytest.fixture
def earlier_release(home, monkeypatch, tmp_path):
    """hip-amd as a directory, with conda's clang and no hipcc."""
    for name in ("XLATE_HIPCC", "HIP_PATH", "ROCM_PATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("xlate.toolchains.rocm.homes", list)
    write(home / "hip-amd", {"conda/bin/clang-19": "", search.INSTALLED: ""})


def add_hipcc(prefix):
    (prefix / "bin").mkdir()
    (prefix / "bin/hipcc").symlink_to("../usr/bin/tool")


@pytest.mark.usefixtures("earlier_release")
def test_an_earlier_releases_installation_is_replaced_without_force(run, home):
    with pytest.raises(BrokenEnvironmentError, match=r"earlier xlate.*`xlate toolchain install hip-amd` replaces it"):
        find.toolchain("hip-amd")
    run("hip-amd", fill=add_hipcc, force=False)
    assert find.toolchain("hip-amd").compiler == (str(home / "hip-amd/bin/hipcc"),)
    assert not list(home.rglob("conda")) and run("hip-amd", force=False) == "hip-amd is present"


@pytest.mark.usefixtures("earlier_release")
def test_an_interruption_in_the_last_step_puts_the_earlier_directory_back(run, home, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = state(home)
    monkeypatch.setattr(Path, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        run("hip-amd", fill=add_hipcc)
    assert state(home) == before


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_the_earlier_toolchain(number, run, mirror, home):
    run("ocloc")
    before = state(home)
    release = mirror / "dists/sid/InRelease"
    text = release.read_bytes()
    release.unlink()
    os.mkfifo(release)  # a download that never ends
    command = [
        sys.executable,
        "-m",
        "xlate",
        "toolchain",
        "install",
        "--force",
        "ocloc",
        "--debian-mirror",
        mirror.as_uri(),
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=default_signals) as child:
        try:
            wait_for(lambda: len(list(home.glob(".*"))) == 2)
            child.send_signal(number)
            said = child.communicate(timeout=PATIENCE)[1]
        finally:
            child.kill()
    assert state(home)[0] == before[0]
    assert number == signal.SIGKILL or (f"it was interrupted. {KEPT}" in said and state(home) == before)
    release.unlink()
    release.write_bytes(text)
    run("ocloc")
    assert len(list(home.glob(".*"))) == 1


@pytest.mark.parametrize(
    ("directory", "url", "message"),
    [("a", "mirror.example", "is no URL"), ("my tools", "file:///absent", "without blanks")],
)
def test_what_cannot_work_is_refused_before_any_download(directory, url, message, tmp_path):
    env = {"XLATE_TOOLCHAINS": str(tmp_path / directory), "XLATE_DEBIAN_MIRROR": url}
    done = xlate("toolchain", "install", "--force", "hip-amd", env=env)
    assert done.returncode == 3 and message in done.stderr
