"""Takes a page's own text from PDFium, as lines with their places and sizes."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from audiobook.manuscript import Reason
from audiobook.readers.pdf.page import DROP_CAPITAL_RATIO, LOWER, RAISE, Line, Page

_WIDE_SPACE_HEIGHTS = 0.8  # a space wider than this may be the gap between two columns
_SAME_LINE_HEIGHTS = 0.6  # between the middles of two words
_SUPERSCRIPT_RISE_EMS = (0.15, 0.8)
_MOST_TILT_DEGREES = 10
_SIZE_SAMPLES = 3  # words of a line
_DIRECTION_SAMPLES = 25  # words, from the start of a page
_SAMPLED_CHARACTERS = 1500
_MOST_STAMP_CHARACTERS = 200  # of the text that a scanner or a library adds to a picture
_LEAST_PICTURE_SHARE = 0.5  # of a page's area
_FEWEST_DRAWN_LETTERS = 300  # shapes on a page whose text was turned into outlines
_MOST_UNREADABLE_SHARE = 0.3  # of a page's characters
_INVISIBLE = 3  # the rendering mode of text that OCR has laid over a scan

# PDFium puts one of these in place of a hyphen that ends a line, and no line break after it.
_LINE_END_HYPHENS = "\x02\ufffe"
_WORD = re.compile(rf"[^\s{_LINE_END_HYPHENS}]+[{_LINE_END_HYPHENS}]?|[{_LINE_END_HYPHENS}]")
_LINE = re.compile(rf"\S[^\r\n{_LINE_END_HYPHENS}]*[{_LINE_END_HYPHENS}]?")
_OPENING_QUOTES = '“‘"«„'
_MAY_BE_RAISED = re.compile(r"[\d*†‡§¶]")
_UNREADABLE = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
# TeX's older fonts draw an accent, and then the letter under it.
_ACCENTS = {
    "´": "\u0301",
    "`": "\u0300",
    "¨": "\u0308",
    "ˆ": "\u0302",
    "˜": "\u0303",
    "¸": "\u0327",
}
_LOOSE_ACCENT = re.compile(r"([¨ˆ˜¸]|(?<=\w\w)[´`](?=[aeıou]))([A-Za-zı])")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|cmbx|sfbx|-medi$", re.IGNORECASE)
_CLEANED: dict[int, str] = {
    **{
        ligature: unicodedata.normalize("NFKC", chr(ligature)) for ligature in range(0xFB00, 0xFB07)
    },
    **dict.fromkeys(map(ord, _LINE_END_HYPHENS), "-"),
    **dict.fromkeys(map(ord, "\uf0a7\uf0b7"), "•"),  # as Word's symbol fonts encode bullets
}

Box = tuple[float, float, float, float]  # left, top, right, bottom


def read_page(source: pdfium.PdfPage, index: int) -> Page:
    page = Page(index)
    with closing(source.get_textpage()) as text_page:
        layer = _Layer(text_page, source.get_bbox())
        is_garbled = len(_UNREADABLE.findall(layer.text)) > _MOST_UNREADABLE_SHARE * len(layer.text)
        if not is_garbled:
            layer.fill(page)
    letters = sum(len(line.text) for line in page.lines)
    is_bare = letters <= _MOST_STAMP_CHARACTERS and not page.is_recognised
    page.is_picture = is_garbled or (is_bare and _is_mostly_picture(source))
    return page


def _is_mostly_picture(source: pdfium.PdfPage) -> bool:
    area = shapes = 0
    for part in source.get_objects(max_depth=1):
        if part.type in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM):
            left, bottom, right, top = part.get_bounds()
            area += (right - left) * (top - bottom) * _holds_an_image(source, part)
        shapes += part.type == raw.FPDF_PAGEOBJ_PATH
    page_area: float = math.prod(source.get_size())
    return area >= _LEAST_PICTURE_SHARE * page_area or shapes >= _FEWEST_DRAWN_LETTERS


def _holds_an_image(source: pdfium.PdfPage, part: pdfium.PdfObject) -> bool:
    image = raw.FPDF_PAGEOBJ_IMAGE
    return part.type == image or any(source.get_objects([image], form=part))


class _Layer:
    """Measures words and not letters, for speed."""

    def __init__(self, text_page: pdfium.PdfTextPage, visible: Box) -> None:
        self._handle = text_page.raw
        self._rectangle, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font_name = ctypes.create_string_buffer(256)
        count = text_page.count_chars()
        self.text: str = text_page.get_text_range()
        if len(self.text) != count:  # so that an index into the text is one of PDFium's too
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            self.text = "".join(chr(code if code < 0x110000 else 0) for code in codes)
        starts = [word.start() for word in _WORD.finditer(self.text[:_SAMPLED_CHARACTERS])]
        samples = starts[:: len(starts) // _DIRECTION_SAMPLES + 1]
        turns = Counter(round(self._degrees(index) / 90) % 4 for index in samples)
        self._quarter_turns = max(turns, key=turns.__getitem__, default=0)
        self._is_recognised = 2 * sum(map(self._is_invisible, samples)) > len(samples)
        self._visible = self._upright(*visible)

    def fill(self, page: Page) -> None:
        left, top, right, bottom = self._visible
        page.top, page.is_recognised = -top, self._is_recognised
        for is_turned, group in groupby(self._lines(), key=lambda found: found[1]):
            texts = []
            for line, _ in group:
                if not (line.right > left and line.left < right and top < line.baseline <= bottom):
                    page.left_out.append((Reason.OFF_THE_PAGE, line.text))
                elif is_turned:
                    texts.append(line.text)
                else:
                    line.baseline -= top
                    page.lines.append(line)
            if texts:
                page.turned.append(" ".join(texts))

    def _lines(self) -> Iterator[tuple[Line, bool]]:
        """Each line, and whether it runs in another direction than the page."""
        words: list[tuple[int, int]] = []
        start = right = middle = height = 0.0
        for first, end, (left, top, last_right, bottom) in self._words():
            tall = height if height > bottom - top else bottom - top  # `max` is slow for each word
            goes_on = (
                -tall < left - right < _WIDE_SPACE_HEIGHTS * tall
                and abs((top + bottom) / 2 - middle) < _SAME_LINE_HEIGHTS * tall
                and not (0 < len(words) <= 2 and self._is_drop_capital(words[-1][1] - 1, first))
            )
            if words and not goes_on:
                yield from self._line(words, start, right)
                words = []
            if not words:
                start = left
            words.append((first, end))
            right, middle, height = last_right, (top + bottom) / 2, bottom - top
        if words:
            yield from self._line(words, start, right)

    def _words(self) -> Iterator[tuple[int, int, Box]]:
        box_of = self._box
        for first, end in self._stretches():
            left, top, right, bottom = box_of(first)
            if end - first > 1:
                _, last_top, right, last_bottom = box_of(end - 1)
                is_uneven = bottom - top > DROP_CAPITAL_RATIO * (last_bottom - last_top)
                if (
                    (is_uneven and self._is_drop_capital(first, end - 1))
                    or last_top > bottom
                    or right < left
                ):
                    yield from self._pieces(first, end)
                    continue
            yield first, end, (left, top, right, bottom)

    def _stretches(self) -> Iterator[tuple[int, int]]:
        """Each word's range, or a whole line's if it is drawn in one piece and holds no number."""
        for line in _LINE.finditer(self.text):
            first, end = line.span()
            is_one_piece = raw.FPDFText_CountRects(self._handle, first, end - first) == 1
            if is_one_piece and "  " not in line[0] and not _MAY_BE_RAISED.search(line[0]):
                yield first, first + len(line[0].rstrip())
            else:
                yield from (word.span() for word in _WORD.finditer(self.text, first, end))

    def _pieces(self, first: int, end: int) -> Iterator[tuple[int, int, Box]]:
        """Parts a word that PDFium ran together from a drop capital, or from two lines."""
        left, top, right, bottom = self._box(first)
        for index in range(first + 1, end) if not self._is_turned(first) else ():
            box = self._box(index)
            is_dropped = self.text[index].isalpha() and self._is_drop_capital(index - 1, index)
            if is_dropped or box[1] > bottom:
                yield first, index, (left, top, right, bottom)
                first, (left, top, right, bottom) = index, box
            right = max(right, box[2])
        yield first, end, (left, top, right, bottom)

    def _is_drop_capital(self, index: int, following: int) -> bool:
        is_capital = self.text[index].isupper() or self.text[index] in _OPENING_QUOTES
        return is_capital and self._size(index) > DROP_CAPITAL_RATIO * self._size(following)

    def _line(
        self, words: list[tuple[int, int]], left: float, right: float
    ) -> Iterator[tuple[Line, bool]]:
        samples = [first for first, _ in words[:: math.ceil(len(words) / _SIZE_SAMPLES)]]
        size, typical = sorted((self._size(index), index) for index in samples)[len(samples) // 2]
        baseline = self._baseline(typical)
        text = self.text[words[0][0] : words[-1][1]]
        if _MAY_BE_RAISED.search(text) and not self._is_recognised:
            text = "".join(self._with_superscripts(words, baseline, size))
        else:
            text = _cleaned(text)
        if text := " ".join(text.split()):
            is_bold = all(map(self._is_bold, samples))
            yield Line(text, left, right, baseline, size, is_bold), self._is_turned(typical)

    def _with_superscripts(
        self, words: list[tuple[int, int]], baseline: float, size: float
    ) -> Iterator[str]:
        least, most = (ems * size for ems in _SUPERSCRIPT_RISE_EMS)

        def is_raised(index: int) -> bool:
            return least < baseline - self._baseline(index) < most

        previous_end = words[0][0]
        for first, end in words:
            yield " " * (first > previous_end)
            previous_end = end
            if not _MAY_BE_RAISED.search(self.text, first, end):
                yield _cleaned(self.text[first:end])
                continue
            for raised, indexes in groupby(range(first, end), key=is_raised):
                text = _cleaned("".join(self.text[index] for index in indexes))
                yield f"{RAISE}{text}{LOWER}" if raised and text else text

    def _box(self, index: int) -> Box:
        box = self._rectangle
        raw.FPDFText_GetLooseCharBox(self._handle, index, box)
        if self._quarter_turns:
            return self._upright(box.left, box.bottom, box.right, box.top)
        return box.left, -box.top, box.right, -box.bottom

    def _baseline(self, index: int) -> float:
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        x, y = self._x.value, self._y.value
        return (-y, x, y, -x)[self._quarter_turns]

    def _upright(self, left: float, bottom: float, right: float, top: float) -> Box:
        """From the file's coordinates to those in which the text runs right and then down."""
        return (
            (left, -top, right, -bottom),
            (bottom, left, top, right),
            (-right, bottom, -left, top),
            (-top, -right, -bottom, -left),
        )[self._quarter_turns]

    def _size(self, index: int) -> float:
        """Many producers set all type at one point, and scale it."""
        raw.FPDFText_GetMatrix(self._handle, index, self._matrix)
        a, b, c, d = self._matrix.a, self._matrix.b, self._matrix.c, self._matrix.d
        scale = abs(a * d - b * c) / (math.hypot(a, b) or 1)
        points: float = abs(raw.FPDFText_GetFontSize(self._handle, index)) * scale
        if not 1 <= points < math.inf:  # as in a bitmap font, whose letters carry their own scale
            _, top, _, bottom = self._box(index)
            points = max(1.0, bottom - top)
        return round(points, 1)

    def _degrees(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._handle, index, self._matrix)
        return math.degrees(math.atan2(self._matrix.b, self._matrix.a))

    def _is_turned(self, index: int) -> bool:
        tilt = (self._degrees(index) - 90 * self._quarter_turns + 180) % 360 - 180
        return abs(tilt) > _MOST_TILT_DEGREES

    def _is_bold(self, index: int) -> bool:
        name = self._font_name
        name.value = b""
        raw.FPDFText_GetFontInfo(self._handle, index, name, len(name), None)
        return bool(_BOLD_FONT.search(name.value))

    def _is_invisible(self, index: int) -> bool:
        text_object = raw.FPDFText_GetTextObject(self._handle, index)
        return bool(raw.FPDFTextObj_GetTextRenderMode(text_object) == _INVISIBLE)


def _accented(found: re.Match[str]) -> str:
    letter = found[2].replace("ı", "i")
    return unicodedata.normalize("NFC", letter + _ACCENTS[found[1]])


def _cleaned(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    whole = _LOOSE_ACCENT.sub(_accented, whole)
    return _UNREADABLE.sub("", whole.translate(_CLEANED))
