"""Build assets/sample.epub from sample.md, which stands beside this script."""

import io
from datetime import UTC, datetime
from pathlib import Path

from ebooklib import epub
from markdown_it import MarkdownIt
from PIL import Image, ImageDraw, ImageFont

TITLE = "The Reading Light"
AUTHOR = "The Kokoro Audiobook Project"
SOURCE = Path(__file__).with_name("sample.md")
OUTPUT = Path(__file__).parents[1] / "assets" / "sample.epub"
NIGHT, SEA, BEAM, CHALK = "#14213d", "#0b132b", "#f6c453", "#f4f1ea"


def draw_cover() -> bytes:
    """A lighthouse at night, as a PNG."""
    image = Image.new("RGB", (600, 900), NIGHT)
    draw = ImageDraw.Draw(image)
    draw.polygon([(180, 400), (600, 300), (600, 500)], fill=BEAM)
    draw.polygon([(155, 420), (205, 420), (230, 740), (130, 740)], fill=CHALK)
    draw.rectangle((160, 380, 200, 420), fill=BEAM)
    draw.polygon([(148, 380), (212, 380), (180, 345)], fill=CHALK)
    draw.rectangle((0, 740, 600, 900), fill=SEA)
    draw.text((300, 150), TITLE, CHALK, ImageFont.load_default(60), anchor="mm")
    draw.text((300, 820), AUTHOR, CHALK, ImageFont.load_default(30), anchor="mm")
    png = io.BytesIO()
    image.quantize(32).save(png, "PNG", optimize=True)
    return png.getvalue()


def read_chapters() -> list[epub.EpubHtml]:
    chapters = []
    for number, text in enumerate(SOURCE.read_text(encoding="utf-8").split("# ")[1:], 1):
        chapter = epub.EpubHtml(title=text.splitlines()[0], file_name=f"chapter-{number}.xhtml")
        chapter.content = MarkdownIt().render(f"# {text}")
        chapters.append(chapter)
    return chapters


def main() -> None:
    book = epub.EpubBook()
    book.set_identifier("kokoro-audiobook-sample")
    book.set_title(TITLE)
    book.add_author(AUTHOR)
    book.set_language("en-US")
    book.add_metadata("DC", "description", "A lighthouse keeper reads a boat home through the fog.")
    book.set_cover("cover.png", draw_cover(), create_page=False)
    book.toc = book.spine = read_chapters()
    for item in (*book.spine, epub.EpubNcx(), epub.EpubNav()):
        book.add_item(item)
    options = {"mtime": datetime(2027, 1, 1, tzinfo=UTC), "raise_exceptions": True}
    epub.write_epub(OUTPUT, book, options)


if __name__ == "__main__":
    main()
