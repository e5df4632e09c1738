"""A tick for each kind of text that a book has, such as its tables or its code."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSizePolicy, QWidget

from audiobook.book import Kind
from audiobook.phrases import counted
from audiobook.settings import Settings
from audiobook_gui.messages import sentence_case
from audiobook_gui.ui.widgets import label

_COLUMNS = 4
_NAMES = {"authors-notes": "Authors’ notes", "non-linear": "Non-linear items"}


class KindTicks(QWidget):
    edited = Signal(object)  # the new values, by field

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Kinds of text that are read")
        self.boxes: dict[Kind, QCheckBox] = {}
        self._settings = Settings()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(6, 0, 6, 0)
        caption = label("The ticked kinds of text are read.", tone="muted")
        self._grid.addWidget(caption, 0, 0, 1, _COLUMNS)

    def display(self, kinds: Sequence[Kind], settings: Settings, locked: bool) -> None:
        self._settings = settings
        kinds = sorted(kinds, key=lambda kind: not kind.is_read_by_default)
        if kinds != [*self.boxes]:
            self._fill(kinds)
        for kind, box in self.boxes.items():
            is_chosen = kind.name in getattr(settings, _field_for(kind))
            box.setChecked(kind.is_read_by_default != is_chosen)
        self.setEnabled(not locked)
        self.setVisible(bool(kinds))

    def _fill(self, kinds: Sequence[Kind]) -> None:
        for box in self.boxes.values():
            box.hide()
            box.deleteLater()
        self.boxes = {}
        for number, kind in enumerate(kinds):
            box = QCheckBox(_NAMES.get(kind.name, sentence_case(kind.name.replace("-", " "))))
            box.setToolTip(counted(kind.word_count, "word"))
            box.clicked.connect(partial(self._toggle, kind))
            self._grid.addWidget(box, *divmod(_COLUMNS + number, _COLUMNS))
            self.boxes[kind] = box

    def _toggle(self, kind: Kind) -> None:
        field = _field_for(kind)
        self.edited.emit({field: tuple(sorted({*getattr(self._settings, field)} ^ {kind.name}))})


def _field_for(kind: Kind) -> str:
    return "exclude_kinds" if kind.is_read_by_default else "include_kinds"
