"""`xlate.toml`."""

import pytest
from helpers import write

from xlate.base.errors import InputError
from xlate.project import config


def test_nearer_settings_win(tmp_path):
    files = {"xlate.toml": "rtol = 0.1\natol = 0.2\n[benchmark.fft]\ntimeout = 5", "fft-cuda/xlate.toml": "rtol = 0.3"}
    settings = config.load(write(tmp_path, files) / "fft-cuda")
    assert (settings.rtol, settings.atol, settings.timeout) == (0.3, 0.2, 5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[benchmark.a]\ntimout = 5", r"\[benchmark.a\]: unknown key `timout`. Did you mean `timeout`"),
        ('rtol = "x"', "Expected `float`"),
        ('ignore = ["("]', "not a regular expression"),
        ('args = "\'open"', "No closing quotation"),
        ("version = 9", "format version 9"),
        ("args = [", "xlate.toml"),
    ],
)
def test_bad_settings(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        config.load(write(tmp_path, {"xlate.toml": text}))
