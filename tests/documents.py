"""Writes small books in formats other than EPUB."""

import io
import struct
import zipfile

from PIL import Image

_OOXML = "http://schemas.openxmlformats.org"
_WORD = f'xmlns:w="{_OOXML}/wordprocessingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml"'
_ODF = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        **{name: name for name in ("office", "style", "text", "table", "meta")},
        "draw": "drawing",
        "fo": "xsl-fo-compatible",
    }.items()
)
_DUBLIN_CORE = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'


def picture(width=400, height=600):
    file = io.BytesIO()
    Image.new("RGB", (width, height), "navy").save(file, "JPEG")
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def _relationships(targets):
    links = "".join(
        f'<Relationship Id="{kind}" Target="{target}" '
        f'Type="{_OOXML}/officeDocument/2006/relationships/{kind}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{_OOXML}/package/2006/relationships">{links}</Relationships>'


def docx(body, properties="", image=None, **parts):
    """Each of `parts`, such as `styles`, is the XML inside that part's root."""
    targets = {name: f"{name}.xml" for name in parts} | ({"image": "1.jpg"} if image else {})
    return zipped(
        {
            "_rels/.rels": _relationships({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": _relationships(targets),
            "word/document.xml": f"<w:document {_WORD}><w:body>{body}</w:body></w:document>",
            "docProps/core.xml": f"<coreProperties {_DUBLIN_CORE}>{properties}</coreProperties>",
            **{
                f"word/{name}.xml": f"<w:{name} {_WORD}>{x}</w:{name}>" for name, x in parts.items()
            },
            **({"word/1.jpg": image} if image else {}),
        }
    )


def odt(body, styles="", master="", properties="", manifest=""):
    def part(name, xml):
        return f"<office:document-{name} {_ODF} {_DUBLIN_CORE}>{xml}</office:document-{name}>"

    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
            "content.xml": part(
                "content", f"<office:body><office:text>{body}</office:text></office:body>"
            ),
            "styles.xml": part(
                "styles",
                f"<office:styles>{styles}</office:styles>"
                f"<office:master-styles>{master}</office:master-styles>",
            ),
            "meta.xml": part("meta", f"<office:meta>{properties}</office:meta>"),
        }
    )


def mobi(text, title="The Light", author="Ada Wren", encryption=0, length=None):
    """A book of the old kind, uncompressed and with no contents of its own."""
    data, size = text.encode(), 4096
    texts = [data[start : start + size] for start in range(0, len(data), size)]
    field = struct.pack(">LL", 100, 8 + len(author.encode())) + author.encode()
    extended = b"EXTH" + struct.pack(">LL", 12 + len(field), 1) + field
    header = bytearray(b"\xff" * 248)
    struct.pack_into(
        ">HHLHHHH", header, 0, 1, 0, length or len(data), len(texts), size, encryption, 0
    )
    struct.pack_into(">4sLLLLL", header, 16, b"MOBI", 232, 2, 65001, 1, 6)
    name_at, after_text = len(header) + len(extended), len(texts) + 1
    struct.pack_into(">8L", header, 80, after_text, name_at, len(title), 9, 0, 0, 6, after_text)
    struct.pack_into(">L", header, 128, 0x40)
    struct.pack_into(">L", header, 240, 0)
    records = [header + extended + title.encode() + bytes(4), *texts, b"\xe9\x8e\r\n"]
    start, entries = 78 + 8 * len(records), b""
    for record in records:
        entries += struct.pack(">LL", start, 0)
        start += len(record)
    database = struct.pack(">60s8s8xH", b"book", b"BOOKMOBI", len(records))
    return database + entries + b"".join(records)


def fb2(body, title_info="<book-title>The Light</book-title>", rest="", encoding="utf-8"):
    return (
        f'<?xml version="1.0" encoding="{encoding}"?>'
        '<FictionBook xmlns="http://www.gribuser.ru/xml/fictionbook/2.0" '
        'xmlns:l="http://www.w3.org/1999/xlink">'
        f"<description><title-info>{title_info}</title-info></description>"
        f"<body>{body}</body>{rest}</FictionBook>"
    ).encode(encoding)


def prose(subject):
    """Enough for a chapter."""
    return " ".join(f"The {subject} was there on day {day}, and she saw it." for day in range(20))


def said(book):
    return [block.text for chapter in book.chapters for block in chapter.blocks]


def titles(book):
    return [chapter.title for chapter in book.chapters]


def skipped(book):
    """The text that is left out, by its reason."""
    texts = {}
    for piece in book.skipped:
        texts[piece.reason] = " ".join(f"{texts.get(piece.reason, '')} {piece.text}".split())
    return texts
