"""Fetching the model's files from the hub, pinned by revision and checksum."""

import io
import logging
from pathlib import Path
from typing import Any

from filelock import FileLock

from audiobook.errors import DownloadError
from audiobook.events import Downloading, Listener
from audiobook.files import file_sha256
from audiobook.paths import models_folder

REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
REVISION = "1939ad2a8e416c0acfeecc08a694d14ef25f2231"


def local_path(name: str) -> Path:
    """Where the repository's file `name` lies once it has been fetched and checked."""
    return models_folder() / "kokoro" / name


def fetch(name: str, sha256: str, listener: Listener) -> Path:
    """The repository's file `name`, whose checksum starts with `sha256`; fetched if need be."""
    path = local_path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if path.is_file() and file_sha256(path).startswith(sha256):
            return path
        arrived = _download(name, listener)
        if not file_sha256(arrived).startswith(sha256):
            arrived.unlink()
            raise DownloadError(
                f"The download of {name} arrived damaged and was discarded. Run the command again."
            )
        return arrived.replace(path)


def _download(name: str, listener: Listener) -> Path:
    import httpx2
    import huggingface_hub
    from tqdm import tqdm

    class Progress(tqdm):  # type: ignore[type-arg]
        def __init__(self, **options: Any) -> None:
            options.update(file=io.StringIO(), disable=False)
            super().__init__(**options)

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            listener(Downloading(name, int(self.n), int(self.total or 0)))

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # it would print each retry
    try:
        return Path(
            huggingface_hub.hf_hub_download(
                REPOSITORY,
                name,
                revision=REVISION,
                local_dir=models_folder() / "incoming",
                tqdm_class=Progress,
            )
        )
    except (OSError, httpx2.HTTPError) as error:
        # The hub's own wrapper blames the connection for everything.
        reason = str(error.__cause__ or error).strip().partition("\n")[0]
        raise DownloadError(
            f"Could not download {name} from {REPOSITORY} on Hugging Face "
            f"({reason}). Check the network and the free space in "
            f"{models_folder()}, then run the command again."
        ) from error
