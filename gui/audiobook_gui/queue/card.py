"""Draws one job. Rows are painted rather than made of widgets, so a thousand cost no more."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from audiobook.jobs.job import Status
from audiobook_gui.queue.actions import BUTTONS, Action
from audiobook_gui.queue.captions import Caption
from audiobook_gui.queue.model import COVER_HEIGHT, JobModel
from audiobook_gui.ui.covers import paint_cover
from audiobook_gui.ui.icons import paint_glyph
from audiobook_gui.ui.table import Index
from audiobook_gui.ui.theme import colour, font

GAP = 8
_PADDING = 12
_COVER_WIDTH = COVER_HEIGHT * 2 // 3
_GLYPH_WIDTH = 24
_BAR_WIDTH = 140
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignTop
_ONE_LINE = Qt.TextFlag.TextSingleLine | Qt.AlignmentFlag.AlignVCenter


class JobCard(QStyledItemDelegate):
    def __init__(self, view: QListView, model: JobModel) -> None:
        super().__init__(view)
        self._view, self._model = view, model
        self._metrics = QFontMetrics(font())
        self._line = self._metrics.height() + 4
        self._height = max(COVER_HEIGHT, 3 * self._line) + 2 * _PADDING + GAP
        self.hovered: tuple[int, Action | None] = (-1, None)  # a row, and a button on it

    def buttons(self, row: int, place: QRect) -> dict[Action, QRect]:
        places, right = {}, place.right() - _PADDING
        side = self._metrics.height() + 14
        top = place.top() + (self._height - GAP - side) // 2
        for action in reversed(BUTTONS[self._model.jobs[row].status]):
            text_width = max(self._metrics.horizontalAdvance(action.text) + 28, 72)
            width = side if action.glyph else text_width
            places[action] = QRect(right - width, top, width, side)
            right -= width + 6
        return places

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        size = QSize(self._view.viewport().width(), self._height)
        if self._model.jobs[index.row()].status is Status.FAILED:
            room = self._text_place(index.row(), QRect(0, 0, size.width(), size.height()))
            reason = self._model.caption(index.row()).state
            lines = self._metrics.boundingRect(
                room.adjusted(_GLYPH_WIDTH, 0, 0, 0), _WRAPPED, reason
            )
            size += QSize(0, lines.height() - self._metrics.height())
        return size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, place = index.row(), option.rect
        words = self._model.caption(row)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(place)
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        focused = bool(option.state & QStyle.StateFlag.State_HasFocus)
        edge = "accent" if selected else "edge" if focused or row == self.hovered[0] else "line"
        _box(painter, place.adjusted(0, 0, 0, -GAP), "card", edge, 10)
        cover = QRect(place.x() + _PADDING, place.y() + _PADDING, _COVER_WIDTH, COVER_HEIGHT)
        paint_cover(painter, cover, self._model.cover_of(self._model.jobs[row]), words.title)
        self._paint_words(painter, self._text_place(row, place), words)
        for action, button in self.buttons(row, place).items():
            self._paint_button(painter, button, action, self.hovered == (row, action))
        painter.restore()

    def _text_place(self, row: int, place: QRect) -> QRect:
        top = (self._height - GAP - 3 * self._line) // 2
        room = place.adjusted(_PADDING + _COVER_WIDTH + 16, top, 0, -GAP)
        room.setRight(min(button.left() for button in self.buttons(row, place).values()) - 16)
        return room

    def _paint_words(self, painter: QPainter, room: QRect, words: Caption) -> None:
        line = QRect(room.x(), room.y(), room.width(), self._line)
        _write(painter, line, words.title, "text", font(1.1, QFont.Weight.DemiBold))
        _write(painter, line.translated(0, self._line), words.facts, "muted", font())
        line.translate(0, 2 * self._line)
        if words.glyph:
            paint_glyph(
                painter, words.glyph, words.ink, QRect(line.topLeft(), QSize(16, self._line))
            )
            line.adjust(_GLYPH_WIDTH, 0, 0, 0)
        if words.progress is not None:
            bar = QRect(line.x(), line.center().y() - 2, _BAR_WIDTH, 6)
            _box(painter, bar, "hover", "hover", 3)
            bar.setWidth(max(6, round(_BAR_WIDTH * words.progress)))
            fill = "accent" if words.ink == "text" else "faint"
            _box(painter, bar, fill, fill, 3)
            line.adjust(_BAR_WIDTH + 10, 0, 0, 0)
        if words.ink == "bad":
            painter.setPen(colour("bad"))
            painter.drawText(line.adjusted(0, 2, 0, room.height()), _WRAPPED, words.state)
        else:
            _write(painter, line, words.state, words.ink, font())

    def _paint_button(self, painter: QPainter, place: QRect, action: Action, hovered: bool) -> None:
        fill = "hover" if hovered else "card"
        _box(painter, place, fill, fill if action.glyph else "edge", 7)
        if action.glyph:
            paint_glyph(painter, action.glyph, "muted", place)
        else:
            painter.setPen(colour("text"))
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, action.text)


def _box(painter: QPainter, place: QRect, fill: str, edge: str, radius: int) -> None:
    painter.setBrush(colour(fill))
    painter.setPen(QPen(colour(edge), 1))
    painter.drawRoundedRect(QRectF(place).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)


def _write(painter: QPainter, place: QRect, text: str, ink: str, face: QFont) -> None:
    painter.setFont(face)
    painter.setPen(colour(ink))
    fitted = QFontMetrics(face).elidedText(text, Qt.TextElideMode.ElideRight, place.width())
    painter.drawText(place, _ONE_LINE, fitted)
