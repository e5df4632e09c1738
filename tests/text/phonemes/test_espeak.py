from pathlib import Path

import pytest

from audiobook.text.phonemes.espeak import _within_reach


@pytest.mark.parametrize(("user", "moves"), [("Jo", False), ("José", True), ("J" * 150, True)])
def test_windows_gets_its_data_at_a_short_ascii_path(tmp_path, monkeypatch, user, moves):
    data = tmp_path / user / "espeak-ng-data"
    data.mkdir(parents=True)
    (data / "phontab").write_bytes(b"sounds")
    monkeypatch.setenv("PUBLIC", str(tmp_path))
    reachable = _within_reach(str(data))
    assert (Path(reachable) != data) == moves
    assert reachable.isascii()
    assert Path(reachable, "phontab").read_bytes() == b"sounds"
