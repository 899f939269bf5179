"""Programs whose code for the GPU cannot be read have no resources."""

import pytest

from xlate.building.resources import of_programs


@pytest.mark.parametrize(
    "start",
    [b"\x7fELF\x02\x01\x01" + bytes(11) + b"\xbe\x00", b"\x07\0\0\0\x40\0\0\0\x20\0\0\0AMDGPU\0\0"],
)
def test_the_start_of_compressed_code_is_passed_over(start, tmp_path):
    (tmp_path / "program").write_bytes(start + bytes(range(128, 256)))
    assert of_programs([tmp_path / "program"]) == []
