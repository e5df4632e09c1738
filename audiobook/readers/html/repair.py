"""Mends ill-formed HTML, so that a parser takes none of its text for markup.

A browser lets an unclosed comment, quotation mark or <style> swallow the rest of the page, and
hides <speech in angle brackets> as a tag. Here a "<" that opens no sound markup stays text.
"""

import html
import re

from lxml.html import defs

COMMENT = r"<!--(?P<comment>(?:(?!<!--).)*?)-->"
VOID_TAGS = defs.empty_tags | {"embed", "source", "track", "wbr"}
# A parser reads no tags inside these, or the extractor reads no text.
ENCLOSING_TAGS = frozenset(
    {"iframe", "noembed", "noframes", "plaintext", "script", "style", "textarea", "title", "xmp"}
    | {"annotation", "desc", "metadata", "template"}
)
_KNOWN_TAGS = defs.tags | VOID_TAGS | {"bdi", "details", "main", "rb", "rtc", "summary"}
_OPTIONALLY_CLOSED_TAGS = frozenset(
    {"body", "dd", "dt", "head", "html", "li", "option", "p", "tbody", "td", "th", "tr"}
)
# The attributes that need no value. Any other bare word in a tag is a word of the text.
_FLAGS = (
    "allowfullscreen|alt|async|autoplay|border|checked|compact|controls|defer|disabled|download"
    "|hidden|itemscope|loop|markdown|muted|noshade|nowrap|open|reversed|selected|data-[\\w-]+"
)
_NAME = r"[a-z][a-z0-9:_-]*+"
_VALUE = r"""(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++)"""
_ATTRIBUTES = rf"(?:(?:\s++|(?<=[\"']))(?:[\w:.-]++\s*+=\s*+{_VALUE}|(?:{_FLAGS})(?=[\s/>])))*+"
_TAG = rf"<(?P<end>/)?(?P<name>{_NAME})(?P<attributes>{_ATTRIBUTES})\s*+(?P<empty>/)?>"
TAG = re.compile(_TAG, re.IGNORECASE)
_MARKUP = re.compile(
    rf"{_TAG}|{COMMENT}"
    r"|<!\[CDATA\[(?P<data>(?:(?!<!\[CDATA\[).)*?)\]\]>"
    # A tag whose quotation marks or last attributes are amiss.
    rf"|<(?P<damaged>{_NAME})(?=\s++[\w:.-]++\s*+=)(?P<sound>{_ATTRIBUTES})[^<>]*+>"
    # Declarations, instructions, Word's conditions, and the start of a comment that never ends.
    r"|(?P<unseen>\A\s*<!DOCTYPE[^>\[]*+\[.*?\]\s*>|<!DOCTYPE[^<>]*+>|<\?[\w:-]++[^<>]*[?/]>"
    r"|<\?xml[^<>]*+>|<!\[(?:end)?if[^<>]*+>|<!--|<!\[CDATA\[)|<",
    re.IGNORECASE | re.DOTALL,
)
_END_TAG = re.compile(rf"</({_NAME})\s*>", re.IGNORECASE)
_END_OF_HEAD = re.compile(r"</head\s*>|<body[\s>]", re.IGNORECASE)
_END_OF_PARAGRAPH = re.compile(r"</(?:p|div|h[1-6]|li|td)\s*>|<p[\s>]", re.IGNORECASE)


def repair_html(text: str) -> str:
    closed = {name.lower() for name in _END_TAG.findall(text)}
    head = _END_OF_HEAD.search(text)
    end_of_head = head.start() if head else 0
    parts, done = [], 0
    while found := _MARKUP.search(text, done):
        parts.append(text[done : found.start()])
        name = (found["name"] or found["damaged"] or "").lower()
        if name in ENCLOSING_TAGS and not found["end"] and not found["empty"]:
            mended, done = _enclosing_element(name, found, end_of_head)
        else:
            mended, done = _tag(name, found, closed) if name else _other(found), found.end()
        parts.append(mended)
    return "".join([*parts, text[done:]])


def _tag(name: str, found: re.Match[str], closed: set[str]) -> str:
    attributes = found["attributes"] or found["sound"] or ""
    if found["end"]:
        return "" if name in ("body", "html") else f"</{name}>"
    if found["empty"]:
        is_void = name in VOID_TAGS
        return "" if name == "plaintext" else f"<{name}{attributes}>" + f"</{name}>" * (not is_void)
    if name in ("audio", "video") and name not in closed:  # or the rest would be its fallback
        return _unopened(found)
    # Capitals mark a word such as <Select>, unless HTML lets that tag go unclosed.
    is_typed_as_tag = found[0].islower() or "=" in found[0]
    is_known = name in _KNOWN_TAGS and (
        is_typed_as_tag or name in VOID_TAGS | _OPTIONALLY_CLOSED_TAGS
    )
    if is_known or name in closed or (":" in name and is_typed_as_tag):
        return f"<{name}{attributes}>"
    return _as_text(found[0])


def _other(found: re.Match[str]) -> str:
    is_unseen = found["comment"] is not None or found["unseen"]
    return "" if is_unseen else _as_text(found["data"] if found["data"] is not None else "<")


def _enclosing_element(name: str, found: re.Match[str], end_of_head: int) -> tuple[str, int]:
    """The whole element or, where its tag is only mentioned, that tag as text; and its end."""
    text, start = found.string, found.end()
    attributes = found["attributes"] or found["sound"] or ""
    following = re.compile(rf"<(/)?{name}(?=[\s>])[^<>]*+>", re.IGNORECASE).search(text, start)
    end_tag = following if following and following[1] else None
    if start <= end_of_head and not (end_tag and end_tag.start() < end_of_head):
        content_end = end = text.index("<", start)
    elif end_tag and name != "plaintext":
        content_end, end = end_tag.span()
        # Only a script that says what it is may hold paragraphs, as strings.
        is_script = name == "script" and (attributes or start <= end_of_head)
        if not is_script and _END_OF_PARAGRAPH.search(text, start, content_end):
            return _unopened(found), start
    else:
        return _unopened(found), start
    content = text[start:content_end]
    if name in ("script", "style"):
        content = re.sub(r"<!\[CDATA\[|\]\]>|<!--", "", content)
    else:
        content = _as_text(html.unescape(TAG.sub(" ", content)))
    return f"<{name}{attributes}>{content}</{name}>", end


def _unopened(tag: re.Match[str]) -> str:
    """What stands for a start tag that must not open its element. A bare one is a mention."""
    return "" if "=" in tag[0] else _as_text(tag[0])


def _as_text(text: str) -> str:
    return html.escape(text, quote=False)
