"""Reads a file of HTML: a book on one page, or a page saved from a site."""

import re
from pathlib import Path
from typing import BinaryIO

from lxml import etree

from audiobook.book import Metadata
from audiobook.errors import BookError
from audiobook.manuscript import Manuscript
from audiobook.readers.builder import SOLE_DOCUMENT
from audiobook.readers.decoding import check_document_size, decode_markup, is_binary
from audiobook.readers.header import metadata_of, text_header
from audiobook.readers.html import Extractor
from audiobook.readers.html.markup import (
    Element,
    MarkupError,
    check_tag_count,
    parse_html,
    resolve,
    text_of,
)
from audiobook.readers.html.styles import MAX_STYLE_BYTES, StyleSheet
from audiobook.readers.html.traits import BLOCK_TAGS, TAGS_WITHOUT_TEXT
from audiobook.structure.keywords import gist

_FURNITURE_TAGS = {"nav", "form", "button", "select", "textarea", "dialog", "noscript", "iframe"}
_FURNITURE_ROLES = {
    *("navigation", "banner", "contentinfo", "search", "menu", "menubar", "toolbar"),
    *("dialog", "alertdialog"),
}
# Whole class names or ids. A book has sidebars, notes and comments too, so the names are narrow.
_FURNITURE_NAME = re.compile(
    r"(?:site|main|top|global|primary|post|page)[-_]?(?:nav|navigation|menu)|nav|navbar"
    r"|(?:site|global)[-_]?(?:header|footer|branding)|masthead|breadcrumbs?|pagination"
    r"|skip[-_]?(?:link|to.*)|(?:cookie|consent)[-_]?(?:banner|bar|notice|consent|popup).*"
    r"|(?:social[-_]?)?shar(?:e|ing)(?:daddy|[-_]?(?:bar|buttons?|links|tools))|social[-_]?links"
    r"|related[-_]?(?:posts|articles|stories|content)|comments?[-_](?:area|section|respond|form)"
    r"|disqus_thread|newsletter[-_]?(?:signup|form)|adsbygoogle"
    r"|ad[-_](?:slot|container|banner|wrapper)|widget[-_]area|sr-only|screen-reader-text"
    r"|visually-?hidden|mw-editsection|mw-jump-link|navbox|catlinks|printfooter|noprint",
    re.IGNORECASE,
)
# A book may have any of these too, so their links or their place must show them to be a site's.
_MARGIN_NAMES = {
    *("header", "footer", "aside", "sidebar", "comments", "complementary"),
    *("menu", "navigation", "newsletter", "advert", "advertisement"),
}
_CONTAINER_TAGS = ("div", "ul", "table", "header", "footer", "aside")
_CONTENT_TAGS = ("main", "article", "section", "blockquote", "figure")
_CONTENT_SHARE = 0.5  # of the page's text. An element with more is never furniture.
_MAIN_SHARE = 0.2  # of the page's text. A `main` element with less is not believed.
_LINK_SHARE = 0.3  # of an element's text
_SITE_NAME = re.compile(r" [|·•»–—-] ")
_LONGEST_HEADER = 3000  # characters


def read(path: Path, file: BinaryIO) -> Manuscript:
    check_document_size(str(path), path.stat().st_size)
    text = decode_markup(file.read())
    if is_binary(text):
        raise BookError(f"{path} is not HTML. Check the file, or give it its right suffix.")
    check_tag_count(path, text.count("<"))
    try:
        root = parse_html(text)
    except MarkupError as error:
        raise BookError(f"{path} cannot be read: {error}. Mend the HTML in it.") from error
    sheet = StyleSheet((style.text or "")[:MAX_STYLE_BYTES] for style in root.iter("style"))
    manuscript = Manuscript(_metadata(path, root))
    _mark_furniture(root)

    def locate(document: str, href: str) -> str | None:
        """A browser saves a page's links to itself with the page's whole address."""
        fragment = href.partition("#")[2]
        return resolve(document, f"#{fragment}") if fragment else None

    Extractor(manuscript, SOLE_DOCUMENT, sheet, locate).extract(root)
    return manuscript


def _metadata(path: Path, root: Element) -> Metadata:
    fields = {
        (meta.get("name") or meta.get("property", "")).lower(): content
        for meta in reversed(root.findall(".//meta"))
        if (content := " ".join(meta.get("content", "").split()))
    }

    def first(*names: str) -> str | None:
        return next(filter(None, map(fields.get, names)), None)

    opening = "".join(root.xpath("(//pre)[1]//text()"))[:_LONGEST_HEADER]
    typed = metadata_of(Path(), text_header(opening))
    author = first("dc.creator", "dcterms.creator", "author")
    return Metadata(
        title=first("dc.title") or typed.title or _title(root, first("og:title")) or path.stem,
        authors=(author,) if author else typed.authors,
        language=root.get("lang") or root.get("xml:lang") or first("dc.language") or "",
        description=first("dc.description", "description", "og:description"),
        publisher=first("dc.publisher", "og:site_name"),
        date=(first("dc.date", "article:published_time") or "").partition("T")[0] or None,
    )


def _title(root: Element, shared_as: str | None) -> str:
    """Without the site's name, where a heading shows which part of the title is the page's own."""
    title = shared_as or " ".join(root.findtext(".//title", "").split())
    parts = {gist(part) for part in _SITE_NAME.split(title)} - {""}
    headings = [text_of(heading) for heading in root.iter("h1", "h2")]
    own = [heading for heading in headings if gist(heading) in parts]
    return own[-1] if own else title or next(map(text_of, root.iter("h1")), "")


def _mark_furniture(root: Element) -> None:
    lengths, linked = _text_lengths(root)
    mains = root.xpath("//main | //*[@role = 'main']") or root.findall(".//article")
    main = max(mains, key=lengths.__getitem__, default=None)
    furniture = []
    if main is not None and _is_the_content(main, len(mains), lengths[main] / (lengths[root] or 1)):
        for element in (main, *main.iterancestors()):
            others = (*element.itersiblings(), *element.itersiblings(preceding=True))
            furniture += [other for other in others if not _belongs_to_the_text(other)]
    walk = etree.iterwalk(root, events=("start",), tag="*")
    for _, element in walk:
        is_links = linked[element] > _LINK_SHARE * lengths[element]
        if lengths[element] <= _CONTENT_SHARE * lengths[root] and _is_furniture(element, is_links):
            furniture.append(element)
            walk.skip_subtree()
    for element in furniture:
        element.set("data-type", "site-furniture")
        if element.tag not in BLOCK_TAGS | TAGS_WITHOUT_TEXT and len(element):
            element.tag = "div"


def _text_lengths(root: Element) -> tuple[dict[Element, int], dict[Element, int]]:
    """The characters of text in each element, and those of them in links."""
    lengths: dict[Element, int] = {}
    linked: dict[Element, int] = {}
    for _, element in etree.iterwalk(root, events=("end",), tag="*"):
        own = sum(len(text.strip()) for text in (element.text, *(c.tail for c in element)) if text)
        has_text = element.tag not in TAGS_WITHOUT_TEXT
        lengths[element] = has_text * (own + sum(lengths[child] for child in element))
        is_link = element.tag == "a" and element.get("href")
        linked[element] = lengths[element] if is_link else sum(linked[c] for c in element)
    return lengths, linked


def _is_the_content(element: Element, rivals: int, share: float) -> bool:
    """A book may make an article of each chapter, or of one letter in its story."""
    if element.tag == "article" and element.get("role") != "main":
        return rivals == 1 and share > _CONTENT_SHARE
    return rivals == 1 and share > _MAIN_SHARE


def _belongs_to_the_text(element: Element) -> bool:
    """Whether something beside the main content is its title, its notes, or more of its prose."""
    names = " ".join(element.get(name, "") for name in ("class", "id", "role"))
    is_title = element.find(".//h1") is not None and element.find(".//a[@href]") is None
    is_prose = element.tag in ("h1", "h2", "h3", "p", "pre", "section", "blockquote", "head")
    return is_prose or is_title or bool(re.search("(foot|end)note", names))


def _is_furniture(element: Element, is_links: bool) -> bool:
    role = element.get("role", "")
    if element.tag in _FURNITURE_TAGS or role in _FURNITURE_ROLES:
        return True
    names = set(element.get("class", "").lower().split())
    is_container = element.tag in _CONTAINER_TAGS
    # A heading's id, and a section's, is made from its words, which may be "Comments".
    if is_container and "section" not in names:
        names.add(element.get("id", "").lower())
    if any(map(_FURNITURE_NAME.fullmatch, names)):
        return True
    margins = _MARGIN_NAMES & {element.tag, role, *names}
    if not (margins and is_container):
        return False
    if next(element.iterancestors(*_CONTENT_TAGS), None) is not None:
        return is_links and "header" not in margins  # An article's title is often a link.
    return is_links or "footer" in margins or element.get("id") == "comments"
