"""Finds an audiobook and its book from either one, wherever they have been moved."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from audiobook.catalog import books
from audiobook.catalog.existing import FileHashes, size_of
from audiobook.catalog.manifest import Manifest, all_headers
from audiobook.catalog.names import Names, is_folder, output_of_file, place_id, renamed_with
from audiobook.catalog.source import Source
from audiobook.errors import AudiobookError, BookError
from audiobook.files import file_sha256
from audiobook.settings import Settings

_RENAMED_LEVELS = 2  # Calibre renames the author's folder and the title's
_FILES_SEARCHED = 10_000
_NEIGHBOURS_READ = 5  # beside more books than this, an audiobook's place is no hint

# By the path of each manifest: its header, with the place where the audiobook is now.
_Candidates = dict[Path, Manifest]


def audiobooks_for(path: Path) -> tuple[_Candidates, bool]:
    """The audiobooks that a path may mean, and whether it is their book."""
    headers = dict(all_headers())
    by_audio = _by_content(path, headers) or _by_place(path, headers)
    found = by_audio or _by_book(path, headers)
    # Of several manifests for one place, the last fits best.
    best = {place_id(header.output): key for key, header in found.items()}
    return {key: found[key] for key in best.values()}, not by_audio


def find_book_of(stored: Manifest, output: Path) -> Path | None:
    """The book of the audiobook that is now at `output`."""
    source = stored.source
    likely = _moved_along(source, stored.output, output), output.with_suffix(source.suffix), source
    if found := next((path for path in likely if _is_book_of(stored, path)), None):
        return found
    if not (known := books.book_of(stored)):
        return None
    if found := find_moved_book(known, source, output.parent):
        return found
    # It may have been both renamed and edited. Its read-along has the same text, and is not it.
    neighbours = set(output.parent.glob(f"*{source.suffix}")) - stored.moved_to(output).paths.keys()
    unread = [*(sorted(neighbours) if len(neighbours) <= _NEIGHBOURS_READ else ()), *known.paths]
    return next((path for path in unread if _is_book_of(stored, path)), None)


def find_moved_book(known: books.KnownBook, lost: Path, *folders: Path) -> Path | None:
    """Where a book went: a place at which it has been seen, or one near its old path."""
    others = (path for path in known.paths if path != lost)
    nearby = (path for folder in folders for path in folder.glob(f"*{lost.suffix}"))
    sizes = set(known.sizes.values()) - {None}
    for path in islice((*nearby, *_around(lost), *others), _FILES_SEARCHED):
        with suppress(OSError):
            if size_of(path) in sizes and file_sha256(path) in known.sizes:
                return path
    return None


def settings_moved_along(settings: Settings, old_book: Path, book: Path) -> Settings:
    """A lexicon or a cover that is missing may have been moved with the book."""

    def followed(path: Path | None) -> Path | None:
        if path is None or path.exists():
            return path
        moved = _moved_along(path, old_book, book)
        return moved if moved.exists() else path

    return replace(settings, lexicon=followed(settings.lexicon), cover=followed(settings.cover))


def _is_book_of(manifest: Manifest, path: Path) -> bool:
    with suppress(AudiobookError):
        settings = replace(manifest.settings, include=())  # its numbers may have shifted
        return Source(path).identify(settings).made(manifest)
    return False


def _by_content(path: Path, headers: _Candidates) -> _Candidates:
    files = sorted(path.glob("*.mp3")) if is_folder(path) else [path]
    by_size = {size_of(file): file for file in files}
    hashes, found = FileHashes(), {}
    for key, header in headers.items():
        if is_folder(path) and not Names(header.output, header.settings).file_a_chapter:
            continue
        for own_path, identity in header.paths.items():
            if (file := by_size.get(identity.size)) and hashes.matches(file, identity):
                is_in_place = os.path.realpath(file) == os.path.realpath(own_path)
                output = output_of_file(file, own_path, header.output)
                found[key] = header if is_in_place else header.moved_to(output)
                break
    in_place = {key: header for key, header in found.items() if header is headers[key]}
    return in_place or found


def _by_place(path: Path, headers: _Candidates) -> _Candidates:
    """For an audiobook that is missing, or that another program has changed."""

    def places(header: Manifest) -> Iterator[Path]:
        yield from (header.output, *header.paths)
        if (names := Names(header.output, header.settings)).file_a_chapter:
            yield names.folder

    place = os.path.realpath(path)
    found = [key for key in headers if place in map(os.path.realpath, places(headers[key]))]
    return {key: headers[key] for key in sorted(found, key=lambda key: _presence(headers[key]))}


def _by_book(book: Path, headers: _Candidates) -> _Candidates:
    """Of several, a whole audiobook that is still there and belongs to this very file is meant."""
    try:
        known = Source(book).identify(Settings())
        own = {key: header for key, header in headers.items() if known.made(header)}
    except BookError:  # its audiobook can still say what is heard at a time
        own = {key: header for key, header in headers.items() if header.source == book}
    found, ranks = {}, {}
    for key, header in own.items():
        outputs = _outputs_beside(header, book)
        beside = next((there for there in map(header.moved_to, outputs) if _presence(there)), None)
        is_this_files = os.path.realpath(header.source) == os.path.realpath(book)
        found[key] = beside or header
        if is_this_files or _presence(found[key]):
            is_near = is_this_files or beside is not None
            ranks[key] = _presence(found[key]) > 0, not header.settings.sample, is_near
    best = [key for key, rank in ranks.items() if rank == max(ranks.values())]
    return {key: found[key] for key in sorted(best, key=lambda key: _presence(found[key]))}


def _outputs_beside(header: Manifest, book: Path) -> list[Path]:
    """Where the output would be, had it been moved or renamed with its book."""
    if header.source == book:
        return []
    moved = _moved_along(header.output, header.source, book)
    renamed = moved.with_name(renamed_with(moved.name, header.source, book))
    return [renamed, moved, book.with_name(renamed.name), book.with_name(moved.name)]


def _presence(header: Manifest) -> int:
    """2 if one of its files stands there at its size, 1 if some file has one of its names."""
    sizes = [(size_of(path), file.size) for path, file in header.paths.items()]
    return max(2 if size == written else int(size is not None) for size, written in sizes)


def _moved_along(path: Path, old_neighbour: Path, neighbour: Path) -> Path:
    try:
        return Path(
            os.path.normpath(neighbour.parent / os.path.relpath(path, old_neighbour.parent))
        )
    except ValueError:  # they were on different drives
        return path


def _around(lost: Path) -> Iterator[Path]:
    """The files of its kind that stand where it would, had it or its folders been renamed."""
    for levels, folder in enumerate(islice(lost.parents, _RENAMED_LEVELS + 1)):
        if is_folder(folder):
            return islice(folder.glob(f"{'*/' * levels}*{lost.suffix}"), _FILES_SEARCHED)
    return iter(())
