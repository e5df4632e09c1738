"""Dataclasses to and from the JSON that we store."""

import json
from pathlib import Path
from typing import Any, TypeVar

import msgspec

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
