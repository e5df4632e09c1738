"""A reader for a format with no HTML: a signature, and then a paragraph on each line."""

from audiobook.manuscript import Manuscript
from audiobook.readers.builder import Context, PassageBuilder


def read(path, file):
    manuscript = Manuscript.titled(path.stem)
    builder = PassageBuilder(manuscript)
    for line in file.read().decode().splitlines()[1:]:
        builder.add_paragraph(line.removeprefix("!"), Context(heading_level=line.count("!", 0, 1)))
    return manuscript
