"""Finds lines that are lifted from the text nearby and shown again in a box or in large type."""

from collections import Counter
from statistics import mode

from audiobook.book import BlockKind
from audiobook.manuscript import Passage, Reason, Role
from audiobook.structure.boilerplate.layout import Layout, has_role, is_shown_by_the_story
from audiobook.structure.keywords import gist

_QUOTE_WORDS = range(5, 71)
_NEARBY_LINES = 12  # on each side
_FARTHEST_MARKED_LINES = 100  # on each side, where markup names the pull quote
_LARGE_TYPE = 1.15  # against the body text
_FEWEST_IN_A_HABIT = 2


def leave_out_pull_quotes(layout: Layout) -> None:
    body_size = mode([line.prominence for line in layout.lines] or [1.0])
    displayed = {
        line: gist(line.text)
        for line in layout.lines
        if line.words in _QUOTE_WORDS
        and (line.runs[0].roles or line.prominence > body_size or line.text.isupper())
        and line.kind is not BlockKind.VERSE
        and not (line.left_out or layout.is_title(line))
        and (_is_boxed(line, body_size) or has_role(line, Role.QUOTATION) or line.text.isupper())
    }
    uses = Counter(displayed.values())
    echoes = [
        line
        for line, text in displayed.items()
        if (has_role(line, Role.PULL_QUOTE) or (uses[text] == 1 and not line.level))
        and _has_a_source(layout, line, displayed)
    ]
    found = [line for line in echoes if _is_boxed(line, body_size)]
    # A story shows a letter and later recalls its words, but does not do so with most quotations.
    quoted = [line for line in echoes if not _is_boxed(line, body_size)]
    quotations = sum(not _is_boxed(line, body_size) for line in displayed)
    if len(quoted) >= max(_FEWEST_IN_A_HABIT, quotations / 2):
        found += quoted
    layout.leave_out_repeated(found, Reason.PULL_QUOTES)


def _is_boxed(line: Passage, body_size: float) -> bool:
    is_large = line.prominence >= _LARGE_TYPE * body_size
    return is_large or has_role(line, Role.PULL_QUOTE) or has_role(line, Role.SIDEBAR)


def _has_a_source(layout: Layout, quote: Passage, displayed: dict[Passage, str]) -> bool:
    is_marked = has_role(quote, Role.PULL_QUOTE)
    if not is_marked and is_shown_by_the_story(layout, quote):
        return False
    reach, place = _FARTHEST_MARKED_LINES if is_marked else _NEARBY_LINES, layout.place[quote]
    longest_word = max(quote.text.split(), key=len).strip("\"“”‘’'.,;:!?…")[1:]
    # An editor shortens a pull quote with dots.
    parts = [gist(part) for part in quote.text.replace("...", "…").split("…")]
    return any(
        all(part in gist(line.text) for part in parts)
        and (is_marked or has_role(quote, Role.SIDEBAR) or line.words > quote.words)
        for line in layout.lines[max(0, place - reach) : place + reach + 1]
        if (longest_word in line.text or quote.text.isupper())
        and line not in displayed
        and line.document == quote.document
        and not line.left_out
    )
