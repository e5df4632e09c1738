"""What a runner tells its listener. Events about the devices reach it as they are."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from audiobook.errors import AudiobookError
from audiobook.events import Event
from audiobook.jobs.forecast import Forecast
from audiobook.jobs.job import Job
from audiobook.remedies import Message

if TYPE_CHECKING:
    from audiobook.convert import Result


@dataclass(frozen=True)
class PassedOver(Event):
    """Something in a folder may be a book, or hold books, and is not converted."""

    path: Path
    reason: str | Message


@dataclass(frozen=True)
class Checking(Event):
    job: Job
    number: int  # from 1
    count: int


@dataclass(frozen=True)
class ShortOfSpace(Event):
    """The books will not all fit. Each is still tried, and refused at its turn if it does not."""

    reason: str | Message


@dataclass(frozen=True)
class ForecastMade(Event):
    """Sent after the books are checked. If it was a guess, it is sent again once measured."""

    forecast: Forecast


@dataclass(frozen=True)
class JobStarted(Event):
    job: Job


@dataclass(frozen=True)
class FromJob(Event):
    """An event of one job's conversion. Two jobs overlap where one ends and the next begins."""

    job_id: int
    event: Event


@dataclass(frozen=True)
class JobEnded(Event):
    """The job's status tells how: it is done, failed its check or its work, or was stopped."""

    job: Job
    result: "Result | None" = None  # never from a QueueProcess
    error: AudiobookError | None = None


@dataclass(frozen=True)
class ProcessEnded(Event):
    """The last event of a `QueueProcess`."""

    error: AudiobookError | None  # why it could not go on; a job's own failure is not one
