"""Finds the line that a site hides in each chapter, to say where the story belongs.

It is reworded each time, so it is known by the kinds of thing that it says.
"""

from audiobook.manuscript import Passage, Reason, leave_out
from audiobook.structure.boilerplate.layout import (
    QUOTATION_MARKS,
    WEB_ADDRESS,
    Layout,
    is_impersonal,
    is_shown_by_the_story,
)
from audiobook.structure.boilerplate.sites import SITE_NAMES
from audiobook.structure.keywords import any_of

_THIS_STORY = any_of(
    r"\bthis (?:\w+ )?(?:story|tale|narrative|novel|book|chapter|content|fiction|work|translation"
    r"|serial|copy|text)\b|\b(?:reading|read|see|find) this\b|本[书書章文站]",
)
_THE_STORY = any_of(
    _THIS_STORY.pattern,
    r"\bthe (?:story|tale|narrative|novel|author|translator|writer)s?\b|\bbe reading\b",
    r"\b(?:authors|writers|creators)\b",
    r"\b(?:stolen|latest|new|more|advanced?) (?:novel|story|content|chapter)s?\b|最新章[节節]",
)
_THEFT = any_of(
    r"\b(?:stolen|theft|pirat\w+|unauthori[sz]ed|unlawful\w*|illicit\w*|illegal\w*|lifted)\b",
    r"\b(?:misappropriated|pilfered|purloined|scraped|copied|reposted|infringement|violation)\b",
    r"\bwithout (?:\S+ ){0,2}(?:permission|consent|approval|authori[sz]ation|leave)\b",
    r"\b(?:original|official|genuine|authentic) (?:site|source|version|release|publication)",
    r"\b(?:hosted|published|posted|uploaded|updated|available) (?:\w+ )?(?:on|at|by)\b",
    "首[发發]|盗版|转载|手打|最快更新|更新最快",
)
_SITE = any_of(
    SITE_NAMES,
    WEB_ADDRESS,
    r"\bamazon\b|\bkindle\b|\b(?:web)?sites?\b|\bplatform\b|[网網][站址]|域名|小[说說][网網]",
)
_PLEA = any_of(
    r"\breport (?:it|the|any|this|sightings)\b|\bbe reported\b|\b(?:please|kindly)\b",
    r"(?:^\W*|[.!?;,:] |\band |\bhelp )"
    r"(?:support|visit|read|find|check|head|go to|follow|look for)\b",
    "[请請]|记住|訪問|访问",
)
_SIGNS = (_THE_STORY, _THEFT, _SITE, _PLEA)
# A line with none of these is spared the slower patterns.
_CUES = (
    "this ", "report", "author", "stolen", "original", "amazon", "road", "site", "chapter", "www",
    "http", ".co", ".net", ".org", "本", "章", "网", "網",
)  # fmt: skip
_LONGEST_WATERMARK_WORDS = 45
_FEWEST_SIGNS = 3
_FEWEST_CHAPTERS = 2
_MARKED_SHARE = 0.2  # of the chapters


def leave_out_watermarks(layout: Layout) -> None:
    signs = {
        line: {sign for sign in _SIGNS if sign.search(line.text)}
        for line in layout.lines
        if _could_be_a_watermark(layout, line)
    }
    sure = (line for line, found in signs.items() if len(found) == len(_SIGNS))
    leave_out((line for line in sure if _THIS_STORY.search(line.text)), Reason.WATERMARKS)
    likely = {line for line, found in signs.items() if len(found) >= _FEWEST_SIGNS}
    # A book about piracy has many such lines in one chapter. A site puts one in each.
    marked = sum(len(likely.intersection(chapter)) == 1 for chapter in layout.chapters)
    if marked < max(_FEWEST_CHAPTERS, _MARKED_SHARE * len(layout.chapters)):
        return
    possible = {
        line for line, found in signs.items() if _THE_STORY in found and found & {_THEFT, _SITE}
    }
    found = (
        likely.intersection(lines) or possible.intersection(lines) for lines in layout.chapters
    )
    layout.leave_out_repeated(
        [lines.pop() for lines in found if len(lines) == 1], Reason.WATERMARKS
    )


def _could_be_a_watermark(layout: Layout, line: Passage) -> bool:
    return (
        line.words <= _LONGEST_WATERMARK_WORDS
        and not (line.left_out or line.level or line.text.startswith(QUOTATION_MARKS))
        and any(map(line.text.lower().__contains__, _CUES))
        and is_impersonal(line.text)
        and not is_shown_by_the_story(layout, line)
    )
