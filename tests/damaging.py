"""Ways in which a file goes wrong."""

import json
import os

from hypothesis import strategies as st

from audiobook.files import remove


def _in_place(edit):
    """Only the content tells of this damage: the file keeps its time, and mostly its size."""

    def damage(path):
        before = path.stat()
        with path.open("rb+") as file:
            edit(file, before.st_size)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    return damage


@_in_place
def flip_a_bit(file, size):
    file.seek(size // 2)
    byte = file.read(1)[0]
    file.seek(size // 2)
    file.write(bytes([byte ^ 1]))


@_in_place
def zero(file, size):
    file.seek(size // 2)
    file.write(bytes(min(8 << 20, size - size // 2)))


@_in_place
def cut(file, size):
    file.truncate(size // 2)


def put_a_folder(path):
    remove(path)
    (path / "inside").mkdir(parents=True)


def put_a_file(path, content=b"in the way"):
    remove(path)
    path.write_bytes(content)


DAMAGES = [flip_a_bit, zero, cut, remove, put_a_folder]

ODD_VALUES = [None, True, 0, -3, 7, 1e-320, 1e308, 10**400, float("nan"), float("inf"), "x", [], {}]
RUBBISH = st.sampled_from([b"", b"{}", b"[]", b"null", b'{"a":' * 9999]) | st.binary(max_size=200)


@st.composite
def with_one_odd_value(draw, value):
    """A JSON value in which one part, at any depth, is wrong or missing."""
    if not isinstance(value, dict) or not draw(st.integers(0, 5)):
        return draw(st.sampled_from(ODD_VALUES))
    key = draw(st.sampled_from(sorted(value)))
    if not draw(st.integers(0, 5)):
        return {name: each for name, each in value.items() if name != key}
    return {**value, key: draw(with_one_odd_value(value[key]))}


def damaged_json(content):
    return RUBBISH | with_one_odd_value(json.loads(content)).map(json.dumps).map(str.encode)
