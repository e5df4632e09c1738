"""The light and dark colours, and the style sheet that is filled with them."""

from dataclasses import asdict, dataclass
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


@dataclass(frozen=True)
class Colours:
    page: str
    sidebar: str
    card: str
    hover: str
    line: str
    edge: str  # of a field or a button
    text: str
    muted: str
    faint: str  # of what is disabled
    accent: str  # as text, or a line
    accent_fill: str  # under white text
    accent_hover: str
    accent_wash: str
    good: str
    bad: str
    bad_wash: str
    white: str = "#ffffff"


LIGHT = Colours(
    page="#f8f7f5",
    sidebar="#efede9",
    card="#ffffff",
    hover="#e9e6e1",
    line="#e3e0da",
    edge="#c9c5bd",
    text="#1f1d24",
    muted="#65616c",
    faint="#a5a1a9",
    accent="#5443cf",
    accent_fill="#5b4bd6",
    accent_hover="#4c3cc4",
    accent_wash="#ebe8fc",
    good="#1b7a4b",
    bad="#b3261e",
    bad_wash="#fcecea",
)
DARK = Colours(
    page="#1b1a1f",
    sidebar="#141317",
    card="#25242b",
    hover="#33313b",
    line="#33313b",
    edge="#4b4956",
    text="#eeecf2",
    muted="#a6a2b0",
    faint="#67646f",
    accent="#ab9fff",
    accent_fill="#6857e3",
    accent_hover="#7565ec",
    accent_wash="#302b52",
    good="#62cf98",
    bad="#ff9d94",
    bad_wash="#40262a",
)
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
_current: Colours | None = None


def colour(name: str) -> QColor:
    """A field of the current `Colours`."""
    return QColor(getattr(_current or LIGHT, name))


def font(scale: float = 1.0, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    """Sizes follow the system's, so that its setting for larger text holds."""
    scaled = QApplication.font()
    scaled.setPointSizeF(scaled.pointSizeF() * scale)
    scaled.setWeight(weight)
    return scaled


def apply_theme(appearance: Appearance) -> None:
    global _current
    application, hints = QApplication.instance(), QApplication.styleHints()
    assert isinstance(application, QApplication)
    hints.setColorScheme(_SCHEMES[appearance])  # for the title bar, where the system allows it
    scheme = hints.colorScheme() if appearance is Appearance.SYSTEM else _SCHEMES[appearance]
    colours = DARK if scheme is Qt.ColorScheme.Dark else LIGHT
    if colours is _current:
        return
    _current = colours
    palette = QPalette(colour("card"), colour("page"))
    for name, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, colour(name))
    application.setPalette(palette)
    sheet = Template((_FOLDER / "style.qss").read_text("utf-8"))
    application.setStyleSheet(sheet.substitute(asdict(colours), folder=_FOLDER.as_posix()))
