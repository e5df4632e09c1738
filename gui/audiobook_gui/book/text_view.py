"""Shows a text of any length, laying out only as much as has been scrolled to."""

import re
from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from audiobook_gui.ui.theme import font

# A paragraph, or as much of an endless one as lays out in a moment.
_PARAGRAPH = re.compile(r"(?:[^\n]|\n(?!\n)){1,3000}(?:[^\s]{0,40})")
_LETTERS_AT_ONCE = 4000


class TextView(QTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False, tabChangesFocus=True)
        self.setAccessibleName("Text")
        self.setFont(font(1.05))
        self.setAcceptDrops(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(14)
        self._rest: Iterator[str] = iter(())
        self._format = QTextBlockFormat()
        self._format.setLineHeight(118, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        self._format.setBottomMargin(10)
        self.verticalScrollBar().valueChanged.connect(self._keep_ahead)

    def display(self, text: str) -> None:
        self._rest = iter(())
        self.clear()
        self._rest = (match[0].strip() for match in _PARAGRAPH.finditer(text))
        self._extend()
        self._extend()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _keep_ahead(self) -> None:
        bar = self.verticalScrollBar()
        if bar.value() >= bar.maximum() - bar.pageStep():
            self._extend()

    def _extend(self) -> None:
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        enough = cursor.position() + _LETTERS_AT_ONCE
        cursor.beginEditBlock()
        while cursor.position() < enough and (paragraph := next(self._rest, None)) is not None:
            (cursor.insertBlock if cursor.position() else cursor.setBlockFormat)(self._format)
            cursor.insertText(paragraph.replace("\n", "\N{LINE SEPARATOR}"))
        cursor.endEditBlock()
