"""spaCy's small English model, which tells "she lives" from "their lives".

Its makers do not publish it on PyPI, so it comes from conda-forge on first use.
"""

import hashlib
import io
import tempfile
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

from audiobook.errors import DownloadError
from audiobook.events import Downloading, Listener, ignore
from audiobook.paths import models_folder

_NAME, _VERSION = "en_core_web_sm", "3.8.0"
_CHANNEL = "conda-forge"
_ARCHIVE = f"spacy-model-{_NAME}-{_VERSION}-pyhd8ed1ab_0.conda"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
_BYTES = 12_733_133
_TIMEOUT_SECONDS = 600


def tagger_folder(listener: Listener = ignore) -> Path:
    """The folder to load the tagger from: an installed package's, or else our own copy."""
    model = f"{_NAME}-{_VERSION}"
    package = find_spec(_NAME)
    if package and package.origin and (installed := Path(package.origin).with_name(model)).is_dir():
        return installed
    folder = models_folder() / model
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{model}.lock")):
            if not folder.is_dir():  # another process may have fetched it while we waited
                _unpack(_download(listener), folder)
    except OSError as error:
        raise DownloadError(
            f"Cannot store the English tagger in {folder.parent}: {error}. "
            "Free some space there, or set AUDIOBOOK_MODELS to a folder that can be written."
        ) from error
    return folder


class _Received(io.BytesIO):
    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self._listener = listener

    def write(self, data: bytes, /) -> int:  # type: ignore[override]
        count = super().write(data)
        self._listener(Downloading("English tagger", self.tell(), _BYTES))
        return count


def _download(listener: Listener) -> bytes:
    import asyncio
    from multiprocessing.pool import ThreadPool

    from rattler import Channel, Client
    from rattler.package_streaming import download_to_writer

    url = f"{Channel(_CHANNEL).base_url}noarch/{_ARCHIVE}"
    received = _Received(listener)
    download = download_to_writer(Client(timeout=_TIMEOUT_SECONDS), url, received)
    try:
        # The caller may be running an event loop already, and Ctrl-C does not wait for this pool.
        with ThreadPool(1) as thread:
            thread.apply(asyncio.run, (download,))
    except (OSError, RuntimeError) as error:
        raise DownloadError(
            f"Cannot download the English tagger from {_CHANNEL}: {error}. "
            "It is needed only once; check the network connection and try again."
        ) from error
    if hashlib.sha256(received.getvalue()).hexdigest() != _SHA256:
        raise DownloadError(
            "The English tagger arrived damaged: its checksum is wrong. "
            "Try again, on another network if this one alters downloads."
        )
    return received.getvalue()


def _unpack(archive: bytes, folder: Path) -> None:
    """The folder takes its name last, so one that exists is whole."""
    from rattler.package_streaming import extract

    with tempfile.TemporaryDirectory(".partial", ".", folder.parent) as name:
        scratch = Path(name)
        (scratch / _ARCHIVE).write_bytes(archive)
        extract(scratch / _ARCHIVE, scratch / "package")
        (scratch / "package" / "site-packages" / _NAME / folder.name).rename(folder)
