"""Users' rule files."""

import re

import pytest
from helpers import write

from xlate.base.diagnostics import Code
from xlate.base.errors import InputError
from xlate.base.locations import RULES
from xlate.porting.checked_rules import load_rules


def test_users_add_and_override_rules(tmp_path, hipify):
    files = {
        "names.tsv": "cudaFree\tmyFree\nvendorSort\tportSort\tis not stable\nvendorMagic\n",
        "calls.toml": """
            [[rule]]
            id = "swap"
            match = "call"
            names = ["vendorCopy"]
            arguments = 2
            template = "portCopy($2, $1)"
            [[rule]]
            id = "field"
            match = "member"
            names = ["cores"]
            to = "units"
        """,
    }
    own = load_rules("hip", [write(tmp_path / "rules", files)])
    port = hipify("vendorCopy(cudaSuccess, f(a, b)); cudaFree(p.cores + cores); vendorSort(); vendorMagic();", own)
    assert port.code == "portCopy(f(a, b), hipSuccess); myFree(p.units + cores); portSort(); vendorMagic();"
    assert port.codes == ["X201", "X101"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[rule]]\nid = "a"\nnames = ["x"]\nmacth = "call"', "unknown key `macth`"),
        ('[[rule]]\nid = "a"\nnames = ["x"]\nstatus = "caveat"', "needs a `note`"),
        ('[[rule]]\nid = "a"\nnames = ["x"]\nmatch = "call"\ntemplate = "$2"\narguments = 1', "between 1 and"),
        ('[[rule]]\nid = "a"\nnames = ["x"]\nheader = "hip/none.h"', "no support header"),
        ("version = 2", "format version 2"),
        ("[[rule", "bad.toml"),
    ],
)
def test_bad_rule_file(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        load_rules("hip", [write(tmp_path, {"bad.toml": text}) / "bad.toml"])


def test_every_code_is_documented():
    page = (RULES.parent / "docs" / "diagnostics.md").read_text()
    assert set(re.findall(r"^\| (X\d+)", page, re.MULTILINE)) == {code.value for code in Code}
