"""One small book, in every format that is read."""

from tests import pdfs
from tests.documents import docx, fb2, mobi, odt, zipped
from tests.epubs import write_epub

CHAPTERS = {
    "Chapter 1": "The door was shut, and Zorblax knocked on it twice in the rain. " * 8,
    "Chapter 2": "The window was open, so she climbed in & sat down by the fire. " * 8,
}
SUFFIXES = (
    *(".epub", ".mobi", ".fb2", ".fb2.zip", ".docx", ".odt"),
    *(".rtf", ".html", ".txt", ".md", ".pdf"),
)


def write_as(folder, suffix, name=None, chapters=CHAPTERS):
    """`name` may have another format's ending."""
    path = folder / (name or f"story{suffix}")
    path.parent.mkdir(parents=True, exist_ok=True)

    def each(template, ampersand="&amp;"):
        return [
            template.format(title, text.strip().replace("&", ampersand))
            for title, text in chapters.items()
        ]

    if suffix == ".epub":
        return write_epub(path, each("<h1>{}</h1><p>{}</p>"))
    if suffix == ".pdf":
        pages = [
            [pdfs.Text(title, pdfs.LEFT, 100, 18), *pdfs.lines(pdfs.wrapped([text]), y=140)]
            for title, text in chapters.items()
        ]
        pdfs.write_pdf(path, pages)
        return path
    page = f"<html><body>{''.join(each('<h1>{}</h1><p>{}</p>'))}</body></html>"
    sections = fb2("".join(each("<section><title><p>{}</p></title><p>{}</p></section>")))
    paragraph = "<w:p><w:r><w:t>{}</w:t></w:r></w:p>"
    rich_text = "".join(each("{{\\b {}}}\\par {}\\par ", "&"))
    contents = {
        ".mobi": mobi(page),
        ".fb2": sections,
        ".fb2.zip": zipped({"story.fb2": sections}),
        ".docx": docx("".join(each(paragraph * 2))),
        ".odt": odt("".join(each('<text:h text:outline-level="1">{}</text:h><text:p>{}</text:p>'))),
        ".rtf": ("{\\rtf1\\ansi " + rich_text + "}").encode(),
        ".html": page.encode(),
        ".txt": "".join(each("{}\n\n{}\n\n", "&")).encode(),
        ".md": "".join(each("# {}\n\n{}\n\n", "&")).encode(),
    }
    path.write_bytes(contents[suffix])
    return path
