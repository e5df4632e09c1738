"""Labelled controls, each tied to one field of `Settings`."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLayout,
    QSlider,
    QStyledItemDelegate,
    QWidget,
)

from audiobook.settings import Settings
from audiobook_gui.ui.widgets import label

_CHOICE_WIDTH = 340


class Choice(QComboBox):
    """One value among several. Only the user's own picks are signalled."""

    picked = Signal(object)

    def __init__(self, name: str, options: Mapping[Any, str]) -> None:
        super().__init__(maxVisibleItems=10, minimumContentsLength=10)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setItemDelegate(QStyledItemDelegate(self))  # which obeys the style sheet
        self.setAccessibleName(name)
        self.offer(options)
        self.activated.connect(lambda: self.picked.emit(self.value))

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()]

    def offer(self, options: Mapping[Any, str]) -> None:
        self._values = list(options)
        self.clear()
        self.addItems(list(options.values()))

    def display(self, value: object) -> None:
        """A value that is not in the list, as the terminal may have set, is added to it."""
        if value not in self._values:
            self._values.append(value)
            self.addItem(str(value))
        self.setCurrentIndex(self._values.index(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the page must not change what passes under the pointer


def slider(name: str, least: int, most: int, step: int) -> QSlider:
    made = QSlider(Qt.Orientation.Horizontal)
    made.setRange(least, most)
    made.setPageStep(step)
    made.setAccessibleName(name)
    return made


def fields() -> QFormLayout:
    layout = QFormLayout()
    layout.setHorizontalSpacing(16)
    layout.setVerticalSpacing(10)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    return layout


def add_field(layout: QFormLayout, name: str, control: QWidget | QLayout) -> None:
    caption = label(name)
    caption.setMinimumWidth(caption.fontMetrics().horizontalAdvance("0" * 13))
    caption.setMinimumHeight(control.sizeHint().height())
    if isinstance(control, Choice):
        control.setMaximumWidth(_CHOICE_WIDTH)
    layout.addRow(caption, control)


class Form(QWidget):
    edited = Signal(object)  # the new values, by field

    def __init__(self) -> None:
        super().__init__()
        self.settings = Settings()
        self.controls: dict[str, QWidget] = {}
        self._displays: dict[str, Callable[[Any], None]] = {}

    def load(self, settings: Settings) -> None:
        """Show new settings. After an edit, `display` is called instead."""
        self.display(settings)

    def display(self, settings: Settings) -> None:
        self.settings = settings
        for field, display in self._displays.items():
            display(getattr(settings, field))

    def choice(self, field: str, name: str, options: Mapping[Any, str]) -> Choice:
        control = Choice(name, options)
        control.picked.connect(lambda value: self.edited.emit({field: value}))
        self.controls[field], self._displays[field] = control, control.display
        return control

    def switch(self, field: str, name: str) -> QCheckBox:
        control = QCheckBox(name)
        control.clicked.connect(lambda on: self.edited.emit({field: on}))
        self.controls[field], self._displays[field] = control, control.setChecked
        return control
