"""Where the program keeps things, and how a file there comes to exist whole or not at all."""

import errno
import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from audiobook.errors import OutputError

_APPLICATION = "kokoro-audiobook"


def _folder_named_by(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None


def state_folder() -> Path:
    """Clips, phonemes, manifests and everything else that the user's work leaves behind."""
    return _folder_named_by("AUDIOBOOK_HOME") or platformdirs.user_data_path(_APPLICATION, False)


def models_folder() -> Path:
    """Downloads and the graphs built from them; all of it can be made again."""
    default = platformdirs.user_cache_path(_APPLICATION, False) / "models"
    return _folder_named_by("AUDIOBOOK_MODELS") or default


def voices_folder() -> Path | None:
    """The user's own folder of voice files, if they named one."""
    return _folder_named_by("AUDIOBOOK_VOICES")


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """Make `folder`, and report a failure to write there as one that the user can mend."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        remedy = (
            "Free some space there"
            if error.errno in (errno.ENOSPC, errno.EDQUOT)
            else "Check that it is a folder which you may write to"
        )
        raise OutputError(
            f"Cannot write in {folder}: {error.strerror or error}. "
            f"{remedy}, then run the same command again."
        ) from error


@contextmanager
def replacing(path: Path, scratch_name: str | None = None) -> Iterator[Path]:
    """Yield a scratch path that takes the name `path` if the block succeeds.

    A caller that holds a lock can fix `scratch_name`, so that what a killed run left is reused.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(scratch_name or f".{uuid.uuid4().hex}.partial")
    try:
        yield scratch
        move_over(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def move_over(source: Path, target: Path) -> None:
    """Windows refuses while the target is open: briefly for a reader, for long for a player."""
    for pause_seconds in (0.05, 0.2, 1.0, None):
        try:
            source.replace(target)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) is None:
                raise
            if pause_seconds is None:
                raise OutputError(
                    f"{target} is in use. Close the program that has it open, and try again."
                ) from error
            time.sleep(pause_seconds)
