"""The light and dark colours, and the style sheet that is filled with them."""

from enum import StrEnum
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

_FOLDER = Path(__file__).parent
_Role = QPalette.ColorRole


class Appearance(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


_COLOURS = {  # in the light theme, and in the dark one
    "page": ("#f8f7f5", "#1b1a1f"),
    "sidebar": ("#efede9", "#141317"),
    "card": ("#ffffff", "#25242b"),
    "hover": ("#e9e6e1", "#33313b"),
    "line": ("#e3e0da", "#33313b"),
    "edge": ("#c9c5bd", "#4b4956"),  # the border of a field or a button
    "text": ("#1f1d24", "#eeecf2"),
    "muted": ("#65616c", "#a6a2b0"),
    "faint": ("#a5a1a9", "#67646f"),  # for what is disabled
    "accent": ("#5443cf", "#ab9fff"),  # for text and lines
    "accent_fill": ("#5b4bd6", "#6857e3"),  # under white text
    "accent_hover": ("#4c3cc4", "#7565ec"),
    "accent_wash": ("#ebe8fc", "#302b52"),
    "good": ("#1b7a4b", "#62cf98"),
    "bad": ("#b3261e", "#ff9d94"),
    "bad_wash": ("#fcecea", "#40262a"),
    "white": ("#ffffff", "#ffffff"),
}
_SCHEMES = {
    Appearance.SYSTEM: Qt.ColorScheme.Unknown,
    Appearance.LIGHT: Qt.ColorScheme.Light,
    Appearance.DARK: Qt.ColorScheme.Dark,
}
_PALETTE = {
    "page": (_Role.Window,),
    "card": (_Role.Base, _Role.Button, _Role.ToolTipBase, _Role.AlternateBase),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "muted": (_Role.PlaceholderText,),
    "accent_fill": (_Role.Highlight, _Role.Accent),
    "white": (_Role.HighlightedText,),
}
_current: dict[str, str] = {}  # empty until a theme is applied


def colour(name: str) -> QColor:
    return QColor(_current.get(name) or _COLOURS[name][0])


def font(scale: float = 1.0, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    """Sizes follow the system's, so that its setting for larger text holds."""
    scaled = QApplication.font()
    scaled.setPointSizeF(scaled.pointSizeF() * scale)
    scaled.setWeight(weight)
    return scaled


def apply_theme(appearance: Appearance) -> None:
    application, hints = QApplication.instance(), QApplication.styleHints()
    assert isinstance(application, QApplication)
    hints.setColorScheme(_SCHEMES[appearance])  # for the title bar, where the system allows it
    scheme = hints.colorScheme() if appearance is Appearance.SYSTEM else _SCHEMES[appearance]
    is_dark = scheme is Qt.ColorScheme.Dark
    colours = {name: dark if is_dark else light for name, (light, dark) in _COLOURS.items()}
    if colours == _current:
        return
    _current.update(colours)
    palette = QPalette(colour("card"), colour("page"))
    for name, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, colour(name))
    application.setPalette(palette)
    sheet = Template((_FOLDER / "style.qss").read_text("utf-8"))
    application.setStyleSheet(sheet.substitute(colours, folder=_FOLDER.as_posix()))
