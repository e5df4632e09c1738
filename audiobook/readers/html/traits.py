"""What an element's tag, semantics, class and style say about the text inside it."""

import re
from functools import lru_cache

from audiobook.manuscript import Reason, Role
from audiobook.readers.html.styles import StyleSheet, font_size


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


BLOCK_TAGS = _names(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption"
    " figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main nav ol option p pre"
    " section summary table td text th tr ul"
)
TAGS_WITHOUT_TEXT = _names(
    "head title script style template desc metadata annotation annotation-xml"
)
_ITEM_TAGS = _names("li dt dd td th caption figcaption")
_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)} | {"hgroup": 6}

# `case` is the branch of an epub:switch that stands beside its default.
_LEFT_OUT_BY_TAG = {
    "rt": Reason.RUBY, "rp": Reason.RUBY, "rtc": Reason.RUBY,
    "case": Reason.HIDDEN, "audio": Reason.HIDDEN, "video": Reason.HIDDEN,
}  # fmt: skip

# Values of epub:type, role and data-type, in lower case and without "doc-" or hyphens.
_LEFT_OUT_BY_SEMANTICS = {
    Reason.COVER: _names("cover"),
    Reason.CONTENTS: _names("toc tocbrief landmarks pagelist loi lot loa lov"),
    Reason.IMPRINT: _names("copyrightpage imprint colophon imprimatur"),
    Reason.INDEX: _names("index"),
    Reason.ADVERTISING: _names("seriespage"),
    Reason.NOTES: _names("footnotes endnotes rearnotes"),
    Reason.NOTE_MARKERS: _names("noteref backlink referrer"),
    Reason.PAGE_NUMBERS: _names("pagebreak"),
    Reason.SITE: _names("sitefurniture"),  # which the reader of web pages marks
}
_NOTE_SEMANTICS = _names("footnote endnote rearnote annotation")

# Class names, in lower case and without hyphens, underscores or a number at the end.
_LEFT_OUT_BY_CLASS = {
    Reason.GUTENBERG: _names("pgboilerplate pgheader pgfooter"),
    Reason.IMPRINT: _names("copyrightpage legalnotice"),
    Reason.TRANSCRIBER: _names("transnote tnote transcribernote transcribersnote"),
    Reason.NOTES: _names("footnotes endnotes"),
    Reason.NOTE_MARKERS: _names(
        "noteref fnanchor fnref footnoteref footnoteback footnotebackref footnotelink"
        " footnoteanchor endnoteref idfootnotelink idfootnoteanchor idendnotelink idendnoteanchor"
        " sdfootnoteanc sdfootnotesym msofootnotereference"
    ),
    Reason.PAGE_NUMBERS: _names("pagenum pageno pagenumber pagenr pgnum xebookmakerpageno"),
    Reason.LINE_NUMBERS: _names("lnum linenum lineno linenumber versenum versenumber"),
    Reason.CODE_LINE_NUMBERS: _names("linenos"),
}
_ROLES_BY_TAG = {"blockquote": Role.QUOTATION, "aside": Role.SIDEBAR, "nav": Role.NAVIGATION}
# Semantics and class names, spelled as above.
_ROLES_BY_NAME = {
    Role.SIDEBAR: _names("sidebar callout"),
    Role.PULL_QUOTE: _names("pullquote pullout pq liftout liftquote exergue"),
    Role.NAVIGATION: _names(
        "navigation nav navbar navlinks navbuttons navheader navfooter chapternav postnavigation"
        " breadcrumb breadcrumbs pager pagination wsheader modindextable modindexjumpbox"
    ),
    Role.CONTROL: _names("headerlink linktarget viewcodelink viewcodeback mweditsection"),
    Role.LABEL: _names("landmark sronly screenreadertext visuallyhidden endnotelink"),
    Role.RUNNING_HEAD: _names("runninghead runningheader runningfoot runningfooter runhead"),
    Role.PARAGRAPH_NUMBER: _names("ocn pnum parnum paranum paranumber paragraphnumber folio"),
    Role.ORNAMENT: _names(
        "ornament orn dingbat dingbats fleuron culdelampe tailpiece dinkus separator divider"
        " glyph vignette scenebreak spacebreak sectionbreak transition"
    ),
    Role.AUTHORS_NOTE: _names(
        "authornote authornotes authorsnote authorsnotes authornoteportlet authornotescontainer"
        " wiauthornotes fffchapternotes fffheadnotes ffffootnotes"
    ),
    Role.LICENCE: _names("license licence licensecontainer licensebanner copyright rights"),
}
_SYMBOL_FONT = re.compile("dings|dingbat|ornament|fleuron")
_MATTER_BY_SEMANTICS = {"frontmatter": Reason.FRONT_MATTER, "backmatter": Reason.BACK_MATTER}
_MATH_CLASSES = _names("math mathtex mathjax mathinline mathdisplay arithmatex latex tex")
_INLINE_PAGE_CLASSES = _names("page pagebreak pb newpage")  # on a block, these only start a page
_NOTE_CLASSES = _names("footnote endnote fnote idfootnote idendnote sdfootnote")
_DROP_CAPITAL_CLASSES = _names("dropcap dropcaps lettrine capitular capolettera")
_STANZA_CLASSES = _names("stanza linegroup lg strophe")
_SCENE_BREAK_CLASSES = _names("scenebreak spacebreak sectionbreak transition")
_BOLD_WEIGHTS = _names("bold 700 800 900")


class Traits:
    def __init__(
        self, tag: str, types: str, class_names: str, inline: str, hidden: bool, sheet: StyleSheet
    ) -> None:
        semantics = set(re.sub(r"doc-|-", "", types.lower()).split())
        classes = set(re.sub(r"[-_]|\d+\b", "", class_names.lower()).split())
        style = sheet.style(tag, class_names, inline)
        is_block = tag in BLOCK_TAGS
        reasons = [
            _LEFT_OUT_BY_TAG.get(tag),
            *(reason for reason, names in _LEFT_OUT_BY_SEMANTICS.items() if names & semantics),
            *(reason for reason, names in _LEFT_OUT_BY_CLASS.items() if names & classes),
            Reason.PAGE_NUMBERS if not is_block and classes & _INLINE_PAGE_CLASSES else None,
            Reason.HIDDEN if hidden or style.get("display") == "none" else None,
        ]
        is_initial = style.get("float") == "left" or bool(classes & _DROP_CAPITAL_CLASSES)
        self.tag = tag
        self.is_block = is_block
        # This is an inline element that its style puts on a line of its own.
        self.is_line = not is_block and style.get("display") == "block" and not is_initial
        # KaTeX draws each formula a second time, beside its MathML.
        self.has_text = tag not in TAGS_WITHOUT_TEXT and "katexhtml" not in classes
        self.heading_level = _HEADING_LEVELS.get(tag, 0)
        self.is_preformatted = tag == "pre" or style.get("white-space") == "pre"
        self.is_stanza = is_block and tag != "p" and bool(classes & _STANZA_CLASSES)
        self.is_item = tag in _ITEM_TAGS
        self.is_scene_break = tag == "hr" or (is_block and bool(classes & _SCENE_BREAK_CLASSES))
        self.is_note = bool(semantics & _NOTE_SEMANTICS or classes & _NOTE_CLASSES)
        self.may_be_drop_capital = is_initial
        self.is_set_aside = self.is_line or style.get("float") in ("left", "right")
        self.is_raised = tag == "sup" or style.get("vertical-align") == "super"
        self.is_lowered = tag == "sub" or style.get("vertical-align") == "sub"
        self.is_math = bool(classes & _MATH_CLASSES)
        self.matter = tuple(
            kind for name, kind in _MATTER_BY_SEMANTICS.items() if name in semantics
        )
        self.is_bold = tag in ("b", "strong") or style.get("font-weight") in _BOLD_WEIGHTS
        self.size = 1.2 if tag == "big" else font_size(style)
        self.left_out = next(filter(None, reasons), None)
        roles = [
            _ROLES_BY_TAG.get(tag),
            *(role for role, names in _ROLES_BY_NAME.items() if names & (semantics | classes)),
            Role.ORNAMENT if _SYMBOL_FONT.search(style.get("font-family", "")) else None,
        ]
        self.roles = frozenset(filter(None, roles))


_traits = lru_cache(maxsize=4096)(Traits)


def traits_of(tag: str, attributes: dict[str, str], sheet: StyleSheet) -> Traits:
    get = attributes.get
    types = f"{get('type', '')} {get('role', '')} {get('data-type', '')}"
    return _traits(tag, types, get("class", ""), get("style", ""), "hidden" in attributes, sheet)
