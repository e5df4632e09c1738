"""Makes a table of contents of the links that a book prints as one."""

import re
from collections.abc import Iterable

from audiobook.manuscript import Entry, Passage

_PAGE_NUMBER = re.compile(r"(?<=\S)[\s.…]+(?:\d{1,4}|[ivxl]{1,6})$")


def linked_entries(lines: Iterable[Passage], *, has_pages: bool = False) -> list[Entry]:
    """One entry for each place that the lines link to. `has_pages` if page numbers end them."""
    titles: dict[str, str] = {}
    for line in lines:
        links = dict.fromkeys((run.link for run in line.runs if run.link), "")
        for run in line.runs:
            if run.link:
                links[run.link] += run.text
        for link, text in links.items():
            titles.setdefault(link, " ".join((line.text if len(links) == 1 else text).split()))
    has_pages &= all(map(_PAGE_NUMBER.search, titles.values()))
    return [
        Entry(_PAGE_NUMBER.sub("", title) if has_pages else title, link, 0)
        for link, title in titles.items()
    ]
