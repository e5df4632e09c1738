"""The window's size, theme and the like. The usual voice and folder are in the settings file."""

from contextlib import suppress

from PySide6.QtCore import QByteArray, QSettings

from audiobook.files import make_room_for_file
from audiobook.paths import state_folder
from audiobook_gui.ui.theme import Appearance

FORMAT_VERSION = 1


class WindowState:
    def __init__(self) -> None:
        path = state_folder() / "window.ini"
        with suppress(OSError):  # the window opens even if it can remember nothing
            make_room_for_file(path)
        self._file = QSettings(str(path), QSettings.Format.IniFormat)
        if self.text("version") != str(FORMAT_VERSION):
            self._file.clear()
            self.keep("version", FORMAT_VERSION)

    @property
    def appearance(self) -> Appearance:
        stored = self.text("appearance")
        return next((each for each in Appearance if each == stored), Appearance.SYSTEM)

    def text(self, name: str) -> str:
        value = self._value(name)
        return str(value) if isinstance(value, str | int) else ""

    def flag(self, name: str) -> bool:
        return self.text(name).lower() == "true"

    def data(self, name: str) -> QByteArray:
        value = self._value(name)
        return value if isinstance(value, QByteArray) else QByteArray()

    def keep(self, name: str, value: str | int | QByteArray) -> None:
        self._file.setValue(name, value)

    def flush(self) -> None:
        self._file.sync()

    def _value(self, name: str) -> object:
        try:
            return self._file.value(name)
        except RuntimeError:  # Qt could not decode a damaged value
            return None
