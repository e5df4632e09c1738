"""The jobs as rows."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractListModel, Qt
from PySide6.QtGui import QImage

from audiobook.jobs.job import Job, Summary
from audiobook_gui.queue.captions import Caption, caption
from audiobook_gui.queue.link import QueueLink
from audiobook_gui.ui.table import ROOT, Index, Role
from audiobook_gui.ui.widgets import tip

COVER_HEIGHT = 72


class JobModel(QAbstractListModel):
    def __init__(self, link: QueueLink) -> None:
        super().__init__(link)
        self.jobs: list[Job] = []
        self.busy = False
        self._link = link
        self._covers: dict[int, tuple[Summary | None, QImage]] = {}
        link.changed.connect(self._follow)

    def caption(self, row: int) -> Caption:
        job, forecast = self.jobs[row], self._link.forecast
        return caption(job, forecast.seconds_by_job.get(job.id) if forecast else None, self.busy)

    def cover_of(self, job: Job) -> QImage:
        """Null until it has been fetched, which happens when its row first shows."""
        summary, image = self._covers.get(job.id, (None, QImage()))
        if summary != job.summary:
            self._covers[job.id] = job.summary, image
            self._link.fetch_cover(job.id, COVER_HEIGHT, partial(self._keep_cover, job))
        return image

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.jobs)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return Qt.ItemFlag.ItemIsDropEnabled
        return super().flags(index) | Qt.ItemFlag.ItemIsDragEnabled

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.caption(index.row()).title
        if role == Role.AccessibleTextRole:
            words = self.caption(index.row())
            return f"{words.title}. {words.facts}. {words.state}"
        return tip(str(self.jobs[index.row()].book)) if role == Role.ToolTipRole else None

    def _follow(self) -> None:
        """As a change of layout, so that the selection and the scrolling stay with their jobs."""
        self.layoutAboutToBeChanged.emit()
        before, self.busy = self.jobs, self._link.busy
        # While an edited book is read again, its row keeps the title that it had.
        summaries = {job.id: job.summary for job in before if job.summary}
        self.jobs = [
            job
            if job.summary or job.id not in summaries
            else replace(job, summary=summaries[job.id])
            for job in self._link.jobs
        ]
        rows = {job.id: row for row, job in enumerate(self.jobs)}
        for index in self.persistentIndexList():
            self.changePersistentIndex(index, self.index(rows.get(before[index.row()].id, -1)))
        self._covers = {job_id: kept for job_id, kept in self._covers.items() if job_id in rows}
        self.layoutChanged.emit()

    def _keep_cover(self, job: Job, image: QImage) -> None:
        self._covers[job.id] = job.summary, image
        for row in (row for row, each in enumerate(self.jobs) if each.id == job.id):
            self.dataChanged.emit(self.index(row), self.index(row), [Role.DecorationRole])
