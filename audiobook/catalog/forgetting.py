"""Removes the manifests, and with them the sentences, of audiobooks that cannot be found."""

from audiobook.catalog import books
from audiobook.catalog.existing import size_of
from audiobook.catalog.manifest import all_headers, manifests_folder


def forget_missing_audiobooks() -> tuple[int, int]:
    """How many manifests were removed, and their bytes. Corrections stay."""
    headers = dict(all_headers())
    explained = {
        path
        for header in headers.values()
        for path, file in header.paths.items()
        if size_of(path) == file.size
    }
    sizes = []
    for manifest_path, header in headers.items():
        audio = [header.output.parent / part.name for part in header.parts]
        # A file of another size was retagged, unless it is some other manifest's.
        if not any(
            size == header.paths[path].size or (size is not None and path not in explained)
            for path, size in zip(audio, map(size_of, audio), strict=True)
        ):
            books.book_of(header)  # from here on, only its record leads to the corrections
            sizes.append(size_of(manifest_path) or 0)
            manifest_path.unlink(missing_ok=True)
    for cut_off in manifests_folder().glob("*.partial"):  # what a kill left of one
        cut_off.unlink(missing_ok=True)
    return len(sizes), sum(sizes)
