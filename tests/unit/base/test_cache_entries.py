"""Entries of the cache that are damaged count as absent."""

from xlate.base import cache_entries


def test_no_change_to_a_stored_value_goes_unnoticed(tmp_path):
    path, value = tmp_path / "entry.json", {"caf\udce9": 12}
    path.mkdir()
    cache_entries.store(path, value)
    whole = path.read_bytes()
    assert cache_entries.load(path, dict[str, int]) == value and cache_entries.load(path, list[int]) is None
    for damaged in (b"", b"[]", whole[:-1], whole[: len(whole) // 2], whole.replace(b": 12}", b": 13}"), b"\xff" * 200):
        path.write_bytes(damaged)
        assert cache_entries.load(path, dict[str, int]) is None


def test_a_directory_is_made_again_after_any_damage(tmp_path):
    made = []

    def make(directory):
        made.append((directory / "lib.a").write_text("whole"))

    directory = cache_entries.made_once(tmp_path / "entry", make)
    cache_entries.made_once(directory, make)
    assert len(made) == 1
    for count, name in enumerate(("lib.a", "contents.json"), 2):
        (directory / name).write_text("w")
        assert (cache_entries.made_once(directory, make) / "lib.a").read_text() == "whole" and len(made) == count
