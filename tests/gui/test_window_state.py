from functools import partial

import pytest

from audiobook_gui.ui.theme import Appearance
from audiobook_gui.window_state import WindowState
from tests.damaging import put_a_file, put_a_folder

NAMES = (b"appearance", b"geometry", b"last_folder", b"converting")
VALUES = (
    b"@Invalid()",
    b"a,b",
    b"@Rect(1 2 3 4)",
    rb"@Variant(\0\0\0\x7f\0\0\0\x18PySide::PyObjectWrapper\0\0\0\0\x3xyz)",
)
CONTENTS = [b"", b"{}", bytes(range(256))] + [
    b"[General]\nversion=1\n" + b"".join(b"%s=%s\n" % (name, value) for name in NAMES)
    for value in VALUES
]


@pytest.mark.parametrize(
    "damage", [put_a_folder, *(partial(put_a_file, content=each) for each in CONTENTS)]
)
def test_a_damaged_file_gives_the_defaults_and_is_written_again(home, damage):
    damage(home / "window.ini")
    state = WindowState()
    assert state.appearance is Appearance.SYSTEM
    assert not (state.text("last_folder") or state.flag("converting") or state.data("geometry"))
    state.keep("converting", True)
    assert state.flag("converting")
    state.flush()
    assert b"converting=true" in (home / "window.ini").read_bytes()
