"""Tells a document's real title and authors from what programs fill its properties with."""

import re

_NO_REAL_TITLE = re.compile(
    r"microsoft (word|powerpoint) - .*|.*\.(pdf|docx?|odt|rtf|txt|tex|dvi|e?ps|indd|qx[dp]|p65|pmd"
    r"|fm|x?html?|md|epub|tiff?|jpe?g|png|djvu?|pages|pptx?)|([a-z]:\\|/|\w+://).*|[\W\d_]{5,}|\W*"
    r"|(untitled|unknown|unbenannt|sans titre|sin título|no title|title|document|dokument|documento"
    r"|word document|normal|layout|book"
    r"|print|scan(ned document)?|none|\(anonymous\)|full page photo)"
    r"[\W\d]*|\S*_\S*|(?=\S*\d)[\da-f-]{12,}",
    re.IGNORECASE,
)
_NO_REAL_AUTHOR = re.compile(
    r"unknown|\(?anonymous\)?|admin(istrator)?|owner|author|.*\buser|.*[\d_@\\].*|\W*"
    r"|python-docx|apache poi|un-named",
    re.IGNORECASE,
)


def real_title(title: str) -> str | None:
    return None if _NO_REAL_TITLE.fullmatch(title) else title


def real_authors(names: str) -> tuple[str, ...]:
    authors = (name.strip() for name in re.split(";| & ", names))
    return tuple(name for name in authors if not _NO_REAL_AUTHOR.fullmatch(name))
