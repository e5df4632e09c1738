"""A book's cover as the plain JPEG that every player shows."""

import io
from contextlib import suppress
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from audiobook.book import Cover
from audiobook.errors import BookError

_MAX_SIDE = 2400
_SVG_SIDE = 1400
_MAX_FILE_BYTES = 64 * 2**20
_MAX_PIXELS = 64_000_000
_RASTER_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
_ORIENTATION_TAG = 0x0112


def as_jpeg(cover: Cover) -> bytes:
    """Raises BookError if the cover is no picture. The content decides, since media types lie."""
    try:
        try:
            return _convert(cover.image)
        except UnidentifiedImageError:
            return _convert(_draw_svg(cover.image))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise BookError(f"The cover ({cover.media_type}) is not a readable picture.") from error


def read_cover(path: Path) -> Cover:
    """Unlike the book's own cover, one that was asked for is never left out."""
    try:
        if path.stat().st_size > _MAX_FILE_BYTES:
            raise BookError(f"It is over {_MAX_FILE_BYTES // 2**20} MiB.")
        return Cover(as_jpeg(Cover(path.read_bytes(), path.suffix)), "image/jpeg")
    except (BookError, OSError) as error:
        raise BookError(
            f"{path} cannot be the cover. {error} Give a JPEG, PNG, WebP or SVG file."
        ) from error


def thumbnail(cover: Cover | None, side: int) -> bytes | None:
    """A small JPEG. None for an unreadable cover too, of which the conversion tells."""
    if cover:
        with suppress(BookError):
            picture, jpeg = Image.open(io.BytesIO(as_jpeg(cover))), io.BytesIO()
            picture.thumbnail((side, side))
            picture.save(jpeg, "JPEG", quality=90)
            return jpeg.getvalue()
    return None


def _convert(content: bytes) -> bytes:
    with Image.open(io.BytesIO(content), formats=_RASTER_FORMATS) as source:
        if _suits_players(source):
            source.draft(None, (1, 1))  # decoding it small is a quick proof that it is whole
            source.load()
            return content
        source.draft(None, (_MAX_SIDE, _MAX_SIDE))
        if source.width * source.height > _MAX_PIXELS:
            raise Image.DecompressionBombError(source.size)
        picture = ImageOps.exif_transpose(source)
    if picture.mode.startswith("I;16"):  # Pillow would clip these greys to white
        picture = picture.point(lambda grey: grey / 256)
    picture = picture.convert("RGBA")
    picture.thumbnail((_MAX_SIDE, _MAX_SIDE))
    page = Image.new("RGB", picture.size, "white")
    page.paste(picture, mask=picture)
    jpeg = io.BytesIO()
    page.save(jpeg, "JPEG", quality=90)
    return jpeg.getvalue()


def _suits_players(picture: Image.Image) -> bool:
    return (
        picture.format == "JPEG"
        and picture.mode == "RGB"
        and max(picture.size) <= _MAX_SIDE
        and not picture.info.get("progressive")
        and picture.getexif().get(_ORIENTATION_TAG, 1) == 1
    )


def _draw_svg(content: bytes) -> bytes:
    import resvg_py
    from lxml import etree

    # An embedded photograph is one huge attribute.
    drawing = etree.fromstring(
        content, etree.XMLParser(huge_tree=True, resolve_entities="internal")
    )
    # A link could name one of the user's own files, which would be drawn into the audiobook.
    for element in drawing.iter(etree.Element):
        embedded = ("data:",) if str(element.tag).endswith("image") else ("data:", "#")
        for name, target in element.items():
            if name.endswith("href") and not target.strip().startswith(embedded):
                del element.attrib[name]
    text = etree.tostring(drawing, encoding="unicode")
    return resvg_py.svg_to_bytes(text, width=_SVG_SIDE, height=_SVG_SIDE, dpi=96)
