"""Settings and rule files as people save and mistype them."""

import pytest
from helpers import write

from xlate.base.errors import InputError
from xlate.porting.checked_rules import load_rules
from xlate.project import config


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_and_rules_as_windows_saves_them(tmp_path, encoding):
    files = {
        "xlate.toml": '# é\r\n[benchmark.p]\r\nargs = "1 2"',
        "r.TOML": '[[rule]]\r\nid = "a"\r\nnames = ["a"]\r\nto = "b"',
        "r.tsv": "# version 1\r\nc\td\t\t\r\n\t\t\r\n",
    }
    write(tmp_path, {name: text.encode(encoding) for name, text in files.items()})
    assert config.load(tmp_path / "p").runs(False) == [["1", "2"]]
    rules = load_rules("hip", [tmp_path / "r.TOML", tmp_path / "r.tsv"])
    assert [(rules.plain(name).to, rules.plain(name).status) for name in "ac"] == [("b", "ported"), ("d", "ported")]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("xlate.toml", "rtol = 1\ntimout = 3\n", "xlate.toml:2: unknown key `timout`. Did you mean `timeout`?"),
        (
            "xlate.toml",
            "[benchmark.a]\nargs = ''\n[benchmark.b]\narg = ''",
            ":4: [benchmark.b]: unknown key `arg`. Did you mean `args`?",
        ),
        (
            "xlate.toml",
            "[benchmark]\na.rtol = 1\nb.rtl = 1",
            ":3: [benchmark.b]: unknown key `rtl`. Did you mean `rtol`?",
        ),
        ("xlate.toml", "# x\n[benchmarks.a]\nrtol = 1", ":2: unknown key `benchmarks`. Did you mean `benchmark`?"),
        ("xlate.toml", "[variants.omp]\nrun = ''\nbiuld = ''", ":3: unknown key `biuld`. Did you mean `build`?"),
        ("xlate.toml", "atol = 1\nrtol = 'tight'", ":2: `rtol`: Expected `float`, got `str`"),
        ("xlate.toml", "rtol = \n", "line 1"),
        ("xlate.toml", b"rtol = 1\n# caf\xe9\n", ":2: this is not UTF-8"),
        ("xlate.toml", '# mine\nversion = "1"\n', "xlate.toml:2: `version` is a whole number, without quotes"),
        ("r.tsv", "# version 2\t\t\nc\td\n", "format version 2 is not known"),
        ("xlate.toml", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("xlate.toml", "a = " + "[" * 5000, "xlate.toml: "),
        (
            "r.toml",
            "[[rule]]\nid = 'a'\nnames = ['a']\n[[rule]]\nid = 'b'\nname = ['b']",
            ":6: unknown key `name`. Did you mean `names`?",
        ),
        ("r.toml", "[[rule]]\nid = 'a'\nnames = ['a']\nmatch = 'cal'", "Did you mean `call`?"),
        ("r.toml", "[[rules]]\nid = 'a'", ":1: unknown key `rules`. Did you mean `rule`?"),
        ("r.toml", b"\x00\x01", "binary"),
        ("r.tsv", "a\tb\nc,d\n", "r.tsv:2: `c,d` is not a name"),
    ],
)
def test_mistakes_get_their_place(tmp_path, name, content, said):
    write(tmp_path, {name: content})
    with pytest.raises(InputError) as raised:
        config.load(tmp_path) if name == "xlate.toml" else load_rules("hip", [tmp_path / name])
    assert said in str(raised.value)
