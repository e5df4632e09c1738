"""Where the program keeps things."""

import os
from pathlib import Path

import platformdirs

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
