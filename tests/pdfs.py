"""Writes small PDFs in which every piece of text has its own place and size."""

import textwrap
from typing import NamedTuple

WIDTH, HEIGHT = 420, 600  # points
LEFT, TOP, LEADING = 60, 80, 12
LETTERS_A_LINE, LINES_A_PAGE = 50, 36  # Courier's letters are 0.6 em wide


class Text(NamedTuple):
    text: str
    x: float
    y: float  # of its baseline, from the top
    size: float = 10
    is_bold: bool = False
    direction: str = "1 0 0 1"


class Picture(NamedTuple):
    """A greyscale Pillow image that fills the page."""

    image: object


def lines(texts, x=LEFT, y=TOP, size=10, leading=LEADING):
    """An empty text leaves a gap, and leading spaces are an indent."""
    return [
        Text(
            text.lstrip(), x + 0.6 * size * (len(text) - len(text.lstrip())), y + n * leading, size
        )
        for n, text in enumerate(texts)
        if text
    ]


def wrapped(paragraphs, letters=LETTERS_A_LINE, indent="   "):
    """Without an indent, a blank line follows each paragraph."""
    return [
        line
        for paragraph in paragraphs
        for line in textwrap.wrap(paragraph, letters, initial_indent=indent) + [""] * (not indent)
    ]


def paged(texts, count=LINES_A_PAGE):
    return [lines(texts[start : start + count]) for start in range(0, len(texts), count)]


def write_pdf(path, pages, *, info=None, outline=(), page_keys="", trailer_keys=""):
    """`outline` holds (title, page index, y or None)."""
    objects = [b"", b""]

    def add(body):
        objects.append(body if isinstance(body, bytes) else body.encode("latin-1"))
        return f"{len(objects)} 0 R"

    def stream(content, keys=""):
        return add(f"<</Length {len(content)}{keys}>>stream\n".encode() + content + b"\nendstream")

    encoding = "/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[1/fi/uni2010]>>"
    fonts = "".join(
        f"/F{number} " + add(f"<</Type/Font/Subtype/Type1/BaseFont/{name}{encoding}>>")
        for number, name in enumerate(("Courier", "Courier-Bold"))
    )
    references = []
    for page in pages:
        images = ""
        if isinstance(page, Picture):
            keys = "/Subtype/Image/Width {}/Height {}/ColorSpace/DeviceGray/BitsPerComponent 8"
            image = stream(page.image.tobytes(), keys.format(*page.image.size))
            images, content = f"/XObject<</I {image}>>", b"%d 0 0 %d 0 0 cm/I Do" % (WIDTH, HEIGHT)
        else:
            content = b"\n".join(map(_drawn, page))
        resources = f"/Resources<</Font<<{fonts}>>{images}>>"
        box = f"/MediaBox[0 0 {WIDTH} {HEIGHT}]{page_keys}"
        references.append(
            add(f"<</Type/Page/Parent 2 0 R{box}{resources}/Contents {stream(content)}>>")
        )
    first = len(objects) + 1
    for number, (title, index, y) in enumerate(outline, first):
        view = "/Fit" if y is None else f"/XYZ 0 {HEIGHT - y} 0"
        following = f"/Next {number + 1} 0 R" * (number + 1 < first + len(outline))
        add(f"<</Title{_string(title)}/Dest[{references[index]}{view}]{following}>>")
    outlines = f"/Outlines {add(f'<</First {first} 0 R>>')}" if outline else ""
    objects[0] = f"<</Type/Catalog/Pages 2 0 R{outlines}>>".encode()
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(references)}]>>".encode()
    facts = add(f"<<{''.join(f'/{key}{_string(value)}' for key, value in (info or {}).items())}>>")
    file, table = bytearray(b"%PDF-1.4\n"), "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    trailer = f"trailer<</Size {size}/Root 1 0 R/Info {facts}{trailer_keys}>>"
    path.write_bytes(
        file + f"xref\n0 {size}\n{table}{trailer}\nstartxref\n{len(file)}\n%%EOF\n".encode()
    )
    return path


def _drawn(piece):
    letters = piece.text.replace("ﬁ", "\x01").replace("‐", "\x02").encode("cp1252").hex()
    place = f"{piece.direction} {piece.x} {HEIGHT - piece.y} Tm"
    return f"BT/F{piece.is_bold:d} {piece.size} Tf {place}<{letters}>Tj ET".encode()


def _string(text):
    return f"<feff{text.encode('utf-16-be').hex()}>"
