"""Writes small EPUB files for tests."""

import zipfile
from html import escape

CONTAINER = """<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container" version="1.0">
<rootfiles>
<rootfile full-path="OPS/package.opf" media-type="application/oebps-package+xml"/>
</rootfiles></container>"""
METADATA = (
    "<dc:title>The Tide</dc:title><dc:creator>A. Writer</dc:creator><dc:language>en</dc:language>"
)
SENTENCE = "The boats came home when the tide had turned again."


def prose(words=200):
    """Paragraphs of fifty words, about that many in all."""
    return f"<p>{' '.join([SENTENCE] * 5)}</p>" * (words // 50)


def page(body, head=""):
    return (
        '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">'
        f"<head><title>Not text</title>{head}</head><body>{body}</body></html>"
    )


def nav(entries):
    """Each entry is (title, href) or (title, href, entries under it)."""

    def item(title, href, children=()):
        label = f'<a href="{href}">{escape(title)}</a>' if href else f"<span>{title}</span>"
        return f"<li>{label}{listing(children) if children else ''}</li>"

    def listing(entries):
        return f"<ol>{''.join(item(*entry) for entry in entries)}</ol>"

    return page(f'<nav epub:type="toc">{listing(entries)}</nav>')


def write_epub(
    path, pages, contents=None, *, metadata=METADATA, manifest="", guide="", non_linear=(), files=()
):
    """`pages` are bodies or whole documents, named 1.xhtml and so on. `files` adds or replaces
    members, or removes them with None."""
    members = {"mimetype": "application/epub+zip", "META-INF/container.xml": CONTAINER}
    spine = ""
    for number, content in enumerate(pages, 1):
        is_whole = isinstance(content, bytes) or "<html" in content
        members[f"OPS/{number}.xhtml"] = content if is_whole else page(content)
        manifest += (
            f'<item id="p{number}" href="{number}.xhtml" media-type="application/xhtml+xml"/>'
        )
        spine += f'<itemref idref="p{number}" linear="{"no" if number in non_linear else "yes"}"/>'
    if contents:
        members["OPS/nav.xhtml"] = nav(contents)
        manifest += '<item id="nav" href="nav.xhtml" media-type="text/html" properties="nav"/>'
    members["OPS/package.opf"] = (
        '<package xmlns="http://www.idpf.org/2007/opf" xmlns:opf="http://www.idpf.org/2007/opf">'
        f'<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">{metadata}</metadata>'
        f"<manifest>{manifest}</manifest><spine>{spine}</spine><guide>{guide}</guide></package>"
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members | dict(files)).items():
            if content is not None:
                archive.writestr(name, content)
    return path


def titles(book):
    return [chapter.title for chapter in book.chapters]


def blocks(book):
    return [block for chapter in book.chapters for block in chapter.blocks]


def texts(book):
    return [block.text for block in blocks(book)]


def narration(book):
    return "\n\n".join(chapter.text for chapter in book.chapters)


def skipped(book):
    return [(piece.reason, piece.text) for piece in book.skipped]
