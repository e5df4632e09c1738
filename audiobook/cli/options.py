"""The options that several commands share."""

import re
from typing import Annotated

import typer

from audiobook.book import Notes
from audiobook.errors import UsageError
from audiobook.settings import MAX_SPEED, MIN_SPEED, Device

VoiceOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="One of `audiobook voices`. By default, the language's own."),
]
SpeedOption = Annotated[float, typer.Option(metavar="X", help=f"{MIN_SPEED:g} to {MAX_SPEED:g}.")]
DeviceOption = Annotated[Device, typer.Option(case_sensitive=False, help="What runs the model.")]
LanguageOption = Annotated[
    str | None, typer.Option(metavar="TAG", help="The text's real language, such as en or fr.")
]
NotesOption = Annotated[
    Notes, typer.Option(case_sensitive=False, help="Where footnotes and endnotes are read.")
]
IncludeOption = Annotated[
    str | None,
    typer.Option(metavar="3,5", help="Put back these skipped pieces, as `inspect` numbers them."),
]
OverwriteOption = Annotated[
    bool, typer.Option("--overwrite", help="Replace a file that is in the way.")
]

_RANGE = re.compile(r"\s*([0-9]{1,6})\s*(?:[-–]\s*([0-9]{1,6})\s*)?")


def parse_numbers(text: str | None, option: str) -> tuple[int, ...]:
    """The numbers that a list such as "1-3,7" names, in order and each once."""
    if text is None:
        return ()
    numbers: set[int] = set()
    for part in text.strip(", ").split(","):
        match = _RANGE.fullmatch(part)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 0 < first <= last:
            raise UsageError(
                f"{option} cannot take {part.strip()!r}. "
                "Give numbers from 1 and rising ranges, such as 1-3,7."
            )
        numbers.update(range(first, last + 1))
    return tuple(sorted(numbers))
