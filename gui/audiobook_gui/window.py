"""The window: a sidebar, the pages beside it, and a drop anywhere on it."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QMargins, QSize, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeySequence,
)
from PySide6.QtWidgets import (
    QApplication,
    QButtonGroup,
    QFrame,
    QMainWindow,
    QStackedWidget,
    QWidget,
)

from audiobook.jobs.job import Job
from audiobook.phrases import counted
from audiobook_gui import desktop
from audiobook_gui.background.client import Background
from audiobook_gui.background.preview import Preview
from audiobook_gui.book.page import BookPage
from audiobook_gui.choices.defaults import SettingsPage, VoicesPage
from audiobook_gui.devices import DevicesPage
from audiobook_gui.messages import APPLICATION
from audiobook_gui.notice_bar import NoticeBar
from audiobook_gui.queue.link import QueueLink
from audiobook_gui.queue.page import QueuePage
from audiobook_gui.ui import widgets
from audiobook_gui.ui.icons import application_icon
from audiobook_gui.ui.theme import apply_theme
from audiobook_gui.ui.widgets import STRETCH, Button, column, framed, heading, row
from audiobook_gui.window_state import WindowState

_PLACES = ("books", "voices", "devices", "settings")  # each names its page and its icon
_IDLE_MILLISECONDS = 500


class Window(QMainWindow):
    """Only the first page is made at the start, so that the window opens soon."""

    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self._state = state
        self.notices = NoticeBar()
        self.link = QueueLink(self, state, self.notices.report)
        self.background = Background(self, self.notices.report)
        self.preview = Preview(self.background, self.notices.report)
        self.books = QueuePage(self.link, state, self.notices.report)
        self.pages = QStackedWidget()
        self._places = {
            name: Button(name.title(), partial(self.go_to, name), name, "place") for name in _PLACES
        }
        main = column(self.pages, self.notices, spacing=0)
        main.setStretch(0, 1)
        self.setCentralWidget(framed(row(self._sidebar(), main, spacing=0)))
        self._veil = framed(column(STRETCH, _centred("Drop to add"), STRETCH), "veil")
        self._veil.setParent(self)
        self._veil.hide()
        self.setWindowTitle(APPLICATION)
        self.setWindowIcon(application_icon())
        self.setAcceptDrops(True)
        self.setMinimumSize(900, 560)
        self.resize(self.screen().availableSize().boundedTo(QSize(1120, 720)))
        self.restoreGeometry(state.data("geometry"))
        self._connect()
        self.go_to("books")

    @cached_property
    def voices(self) -> VoicesPage:
        return VoicesPage(self.link, self.background, self.preview)

    @cached_property
    def devices(self) -> DevicesPage:
        return DevicesPage(self.link, self.background)

    @cached_property
    def settings(self) -> SettingsPage:
        return SettingsPage(self.link, self._state)

    @cached_property
    def book(self) -> BookPage:
        page = BookPage(self.link, self.background, self.preview, self.notices.report)
        page.left.connect(partial(self.go_to, "books"))
        return page

    def add(self, paths: Sequence[Path]) -> None:
        self.go_to("books")
        self.link.add(paths)

    def go_to(self, place: str) -> None:
        self._places[place].setChecked(True)
        by_keyboard = self.focusWidget() in self._places.values()
        self._show(page := getattr(self, place))
        if not by_keyboard:
            page.setFocus()

    def open_book(self, job: Job) -> None:
        self.book.open(job, self.books.model.cover_of(job))
        self._show(self.book)
        self.book.chapters.view.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        # Always as a copy: after a move, a file manager would delete the books.
        if desktop.dropped_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self._veil.setGeometry(self.pages.geometry() - QMargins(16, 16, 16, 16))
            self._veil.show()
            self._veil.raise_()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._veil.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        self._veil.hide()
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.add(desktop.dropped_paths(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self._state.keep("geometry", self.saveGeometry())
        self.setFocus()  # a field that is being typed in saves itself
        self.hide()
        for part in (self.preview, self.background, self.link):
            part.close()
        self._state.flush()

    def _sidebar(self) -> QFrame:
        logo = widgets.label()
        logo.setPixmap(application_icon().pixmap(30, 30))
        group = QButtonGroup(self)
        for number, (name, button) in enumerate(self._places.items(), 1):
            button.setCheckable(True)
            group.addButton(button)
            widgets.shortcut(self, f"Ctrl+{number}", partial(self.go_to, name))
        brand = row(4, logo, heading(APPLICATION, 1.05), STRETCH)
        layout = column(brand, 18, *self._places.values(), STRETCH, spacing=2)
        sidebar = framed(layout, "sidebar", (12, 23, 12, 12))
        sidebar.setFixedWidth(max(200, sidebar.sizeHint().width()))
        return sidebar

    def _connect(self) -> None:
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self.books.edit_asked.connect(self.open_book)
        self.link.heard.connect(partial(self.notices.hear_queue, self.link))
        self.link.changed.connect(self._prepare_book_page)
        self.link.finished.connect(self._announce)
        self.background.heard.connect(self.notices.hear)
        self.background.idle.connect(self.notices.activity.hide)
        keys: dict[str | QKeySequence.StandardKey, Callable[[], object]] = {
            QKeySequence.StandardKey.Open: self.books.choose_books,
            "Ctrl+Shift+O": self.books.choose_folder,
            "Ctrl+Return": self.books.start_or_pause,
            "Ctrl+Q": self.close,
        }
        for sequence, action in keys.items():
            widgets.shortcut(self, sequence, action)

    def _prepare_book_page(self) -> None:
        """Build it before the first Edit, because building and first drawing are both slow."""
        if self.link.jobs:
            self.link.changed.disconnect(self._prepare_book_page)
            QTimer.singleShot(_IDLE_MILLISECONDS, self, lambda: self._adopt(self.book))

    def _follow_system(self) -> None:
        apply_theme(self._state.appearance)

    def _adopt(self, page: QWidget) -> None:
        if self.pages.indexOf(page) < 0:  # adding it again would take it off the screen
            self.pages.addWidget(page)

    def _show(self, page: QWidget) -> None:
        self.preview.stop()
        self._adopt(page)
        self.pages.setCurrentWidget(page)
        self.background.keep_warm(isinstance(page, BookPage | VoicesPage))

    def _announce(self, done: int, failed: int) -> None:
        ready = f"{counted(done, 'audiobook')} {'is' if done == 1 else 'are'} ready."
        trouble = f"{counted(failed, 'book')} could not be converted."
        body = " ".join(text for number, text in ((done, ready), (failed, trouble)) if number)
        desktop.notify(self, "The queue is finished", body)


def _centred(text: str) -> QWidget:
    words = heading(text, 1.9)
    words.setProperty("tone", "accent")
    words.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return words
