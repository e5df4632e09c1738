import pytest

from tests.documents import prose, said, skipped, titles

ARTICLE = f"<h1>The Light</h1><p>{prose('sea')}</p>"


@pytest.mark.parametrize(
    "wrapper",
    ["<main>{}</main>", "<article>{}</article>", "<div>{}</div>", '<form class="menu">{}</form>'],
)
def test_a_sites_furniture_is_left_out_and_listed(read_file, wrapper):
    page = (
        '<html lang="en"><title>The Light | Shore News</title><meta name="author" content="Ada">'
        '<script>let a = "<p>x</p>";</script><body><header><a href="/">Shore News</a></header>'
        '<nav><a href="/tides">Tides</a></nav><div class="cookie-banner">We use cookies.</div>'
        + wrapper.format(f'{ARTICLE}<div class="share-buttons">Share this</div>')
        + '<div id="sidebar"><a href="/more">More stories</a></div><footer>Write to us.</footer>'
    )
    book = read_file("a.html", page)
    assert (book.metadata.title, book.metadata.authors) == ("The Light", ("Ada",))
    assert said(book) == ["The Light", prose("sea")]
    assert skipped(book) == {
        "site's menus and margins": (
            "Shore News Tides We use cookies. Share this More stories Write to us."
        )
    }


def test_a_books_own_headers_sidebars_and_signatures_are_read(read_file):
    page = "".join(
        f'<article id="{name.lower()}"><header><h2><a class="header" href="#top">{name}</a>'
        f'</h2></header><p>{prose(name)}</p><div class="menu">Soup and bread.</div>'
        f'<aside class="sidebar">About the {name}.</aside><footer>Yours, Ada.</footer></article>'
        for name in ("Navigation", "Menu", "Comments")
    )
    book = read_file("a.htm", page)
    assert titles(book) == ["Navigation", "Menu", "Comments"]
    assert not book.skipped


def test_a_saved_pages_links_to_its_own_notes_are_followed(read_file):
    page = (
        '<p>It burned.<sup><a href="https://example.org/light#n1">1</a></sup></p>'
        '<p>She slept.</p><p id="n1">1. Whale oil.</p>'
    )
    assert said(read_file("a.html", page)) == ["It burned.", "She slept."]
