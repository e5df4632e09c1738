"""Finds what a site for fan fiction or serials adds: its page of facts, and its labels."""

import re
from collections import defaultdict

from audiobook.manuscript import Passage, Reason, Role, leave_out, narrated, narrated_words
from audiobook.structure.boilerplate.layout import (
    QUOTATION_MARKS,
    WEB_ADDRESS,
    Layout,
    has_link,
    has_role,
    is_impersonal,
    is_narrative,
    pattern_of,
)
from audiobook.structure.keywords import any_of, gist, reads_as_prose
from audiobook.structure.numbering import rank_of

# A dossier or a game's status screen has fields too, but not these.
_PUBLISHING_FIELD = any_of(
    r"fandoms?|archive warnings?|additional tags|kudos|bookmarks|fav(?:ou?rite)?s|follow(?:er)?s",
    r"word ?count|words|chapters|(?:date |last |first )?(?:published|updated|posted)|packaged",
    r"(?:story |author |source )?(?:url|link)|story ?id|reviews|reads|views|votes|downloaded",
    "字数|更新时间|最新章节",
)
_OTHER_FIELD = any_of(
    r"rat(?:ing|ed)|categor(?:y|ies)|genres?|tags|language|status|stats|series|warnings?|pairings?",
    r"relationships?|characters?|authors?|title|source|site|publisher|completed?|comments|summary",
    "作者|书名|状态|分类|类别|标签|来源",
)
_FIELD = re.compile(r"(?:^|(?<=[\s|·•,]))((?:[^\W\d]+ ){0,2}?[^\W\d]+) ?[:：](?!//)")
_ORIGIN = any_of(WEB_ADDRESS, r"\b(?:posted originally|originally posted|downloaded from)\b")
_FEWEST_FIELDS = 3
_FEWEST_PUBLISHING_FIELDS = 2
_MOST_LINES_BEFORE_FIELDS = 8
_SENTENCE_WORDS = 12  # More words than this are prose if they end as a sentence does.
_LONGEST_REMNANT_WORDS = 3

SITE_NAMES = (
    r"(?-i:Royal Road)|royalroad|scribble ?hub|wattpad|web ?novel|archive of our own|\bao3\b"
    r"|wuxiaworld|patreon"
)

# These mark a line as the site's only where it recurs from chapter to chapter.
_SITE_WORDS = any_of(
    SITE_NAMES,
    WEB_ADDRESS,
    r"^\W*(?:chapter text|work text|advertisements?|sponsored|share this)",
    r"^\W*(?:translat(?:or|ed by)|edit(?:or|ed by)|proofread(?:er| by)|tl|word count)\b ?[:：A-Z]",
    r"^\W*(?:posted|published|updated) (?:on|by|in)\b|\b\d+ (?:comments|views|votes|words)\b",
    r"^\W*(?:like this|like loading|add bookmark|subscribe|report chapter)\W*$",
    r"\b(?:(?:click|tap) here|(?:log|sign) in to|leave kudos)",
    r"\b(?:bookmark this|join (?:our|the) discord)",
    r"\b(?:leave|post|add) a (?:comment|review|reply)",
    r"\b(?:vote|like|rate)(?:,| and| &) (?:comm|sha)",
    "本章完|本章未完|未完待续|点击|求(?:月票|收藏|推荐)|手机(?:用户|阅读)",
)
_ADDRESS = re.compile(WEB_ADDRESS)
_POINTER_TO_NOTES = re.compile(r"\W*see the end of the \w+ for (?:more )?notes\W*", re.IGNORECASE)
_APPEAL = re.compile(r"\W*please\b.*\b(?:comment|review|kudos|vote)", re.IGNORECASE)
_LONGEST_LABEL_WORDS = 30
_LONGEST_MARKED_LABEL_WORDS = 4
_FEWEST_CHAPTERS = 2
_LABELLED_SHARE = 1 / 3  # of the chapters


def leave_out_information_pages(layout: Layout) -> None:
    """A story's rating, tags and counts. Its title and its summary are read."""
    for file in layout.outer_files:
        if facts := _facts(file):
            leave_out(facts, Reason.INFORMATION_PAGE)
            _leave_out_remnant(layout, file, Reason.INFORMATION_PAGE)


def _facts(file: list[Passage]) -> list[Passage]:
    """The fields that open a file, with their values and the story's address."""
    facts: list[Passage] = []
    names: set[str] = set()
    others, has_origin, awaits_value = 0, False, False
    for line in file:
        fields = _fields(line)
        is_prose = line.words > _SENTENCE_WORDS and reads_as_prose(line.text)
        is_origin = line.words <= _LONGEST_LABEL_WORDS and bool(_ORIGIN.search(line.text))
        is_value = awaits_value and not is_prose
        is_summary = fields == {"summary"}
        if (fields or is_origin or is_value) and not (is_summary or line.level):
            facts.append(line)
        elif (others := others + 1) > _MOST_LINES_BEFORE_FIELDS or (is_prose and len(names) > 1):
            break
        names |= fields
        has_origin |= is_origin or has_link(line)
        is_name = line.text.endswith((":", "：")) or _is_field_name(line.text)
        awaits_value = is_name and bool(fields) and not is_summary
    publishing = has_origin + sum(bool(_PUBLISHING_FIELD.fullmatch(name)) for name in names)
    is_sure = len(names) >= _FEWEST_FIELDS and publishing >= _FEWEST_PUBLISHING_FIELDS
    return facts if is_sure and any(map(str.isdigit, " ".join(f.text for f in facts))) else []


def _fields(line: Passage) -> set[str]:
    """The names of the known fields in a passage, if one of its lines opens with a field."""
    if _is_field_name(line.text):
        return {line.text.lower()}
    if line.text.startswith(QUOTATION_MARKS) or not any(
        (field := _FIELD.match(part)) and _is_field_name(field[1]) for part in line.text.split("\n")
    ):
        return set()
    names = (name.lower() for name in _FIELD.findall(line.text))
    return {n for name in names for n in (name, name.split()[-1]) if _is_field_name(n)}


def _is_field_name(text: str) -> bool:
    return bool(_PUBLISHING_FIELD.fullmatch(text) or _OTHER_FIELD.fullmatch(text))


def _leave_out_remnant(layout: Layout, lines: list[Passage], reason: Reason) -> None:
    """A heading such as "Preface" goes with the only text that it had."""
    rest = narrated(lines)
    is_named = any(rank_of(line.text) or gist(line.text) in layout.book_names for line in rest)
    if narrated_words(rest) <= _LONGEST_REMNANT_WORDS and not is_named:
        leave_out((line for line in rest if line.level), reason)


def leave_out_labels(layout: Layout) -> None:
    for line in layout.lines:
        if line.words > _LONGEST_LABEL_WORDS or line.left_out:
            continue
        if _POINTER_TO_NOTES.fullmatch(line.text):
            before = layout.beside(line, -1)
            is_empty = before and before.words <= 2 and gist(before.text).endswith("notes")
            leave_out([before, line] if before and is_empty else [line], Reason.LABELS)
        elif line.words <= _LONGEST_MARKED_LABEL_WORDS and has_role(line, Role.LABEL):
            leave_out([] if layout.is_title(line) else [line], Reason.LABELS)
    for chapter, edge in zip(layout.chapters, layout.edges(), strict=True):
        if appeals := [*filter(_is_an_appeal, edge)]:
            leave_out(appeals, Reason.LABELS)
            _leave_out_remnant(layout, chapter, Reason.LABELS)
    layout.leave_out_repeated(_repeated_labels(layout), Reason.LABELS)


def _is_an_appeal(line: Passage) -> bool:
    is_brief = line.words <= _LONGEST_LABEL_WORDS
    return (
        is_brief and has_link(line) and bool(_APPEAL.match(line.text)) and is_impersonal(line.text)
    )


def _repeated_labels(layout: Layout) -> list[Passage]:
    """They stand at a chapter's edge, unless they give the site's address."""
    repeats: defaultdict[str, list[Passage]] = defaultdict(list)
    chapters: defaultdict[str, set[int]] = defaultdict(set)
    for number, (chapter, edge) in enumerate(zip(layout.chapters, layout.edges(), strict=True)):
        for line in chapter:
            if line.words > (_LONGEST_LABEL_WORDS if line in edge else _SENTENCE_WORDS):
                continue
            if (line in edge or _ADDRESS.search(line.text)) and not layout.is_title(line):
                repeats[pattern := pattern_of(line.text)].append(line)
                chapters[pattern].add(number)
    fewest = max(_FEWEST_CHAPTERS, _LABELLED_SHARE * len(layout.chapters))
    return [
        line
        for pattern, lines in repeats.items()
        if len(chapters[pattern]) >= fewest
        and _SITE_WORDS.search(lines[0].text)
        and not is_narrative(lines[0].text)
        for line in lines
    ]
