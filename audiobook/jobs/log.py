"""The log: a file for each day, which every process appends to."""

import logging
from contextlib import suppress
from datetime import date
from pathlib import Path

from audiobook.errors import AudiobookError
from audiobook.events import Downloading, Event, Listener, Progress, ReadingPages
from audiobook.jobs.events import Checking, ForecastMade, FromJob, JobEnded, JobStarted
from audiobook.paths import state_folder

_FILES_KEPT = 30

log = logging.getLogger("audiobook")


def log_folder() -> Path:
    return state_folder() / "logs"


def logged(listener: Listener) -> Listener:
    """Start the log. The listener that is returned writes there, and then tells `listener`."""
    log.setLevel(logging.INFO)
    log.addHandler(_DAILY_FILE)

    def listen(event: Event) -> None:
        _write(event)
        listener(event)

    return listen


def explained(error: Exception) -> AudiobookError:
    """Whatever one book raises becomes its reason, so that the other books go on."""
    if isinstance(error, AudiobookError):
        return error
    log.error("Unexpected failure", exc_info=error)
    return AudiobookError(
        f"Something unexpected went wrong ({type(error).__name__}: {error}). "
        f"Try again, and if it happens again, report it with the log in {log_folder()}."
    )


def _write(event: Event) -> None:
    match event:
        case Checking() | Downloading() | ReadingPages():
            pass
        case FromJob(event=Progress() | Downloading() | ReadingPages()):
            pass
        case JobStarted(job):
            log.info("Job %d started: %s %s", job.id, job.book, job.settings.to_json())
        case JobEnded(job, result, error):
            log.info("Job %d is %s: %s", job.id, job.status, error or result or job.book)
        case FromJob(job_id, inner):
            log.info("Job %d: %s", job_id, inner)
        case ForecastMade(forecast):
            log.info("%d books, about %.0f s to go", forecast.book_count, forecast.seconds_left)
        case _:
            log.info("%s", event)


class _DailyFile(logging.Handler):
    """Holds no file open, since Windows could not rotate one that other processes hold."""

    def __init__(self) -> None:
        super().__init__()
        self.setFormatter(logging.Formatter("%(asctime)s [%(process)d] %(message)s"))

    def emit(self, record: logging.LogRecord) -> None:
        path = log_folder() / f"{date.today()}.log"
        with suppress(OSError):  # a full disk is the job's to report, and must not stop it
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                for old in sorted(path.parent.glob("*.log"), reverse=True)[_FILES_KEPT - 1 :]:
                    old.unlink()
            with path.open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(self.format(record) + "\n")


_DAILY_FILE = _DailyFile()
