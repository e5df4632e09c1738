import base64

import pytest

from audiobook.book import Cover, Metadata
from tests.epubs import METADATA, page, prose

PAGES = [prose()]
PICTURE = b"\x89PNG\r\n\x1a\n picture"
PNG = '<item id="art" href="art.png" media-type="image/png" {}/>'
SVG = '<item id="svg" href="c.svg" media-type="image/svg+xml" properties="cover-image"/>'
DRAWING = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink">{}</svg>'


def test_epub_3_metadata(read):
    metadata = """<dc:title>The Tide</dc:title><dc:title>A Tale</dc:title>
        <dc:creator id="a">A. Writer</dc:creator><dc:creator id="b">B. Painter</dc:creator>
        <meta refines="#b" property="role">ill</meta><dc:language>en_GB</dc:language>
        <meta property="belongs-to-collection" id="s">Best Books</meta>
        <meta refines="#s" property="collection-type">set</meta>
        <meta property="belongs-to-collection" id="c">The Sea</meta>
        <meta refines="#c" property="group-position">2.5</meta>
        <dc:description>&lt;p>Boats &amp;amp; gulls.&lt;/p>&lt;p>Fog.&lt;/p></dc:description>
        <dc:publisher>Quay & Co</dc:publisher><dc:date>2020-05-01T00:00:00Z</dc:date>
        <dc:identifier>urn:uuid:1</dc:identifier>
        <dc:identifier>urn:isbn:978-0-00-000000-2</dc:identifier>"""
    assert read(PAGES, metadata=metadata).metadata == Metadata(
        title="The Tide",
        authors=("A. Writer",),
        language="en-GB",
        series="The Sea",
        series_index="2.5",
        description="Boats & gulls.\nFog.",
        publisher="Quay & Co",
        date="2020-05-01",
        isbn="9780000000002",
        identifiers=("urn:uuid:1", "urn:isbn:9780000000002"),
    )


def test_calibre_metadata(read):
    metadata = """<dc:title>Unknown</dc:title><dc:creator opf:role="aut">A. Writer</dc:creator>
        <dc:creator opf:role="trl">C. Turner</dc:creator><dc:language>fra</dc:language>
        <dc:date>0101-01-01T00:00:00+00:00</dc:date>
        <meta name="calibre:series" content="The Sea"/>
        <meta name="calibre:series_index" content="3.0"/>"""
    assert read(["<p>La mer.</p>"], metadata=metadata).metadata == Metadata(
        "book", ("A. Writer",), "fr", series="The Sea", series_index="3"
    )


@pytest.mark.parametrize("metadata", ["", "<dc:language>UND</dc:language>"])
def test_a_book_that_names_no_language_is_judged_by_its_text(read, metadata):
    body = "<p>Los barcos volvieron a casa cuando cambió la marea, y nadie los esperaba.</p>"
    assert read([body], metadata=metadata).metadata.language == "es"


@pytest.mark.parametrize(
    "options",
    [
        {"manifest": PNG.format('properties="cover-image"')},
        {"manifest": PNG.format(""), "metadata": METADATA + '<meta name="cover" content="art"/>'},
        {"manifest": PNG.format(""), "metadata": '<meta name="cover" content="art.png"/>'},
        {
            "guide": '<reference type="cover" href="c.xhtml"/>',
            "files": {"OPS/c.xhtml": page('<img src="ART.png"/>')},
        },
        {"manifest": SVG, "files": {"OPS/c.svg": DRAWING.format('<image x:href="art.png"/>')}},
        {
            "manifest": SVG,
            "files": {
                "OPS/c.svg": DRAWING.format(
                    f'<image href="data:image/png;base64,{base64.b64encode(PICTURE).decode()}"/>'
                )
            },
        },
    ],
)
def test_covers(read, options):
    options = options | {"files": {"OPS/art.png": PICTURE} | options.get("files", {})}
    assert read(PAGES, **options).metadata.cover == Cover(PICTURE, "image/png")


def test_a_drawn_cover_stays_an_svg(read):
    drawing = DRAWING.format("<rect/>").encode()
    book = read(PAGES, manifest=SVG, files={"OPS/c.svg": drawing})
    assert book.metadata.cover == Cover(drawing, "image/svg+xml")


def test_a_missing_cover_is_no_fault(read):
    assert read(PAGES, manifest=PNG.format('properties="cover-image"')).metadata.cover is None
