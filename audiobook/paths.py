"""Where the program keeps things."""

import os
import stat
from contextlib import suppress
from pathlib import Path

_APPLICATION = "kokoro-audiobook"
_OTHER_USERS = stat.S_IRWXG | stat.S_IRWXO


def _folder_named_by(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None


def state_folder() -> Path:
    """Clips, manifests and all else that the user's work leaves behind. No other user may enter."""
    import platformdirs  # here, to keep `--help` quick

    folder = _folder_named_by("AUDIOBOOK_HOME") or platformdirs.user_data_path(_APPLICATION, False)
    with suppress(OSError):  # whatever is then written there reports it
        folder.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
        mode = folder.stat().st_mode
        is_for_all_users = mode & stat.S_ISVTX  # as /tmp is
        if os.name == "posix" and mode & _OTHER_USERS and not is_for_all_users:
            folder.chmod(stat.S_IMODE(mode) & ~_OTHER_USERS)
    return folder


def models_folder() -> Path:
    """Downloads and the graphs built from them; all of it can be made again."""
    import platformdirs

    default = platformdirs.user_cache_path(_APPLICATION, False) / "models"
    return _folder_named_by("AUDIOBOOK_MODELS") or default


def voices_folder() -> Path | None:
    """The user's own folder of voice files, if they named one."""
    return _folder_named_by("AUDIOBOOK_VOICES")
