"""Fetching the model's files from the hub, pinned by revision and checksum."""

import os
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from audiobook.events import Listener
from audiobook.files import lock_at, remove
from audiobook.models.downloads import CONNECT_SECONDS, Download
from audiobook.models.folders import places_of, writable_folder

if TYPE_CHECKING:
    import httpx2

REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
REVISION = "1939ad2a8e416c0acfeecc08a694d14ef25f2231"
_FOLDER = "kokoro"
_PARTIAL_KEPT_SECONDS = 30 * 24 * 3600


def local_path(name: str) -> Path:
    """Where the repository's file `name` lies once it has been fetched."""
    places = places_of(f"{_FOLDER}/{name}")
    return next(filter(Path.is_file, places), places[0])


def fetch(name: str, sha256: str, listener: Listener) -> Path:
    """The repository's file `name`, whose checksum starts with `sha256`; fetched if need be."""
    _remove_abandoned_downloads()
    source = f"{REPOSITORY} on Hugging Face"
    download = Download(name, source, f"{_FOLDER}/{name}", sha256, partial(_request, name))
    return download.fetch(listener)


def _request(name: str, headers: Mapping[str, str]) -> AbstractContextManager["httpx2.Response"]:
    """`hf_hub_download` never resumes. Its session brings the hub's proxies and offline mode."""
    import httpx2
    from huggingface_hub import constants, get_session, get_token, hf_hub_url

    timeout = httpx2.Timeout(constants.HF_HUB_DOWNLOAD_TIMEOUT, connect=CONNECT_SECONDS)
    if "HF_HUB_ETAG_TIMEOUT" in os.environ:  # the user's patience for the hub's first answer
        timeout.connect = constants.HF_HUB_ETAG_TIMEOUT
        timeout.read = max(constants.HF_HUB_ETAG_TIMEOUT, constants.HF_HUB_DOWNLOAD_TIMEOUT)
    # Not `build_hf_headers`, which first waits on a request of its own, for telemetry.
    if not constants.HF_HUB_DISABLE_IMPLICIT_TOKEN and (token := get_token()):
        headers = {**headers, "Authorization": f"Bearer {token}"}
    return get_session().stream(
        "GET",
        hf_hub_url(REPOSITORY, name, revision=REVISION),
        headers=headers,
        timeout=timeout,
    )


def _remove_abandoned_downloads() -> None:
    """Those that nobody came back for, and the first release's, which cannot be resumed."""
    folder = writable_folder()
    # A lock that is held raises an OSError: a download is running, and this waits for a later run.
    with suppress(OSError), ExitStack() as locks:
        abandoned = [
            path
            for path in folder.glob(f"{_FOLDER}/*/*.partial")
            if time.time() - path.stat().st_mtime > _PARTIAL_KEPT_SECONDS
        ]
        if (folder / "incoming" / ".cache" / "huggingface").is_dir():
            abandoned.append(folder / "incoming")
        for lock in folder.glob(f"{_FOLDER}/*/*.lock") if abandoned else ():
            locks.enter_context(lock_at(lock, timeout_seconds=0))
        for path in abandoned:
            remove(path)
