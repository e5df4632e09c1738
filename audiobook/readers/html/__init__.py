"""Reads HTML into a manuscript, for every format that holds HTML or can be turned into it."""

import re
from collections.abc import Callable, Collection
from pathlib import Path

from lxml import etree

from audiobook.book import Metadata
from audiobook.errors import BookError
from audiobook.manuscript import SCATTERED, Hint, Manuscript, Reason, Role
from audiobook.readers.builder import SOLE_DOCUMENT, Context, PassageBuilder
from audiobook.readers.html.formulae import (
    mathml_formula,
    pictured_formula,
    prefer_mathml,
    typed_formula,
)
from audiobook.readers.html.listings import ListingFinder
from audiobook.readers.html.lists import item_labels
from audiobook.readers.html.markup import (
    Element,
    MarkupError,
    attributes_of,
    parse_html,
    resolve,
    tag_of,
    text_in_order,
    text_of,
)
from audiobook.readers.html.pictures import initial_in, words_in
from audiobook.readers.html.ruby import swap_unreadable_bases
from audiobook.readers.html.styles import StyleSheet
from audiobook.readers.html.tables import TableRecorder
from audiobook.readers.html.traits import BLOCK_TAGS, TAGS_WITHOUT_TEXT, Traits, traits_of
from audiobook.structure.language import standard_tag

_MUST_BE_SHORT = (Reason.PAGE_NUMBERS, Reason.LINE_NUMBERS, Reason.NOTE_MARKERS)
_NUMBER_OR_SIGN = re.compile(
    r"\W*(?:(?:[^\W\d]{1,8}\W{1,2})?[ivxlcdm]+|(?:[^\W\d]{1,8}\W{0,2})?\d+\w?(?:\W{1,2}\d+)?"
    r"|\w?|back|return)\W*",
    re.IGNORECASE,
)
_LINE_ENDINGS = BLOCK_TAGS | {"br"}
_CAPITAL = re.compile(r"\W?[^\W\d_]['’]?")


def read_html(path: Path, body: str, metadata: Metadata) -> Manuscript:
    """The manuscript of a book that is one page of HTML. `path` is for messages."""
    manuscript = Manuscript(metadata, html=body)
    try:
        root = parse_body(body)
    except MarkupError as error:
        raise BookError(f"{path} cannot be read: {error}. Mend the HTML in it.") from error
    Extractor(manuscript, SOLE_DOCUMENT, StyleSheet(), resolve).extract(root)
    return manuscript


def parse_body(body: str) -> Element:
    root = parse_html(f"<body>{body}")
    # A writer may have meant <title> or <template> as something else, so their text is listed.
    for element in list(root.iter(*TAGS_WITHOUT_TEXT)):
        element.tag = "span"
        element.attrib.clear()
        element.set("hidden", "")
    return root


class Extractor:
    """Walks one document's tree, and adds all its visible text to a manuscript."""

    def __init__(
        self,
        manuscript: Manuscript,
        document: str,
        sheet: StyleSheet,
        locate: Callable[[str, str], str | None],
        chapter_addresses: Collection[str] = (),
    ) -> None:
        """`locate` turns a document's name and a link in it into an address."""
        self._builder = PassageBuilder(manuscript, document)
        self._document = document
        self._sheet = sheet
        self._locate = locate
        self._chapter_addresses = chapter_addresses
        self._labels: dict[Element, str] = {}  # of the items of ordered lists
        self._tables = TableRecorder(manuscript)
        self._listings = ListingFinder()

    def extract(self, root: Element) -> None:
        swap_unreadable_bases(root)
        prefer_mathml(root)
        context = Context()
        open_elements: list[tuple[Traits, Context]] = []
        math_depth = 0  # how many of the open elements have a class for mathematics
        walk = etree.iterwalk(root, events=("start", "end"), tag="*")
        for event, element in walk:
            if event == "start":
                attributes = attributes_of(element)
                traits = traits_of(tag_of(element), attributes, self._sheet)
                open_elements.append((traits, context))
                self._cross_edge(traits, context)
                context = self._inside(element, traits, attributes, context)
                self._add_anchors(traits, attributes)
                self._tables.start(traits.tag, attributes)
                math_depth += traits.is_math
                if self._add_formula(element, traits.tag, math_depth > 0, context):
                    walk.skip_subtree()
                else:
                    self._open(element, traits, attributes, context)
                    self._add_text(element.text, math_depth > 0, context)
            else:
                traits, context = open_elements.pop()
                if traits.may_be_drop_capital and _is_one_capital(element):
                    self._builder.hold_for_rest_of_word()
                self._cross_edge(traits, context)
                if traits.tag == "li":
                    self._builder.label_next_passage("")
                self._tables.end(traits.tag)
                math_depth -= traits.is_math
                self._add_text(element.tail, math_depth > 0, context)
        self._builder.end_document()

    def _add_formula(self, element: Element, tag: str, in_math: bool, context: Context) -> bool:
        """Whether the element is a formula, which is then added as a whole."""
        formula = None
        if tag == "math":
            formula = mathml_formula(element)
        elif tag == "img":
            formula = pictured_formula(element.get("alt", ""), in_math)
        if formula:
            self._builder.add_formula(formula, text_in_order(element), context)
        return bool(formula)

    def _add_text(self, text: str | None, in_math: bool, context: Context) -> None:
        if in_math and text and (formula := typed_formula(text)):
            self._builder.add_formula(formula, text, context)
        else:
            self._builder.add_text(text, context)

    def _cross_edge(self, traits: Traits, outer: Context) -> None:
        stands_apart = traits.heading_level or traits.is_note or traits.left_out
        if traits.is_line or (traits.is_block and outer.in_stanza and not stands_apart):
            self._builder.break_line(outer)
        elif traits.is_block:
            self._builder.end_passage()

    def _inside(
        self, element: Element, traits: Traits, attributes: dict[str, str], outer: Context
    ) -> Context:
        cut, left_out, note = outer.cut, outer.left_out, outer.note
        reason = _confirmed_reason(element, traits)
        if traits.is_block and reason not in SCATTERED:
            left_out = left_out or reason
        else:
            cut = cut or reason
        # A list of notes need not label its items.
        is_listed_note = outer.left_out is Reason.NOTES and traits.tag in ("li", "aside")
        if note is None and traits.is_block and (traits.is_note or is_listed_note):
            left_out, note = Reason.NOTES, []
        href = attributes.get("href") if traits.tag == "a" else None
        alphabet = attributes.get("alphabet", outer.alphabet)
        roles = traits.roles | {Role.LINK} if href else traits.roles
        return Context(
            has_text=outer.has_text and traits.has_text,
            language=standard_tag(attributes["lang"]) if "lang" in attributes else outer.language,
            link=self._locate(self._document, href) if href else outer.link,
            raised=outer.raised or traits.is_raised,
            alphabet=alphabet,
            hint=outer.hint or _hint_of(element, attributes.get("ph"), alphabet),
            cut=cut,
            left_out=left_out,
            note=note,
            heading_level=traits.heading_level or outer.heading_level,
            is_preformatted=outer.is_preformatted or traits.is_preformatted,
            in_stanza=outer.in_stanza or traits.is_stanza,
            in_item=outer.in_item or traits.is_item,
            size=traits.size or outer.size,
            is_bold=outer.is_bold or traits.is_bold,
            roles=outer.roles | roles if roles else outer.roles,
            lowered=outer.lowered or traits.is_lowered,
            listing=self._listings.inside(element, traits, outer.listing),
            excludable=outer.excludable + traits.matter,
        )

    def _add_anchors(self, traits: Traits, attributes: dict[str, str]) -> None:
        builder = self._builder
        for name in (attributes.get("id"), traits.tag == "a" and attributes.get("name")):
            if name:
                address = f"{self._document}#{name}"
                if address in self._chapter_addresses and builder.is_at_line_start:
                    builder.end_passage()
                builder.add_anchor(address)

    def _open(
        self, element: Element, traits: Traits, attributes: dict[str, str], context: Context
    ) -> None:
        builder = self._builder
        if not context.has_text:
            return
        if traits.is_scene_break:
            builder.break_scene(context)
        elif traits.tag == "br" and builder.is_at_line_start and not context.heading_level:
            builder.end_passage()  # an empty line
        elif traits.tag == "br":
            builder.break_line(context)
        elif traits.tag == "img" and attributes.get("alt"):
            self._add_picture(element, context)
        elif traits.tag in ("ol", "li"):
            self._count_items(element, traits.tag)

    def _count_items(self, element: Element, tag: str) -> None:
        if tag == "ol":
            self._labels.update(item_labels(element, self._sheet))
        else:
            self._builder.label_next_passage(self._labels.pop(element, ""))

    def _add_picture(self, image: Element, context: Context) -> None:
        before = self._builder.end_of_line
        if initial := initial_in(image, before):
            self._builder.add_pictured_text(initial, context)
            self._builder.hold_for_rest_of_word()
        elif not (context.cut or context.link or context.left_out) and (
            words := words_in(image, before, self._sheet)
        ):
            self._builder.add_pictured_text(words, context)


def _confirmed_reason(element: Element, traits: Traits) -> Reason | None:
    """The markup's reason to leave an element out, unless its text is plainly something else."""
    is_inline_note = traits.is_note and not traits.is_block
    if not is_inline_note and traits.left_out not in _MUST_BE_SHORT:
        return traits.left_out
    text = text_of(element)
    is_short = len(text) < 20 and _NUMBER_OR_SIGN.fullmatch(text)
    if is_inline_note:
        return Reason.NOTE_MARKERS if is_short else Reason.NOTES
    return traits.left_out if is_short else None


def _is_one_capital(element: Element) -> bool:
    text = text_of(element)
    return text.isupper() and bool(_CAPITAL.fullmatch(text))


def _hint_of(element: Element, phonemes: str | None, alphabet: str) -> Hint | None:
    # Text on several lines may become several blocks, and each would say all of the phonemes.
    if not phonemes or any(tag_of(inner) in _LINE_ENDINGS for inner in element.iterdescendants()):
        return None
    ipa = as_ipa(phonemes, alphabet)
    return Hint(ipa) if ipa else None


def as_ipa(phonemes: str, alphabet: str) -> str | None:
    """None for a vendor's own alphabet."""
    phonemes = " ".join(phonemes.split()).strip("/[] ")
    match alphabet.strip().lower():
        case "ipa":
            return phonemes
        case "x-sampa":
            from phonecodes.phonecodes import xsampa2ipa

            # Publishers mark stress with an apostrophe, as dictionaries do. X-SAMPA wants a quote.
            return str(xsampa2ipa(phonemes.replace("'", '"'), None))
    return None
