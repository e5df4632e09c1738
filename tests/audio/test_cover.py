import base64
import io

import pytest
from PIL import Image

from audiobook.audio.cover import as_jpeg
from audiobook.book import Cover
from audiobook.errors import BookError

RED, WHITE = (200, 30, 30), (255, 255, 255)


def picture(file_format, mode="RGB", size=(60, 90), colour=RED, **options):
    file = io.BytesIO()
    image = Image.new(mode, size, colour) if colour != RED else Image.new("RGB", size, RED)
    image.convert(mode).save(file, file_format, **options)
    return file.getvalue()


def svg(content, encoding="utf-8"):
    return (
        f'<?xml version="1.0" encoding="{encoding}"?><svg xmlns="http://www.w3.org/2000/svg" '
        f'xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 60 90">{content}</svg>'
    ).encode(encoding)


def image_element(address):
    return f'<image width="60" height="90" xlink:href="{address}"/>'


def converted(content):
    return Image.open(io.BytesIO(as_jpeg(Cover(content, "image/jpeg"))))


RED_BOX = '<rect id="box" width="60" height="90" fill="rgb(200,30,30)"/>'
EMBEDDED = f"data:image/png;base64,{base64.b64encode(picture('PNG')).decode()}"
COVERS = {
    "png": (picture("PNG"), RED),
    "webp": (picture("WEBP"), RED),
    "gif": (picture("GIF"), RED),
    "cmyk jpeg": (picture("JPEG", "CMYK"), RED),
    "progressive jpeg": (picture("JPEG", progressive=True), RED),
    "huge jpeg": (picture("JPEG", size=(2000, 3000)), RED),
    "transparent png": (picture("PNG", "RGBA", colour=(0, 0, 0, 0)), WHITE),
    "16-bit png": (picture("PNG", "I;16", colour=0x8000), (128, 128, 128)),
    "svg": (svg(RED_BOX), RED),
    "utf-16 svg": (svg(RED_BOX, "utf-16"), RED),
    "svg that reuses a shape": (svg(f'<defs>{RED_BOX}</defs><use xlink:href="#box"/>'), RED),
    "svg with a photograph": (svg(image_element(EMBEDDED)), RED),
}


@pytest.mark.parametrize("kind", COVERS)
def test_every_usual_cover_becomes_a_plain_jpeg(kind):
    content, colour = COVERS[kind]
    jpeg = converted(content)
    assert (jpeg.format, jpeg.mode, jpeg.info.get("progressive")) == ("JPEG", "RGB", None)
    assert jpeg.width / jpeg.height == pytest.approx(2 / 3, abs=0.01)
    assert jpeg.height <= 2400
    assert jpeg.getpixel((jpeg.width // 2, jpeg.height // 2)) == pytest.approx(colour, abs=8)


def test_a_plain_jpeg_is_not_compressed_again():
    content = picture("JPEG")
    assert as_jpeg(Cover(content, "image/png")) == content


def test_a_photograph_taken_sideways_is_turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert converted(picture("JPEG", exif=exif)).size == (90, 60)


def test_an_svg_cannot_draw_the_users_files(tmp_path):
    private = tmp_path / "private.png"
    private.write_bytes(picture("PNG"))
    assert converted(svg(image_element(private))).getpixel((400, 700)) == WHITE


@pytest.mark.parametrize(
    "content",
    [b"", b"not a picture", b"<html/>", picture("PNG")[:60], picture("JPEG")[:-40]],
    ids=["empty", "text", "html", "cut png", "cut jpeg"],
)
def test_what_is_no_picture_is_refused(content):
    with pytest.raises(BookError, match="cover"):
        converted(content)
