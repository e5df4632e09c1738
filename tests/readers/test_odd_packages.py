import re
import zipfile

import pytest

from audiobook.errors import BookError
from audiobook.reading import read_book
from tests.epubs import prose, titles

PICTURE = '<div><img src="a.png" alt="A panel"/></div>'
CREDITS = "<h1>Mule Pass</h1><p>Story and art by A. Writer. For my sister, who held the lamp.</p>"


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["OPS/package.opf"] = change(members["OPS/package.opf"].decode())
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def pages(count):
    return [f"<h1>Day {number}</h1>{prose()}" for number in range(1, count + 1)]


@pytest.mark.parametrize("spine", ["", "<spine/>", '<spine><itemref idref="gone"/></spine>'])
def test_the_contents_stand_in_for_the_spine(epub, spine):
    path = epub(pages(3), [("Day 3", "3.xhtml"), ("Day 1", "1.xhtml")])
    book = read_book(rewritten(path, lambda opf: re.sub("<spine>.*</spine>", spine, opf)))
    headings = [b.text for c in book.chapters for b in c.blocks if b.text.startswith("Day")]
    assert headings == ["Day 3", "Day 1", "Day 2"]


def test_with_no_spine_or_contents_files_are_read_by_number(epub):
    def change(opf):
        items = "".join(sorted(re.findall("<item .*?>", opf)))
        return re.sub("<manifest>.*</spine>", f"<manifest>{items}</manifest>", opf)

    book = read_book(rewritten(epub(pages(11)), change))
    assert titles(book) == [f"Day {number}" for number in range(1, 12)]


@pytest.mark.parametrize(
    ("kinds", "expected"),
    [
        (("collection", "", "main"), "C"),
        (("subtitle", "", ""), "B"),
        (("", "subtitle", ""), "A"),
    ],
)
def test_the_main_title_is_taken(read, kinds, expected):
    metadata = "".join(
        f'<dc:title id="{name}">{name}</dc:title>'
        + f'<meta refines="#{name}" property="title-type">{kind}</meta>' * bool(kind)
        for name, kind in zip("ABC", kinds, strict=True)
    )
    assert read([prose()], metadata=metadata).metadata.title == expected


@pytest.mark.parametrize(
    "comic",
    [
        [PICTURE, CREDITS, *[PICTURE] * 6],
        [CREDITS, prose(100), *[PICTURE] * 20, "<p>The mule will return.</p>", PICTURE],
        [CREDITS, *(f"{PICTURE}<p>Page {number}</p>" for number in range(1, 13))],
        [CREDITS, *[*[PICTURE] * 10, "<h2>Next Issue</h2>"] * 3],
    ],
)
def test_a_comic_is_refused(read, comic):
    with pytest.raises(BookError, match="pages are pictures"):
        read(comic)


@pytest.mark.parametrize(
    "book",
    [
        [PICTURE, "<p>The mule would not go up the hill.</p>"] * 8,
        [f"{PICTURE}<p>The mule sat down.</p>"] * 8,
        [prose(300), *[PICTURE] * 8],
    ],
)
def test_a_book_with_many_pictures_is_read(read, book):
    assert read(book).chapters
