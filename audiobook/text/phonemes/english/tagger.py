"""spaCy's small English model, which tells "she lives" from "their lives".

Its makers do not publish it on PyPI, so it comes from conda-forge on first use.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from audiobook.events import Listener, Repairing, ignore
from audiobook.files import lock_at, remove
from audiobook.models.checksums import Checksums
from audiobook.models.downloads import CONNECT_SECONDS, Download
from audiobook.models.folders import places_of, writing_models

if TYPE_CHECKING:
    import httpx2

_NAME, _VERSION = "en_core_web_sm", "3.8.0"
_MODEL = f"{_NAME}-{_VERSION}"
_TITLE = "the English tagger"
_CHANNEL = "conda-forge"
_ARCHIVE = f"spacy-model-{_MODEL}-pyhd8ed1ab_0.conda"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
_READ_SECONDS = 600  # a mirror may fetch the whole file before it answers
_SCRATCH = ".tagger"
# The XXH3 of each file that the archive holds.
_CHECKSUMS = {
    "LICENSE": "7e99138900e97d7b",
    "LICENSES_SOURCES": "c1b00281058c147b",
    "README.md": "3a245482d65bf680",
    "accuracy.json": "18a24573bf584a85",
    "attribute_ruler/patterns": "7ca73875ae0b95d3",
    "config.cfg": "13c480ce3b55a811",
    "lemmatizer/lookups/lookups.bin": "7305fcf986bfdf7f",
    "meta.json": "c3b4c3fc6892e269",
    "ner/cfg": "f8c0f20bca9d650f",
    "ner/model": "5f87436b08437683",
    "ner/moves": "ef6917fe76e9ff66",
    "parser/cfg": "0a98b74c73b8b0ae",
    "parser/model": "6cf6d4a5d56aed4c",
    "parser/moves": "abbba86a411059ac",
    "senter/cfg": "ad6bcf353e94fc02",
    "senter/model": "71ce0f56f9775a8f",
    "tagger/cfg": "048824ab05aee65d",
    "tagger/model": "167d701b25a1ac81",
    "tok2vec/cfg": "14509a74512c0f4e",
    "tok2vec/model": "fece0dcf2f2a069b",
    "tokenizer": "172bf3bbebe850ad",
    "vocab/key2row": "6b148c0872500941",
    "vocab/lookups.bin": "1877e1de125fc8c4",
    "vocab/strings.json": "2b5211c488b39f5e",
    "vocab/vectors": "d2d10422452ea32b",
    "vocab/vectors.cfg": "eeeb03e54aafa9d1",
}


def tagger_folder(listener: Listener = ignore) -> Path:
    """A folder to load the tagger from, checked by content: an installed package's, or our own."""
    places, package = places_of(_MODEL), find_spec(_NAME)
    installed = [Path(package.origin).with_name(_MODEL)] if package and package.origin else []
    folder, lock = places[0], places[0].with_name(f"{_MODEL}.lock")
    _remove_abandoned_scratch(lock)
    if whole := next(filter(_is_whole, [*installed, *places]), None):
        return whole
    with writing_models(lock):
        if not _is_whole(folder):  # another process may have made it while we waited
            if any(place.exists() for place in places):
                listener(Repairing(_TITLE))
            _unpack(_fetch_archive(listener), folder)
    return folder


def check_tagger_files(listener: Listener) -> None:
    """Check the archive too, which is kept so that a repair needs no network."""
    tagger_folder(listener)
    if any(place.exists() for place in places_of(_ARCHIVE)):
        _fetch_archive(listener)


def _is_whole(folder: Path) -> bool:
    return bool(Checksums().whole_files(folder, _CHECKSUMS))


def _fetch_archive(listener: Listener) -> Path:
    return Download(_TITLE, _CHANNEL, _ARCHIVE, _SHA256, _request).fetch(listener)


@contextmanager
def _request(headers: Mapping[str, str]) -> Iterator["httpx2.Response"]:
    import httpx2
    from rattler import Channel

    url = f"{Channel(_CHANNEL).base_url}noarch/{_ARCHIVE}"
    timeout = httpx2.Timeout(_READ_SECONDS, connect=CONNECT_SECONDS)
    with httpx2.stream("GET", url, headers=headers, timeout=timeout, follow_redirects=True) as body:
        yield body


def _unpack(archive: Path, folder: Path) -> None:
    from rattler.package_streaming import extract

    scratch = folder.with_name(_SCRATCH)
    remove(scratch)
    try:
        extract(archive, scratch)
        remove(folder)
        (scratch / "site-packages" / _NAME / _MODEL).rename(folder)
    finally:
        remove(scratch)


def _remove_abandoned_scratch(lock: Path) -> None:
    """What a killed unpacking left. The first release gave its folder eight random characters."""
    with suppress(OSError):  # a lock that is held, too
        if abandoned := [*lock.parent.glob(_SCRATCH), *lock.parent.glob(".????????.partial/")]:
            with lock_at(lock, timeout_seconds=0):
                for path in abandoned:
                    remove(path)
