"""Finding Debian's mirror in apt's configuration."""

import pytest
from helpers import write

from xlate.base.errors import BrokenEnvironmentError
from xlate.toolchains.packages import apt, debian

MIRROR = "https://mirror.example/debian"


def deb822(address, more="", suites="stable"):
    return f"Types: deb deb-src\n# a comment\nURIs: {address}\nSuites: {suites}\nComponents: contrib main\n{more}\n"


@pytest.fixture(autouse=True)
def configuration(tmp_path, monkeypatch):
    monkeypatch.setattr(apt, "CONFIGURATION", tmp_path)
    monkeypatch.delenv(debian.MIRROR_VARIABLE, raising=False)


@pytest.mark.parametrize(
    "files",
    [
        {"sources.list": f"# deb http://a.example/debian stable main\ndeb [a=b c=d] {MIRROR}/ stable main # x\n"},
        {"sources.list": f"deb {MIRROR}-security stable-security main\r\ndeb\t{MIRROR} stable main\r\n"},
        {"sources.list": f"deb https://tool.example/debian stable edge\ndeb {MIRROR} stable main\n"},
        {"sources.list.d/a.sources": deb822("https://off.example/debian", "Enabled: no\n") + deb822(MIRROR)},
        {
            "sources.list.d/a.sources": deb822("https://tool.example/debian"),
            "sources.list.d/debian.sources": deb822(MIRROR),
        },
        {"sources.list.d/a.sources": deb822("mirror+file://HERE/list"), "list": f"# near\n{MIRROR}\tpriority:1\n"},
    ],
)
def test_the_mirror_is_found(files, tmp_path):
    write(tmp_path, {name: text.replace("HERE", str(tmp_path)).encode() for name, text in files.items()})
    assert debian.find_mirror(None, None).url == MIRROR


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"sources.list": "deb http://archive.example/ubuntu noble main\n"},
        {
            "sources.list": f"deb-src {MIRROR} stable main\n",
            "sources.list.d/a.list.save": f"deb {MIRROR} stable main\n",
        },
    ],
)
def test_without_a_mirror_the_error_says_what_to_set(files, tmp_path):
    write(tmp_path, files)
    with pytest.raises(BrokenEnvironmentError, match="--debian-mirror or in XLATE_DEBIAN_MIRROR"):
        debian.find_mirror(None, None)


def test_the_option_goes_before_the_variable_and_that_before_apt(tmp_path, monkeypatch):
    write(tmp_path, {"sources.list": f"deb {MIRROR} stable main\n"})
    monkeypatch.setenv(debian.MIRROR_VARIABLE, "file:///variable")
    assert [debian.find_mirror(named, None).url for named in ("file:///option/", None)] == [
        "file:///option",
        "file:///variable",
    ]


def test_a_password_is_kept_out_of_the_url_that_messages_show():
    mirror = debian.find_mirror("https://me:p%40ss@mirror.example/debian", None)
    assert (mirror.url, mirror.credentials) == (MIRROR, "me:p@ss")
