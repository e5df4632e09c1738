"""Dataclasses to and from the JSON that we store."""

import json
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from audiobook.files import make_room_for_file, replacing, writing_in

_Value = TypeVar("_Value")


def to_json(value: object) -> str:
    # msgspec's own encoder refuses the lone surrogates that stand for odd bytes in file names.
    return json.dumps(msgspec.to_builtins(value, enc_hook=str), separators=(",", ":"))


def from_json(text: str | bytes, kind: type[_Value]) -> _Value:
    """Raises ValueError unless the text is JSON of that shape."""
    return from_builtins(json.loads(text), kind)


def from_builtins(fields: Any, kind: type[_Value]) -> _Value:
    try:
        return msgspec.convert(fields, kind, dec_hook=lambda _, text: Path(text))
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from error


def write_record(path: Path, record: object) -> None:
    """Store something that can be made again, so a folder that is in its way is removed."""
    with writing_in(path.parent), replacing(path) as scratch:
        scratch.write_text(to_json(record), "ascii")
        make_room_for_file(path)


def read_record(path: Path, kind: type[_Value]) -> _Value | None:
    """None if it is missing, damaged or of another version, and so has to be made again."""
    try:
        return from_json(path.read_bytes(), kind)
    except (OSError, ValueError, RecursionError):
        return None
