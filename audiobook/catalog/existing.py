"""The files that stand at an output's names, and which audiobooks they are, by their content."""

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from audiobook.catalog.manifest import FileIdentity, Manifest, all_headers
from audiobook.catalog.names import Names
from audiobook.files import file_sha256


class FileHashes:
    """Reads each file once, unless it changes meanwhile."""

    def __init__(self) -> None:
        self._hashes: dict[object, str] = {}

    def matches(self, path: Path, identity: FileIdentity) -> bool:
        try:
            status = path.stat()
            if status.st_size != identity.size:
                return False
            state = path, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
            if state not in self._hashes:
                self._hashes[state] = file_sha256(path)
            return self._hashes[state] == identity.sha256
        except OSError:
            return False


@dataclass(frozen=True)
class Found:
    """An audiobook of which at least one file stands here."""

    manifest: Manifest  # with the names that its files have here
    manifest_path: Path
    was_moved: bool  # its manifest has it somewhere else


class Existing:
    def __init__(self, names: Names) -> None:
        self._names = names
        self.hashes = FileHashes()

    @cached_property
    def audiobooks(self) -> list[Found]:
        """Those that were last seen here and, unless one of them is whole, any from elsewhere."""
        seen_here = dict(all_headers(self._names.path))
        found = self._found_among(seen_here, was_moved=False)
        sizes = set(map(size_of, self._names.taken()))
        if not sizes or any(self.is_intact(each.manifest) for each in found):
            return found
        others = {
            path: header
            for path, header in all_headers()
            if path not in seen_here
            and header.settings.format is self._names.settings.format
            and any(file.size in sizes for file in header.files.values())
        }
        return found + self._found_among(others, was_moved=True)

    def describing(self, path: Path) -> list[Manifest]:
        """The manifests by which this is an unchanged file of an audiobook."""
        manifests = (each.manifest for each in self.audiobooks)
        return [
            manifest
            for manifest in manifests
            if (identity := manifest.paths.get(path)) and self.hashes.matches(path, identity)
        ]

    def is_intact(self, manifest: Manifest) -> bool:
        return all(self.hashes.matches(*file) for file in manifest.paths.items())

    def untouched(self) -> Manifest | None:
        """The audiobook here, if the system shows no change to it since it was last verified.

        That spares a rerun from reading it all. It is never a reason to replace a file.
        """
        for path, header in all_headers(self._names.path):
            with suppress(OSError):
                verified_ns = path.stat().st_mtime_ns
                files = header.moved_to(self._names.path).paths.items()
                if all(
                    _is_untouched(file.stat(), identity, verified_ns) for file, identity in files
                ):
                    whole = Manifest.load(path)
                    return whole and whole.moved_to(self._names.path)
        return None

    def _found_among(self, headers: dict[Path, Manifest], was_moved: bool) -> list[Found]:
        output = self._names.path
        return [
            Found(whole.moved_to(output), path, was_moved)
            for path, header in headers.items()
            if any(self.hashes.matches(*file) for file in header.moved_to(output).paths.items())
            and (whole := Manifest.load(path))
        ]


def size_of(path: Path) -> int | None:
    try:
        return path.stat().st_size
    except OSError:
        return None


def _is_untouched(status: os.stat_result, identity: FileIdentity, verified_ns: int) -> bool:
    """A program can set a file's time of change back, but not its `ctime`."""
    is_as_written = (status.st_size, status.st_mtime_ns) == (identity.size, identity.modified_ns)
    return is_as_written and status.st_ctime_ns < verified_ns
