"""`audiobook queue`."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, time, timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from audiobook.cli import options
from audiobook.cli.convert import BackgroundOption, BooksArgument, ClusterOption
from audiobook.cli.terminal import clock_time, shorten, show, tell
from audiobook.errors import UsageError
from audiobook.jobs.job import AHEAD, Job, Status
from audiobook.phrases import counted, rough_time
from audiobook.settings import Settings

if TYPE_CHECKING:
    from audiobook.jobs.queue import Queue

app = typer.Typer(help="Queue books now, and convert them overnight.", no_args_is_help=True)

Ids = Annotated[list[int] | None, typer.Argument(metavar="[ID]...", help="As `list` shows them.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the jobs as JSON.")]

_TIME = re.compile(r"(\d{1,2})(?:[:.h]?(\d\d))?(?::(\d\d))? *(?:([ap])\.?m\.?)?", re.IGNORECASE)
_TITLE_WIDTH = 50


@app.command()
@options.with_settings
def add(paths: BooksArgument, settings: Settings) -> None:
    """Add books with these options, and check them."""
    from audiobook.cli.running import RunProgress, outlook
    from audiobook.jobs.checking import check_new_jobs
    from audiobook.jobs.finding import find_books
    from audiobook.jobs.forecast import forecast

    with _open_queue() as queue, RunProgress() as progress:
        added = {job.id for job in queue.add(find_books(paths), settings)}
        check_new_jobs(queue, progress)
        jobs = queue.jobs()
    # One bad book among good ones is no failure, so that `add && run` goes on.
    if not (accepted := [job for job in jobs if job.id in added and not job.error]):
        raise typer.Exit(progress.exit_code)
    show("\n".join(_table(accepted)))
    if (night := forecast(jobs)).book_count:
        tell(f"{outlook(night)} Start with `audiobook queue run`.")


@app.command("list")
def list_jobs(as_json: JsonOption = False) -> None:
    """Show the jobs, in the order that they run."""
    _show_jobs(_table, as_json)


@app.command()
def report(as_json: JsonOption = False) -> None:
    """Show each book's outcome, length, speed and skipped text."""
    _show_jobs(_report, as_json)


@app.command()
def run(
    until: Annotated[
        str | None, typer.Option(metavar="07:00", help="Stop then; the next run goes on.")
    ] = None,
    background: BackgroundOption = False,
    cluster: ClusterOption = None,
) -> None:
    """Convert the queued books."""
    from audiobook.cli.running import RunProgress, synthesizers_on
    from audiobook.jobs.runner import Runner

    deadline = None if until is None else next_time(until, datetime.now())
    with _open_queue() as queue, RunProgress() as progress, synthesizers_on(cluster) as opener:
        runner = Runner(queue, progress, background=background, open_synthesizer=opener)
        if not (batch := runner.waiting()):
            tell("No book is waiting. `audiobook queue list` shows the jobs.")
            return
        if deadline:
            tell(f"Working for at most {rough_time((deadline - datetime.now()).total_seconds())}.")
        runner.run(until=deadline)
        jobs = queue.jobs()
    tell(f"{_tally(jobs)} `audiobook queue report` tells more.")
    # A book that was refused when this batch was added counts too, and an older failure does not.
    since = min(job.added_at for job in batch)
    if any(job.error and (job.ended_at or 0) >= since for job in jobs):
        raise typer.Exit(1)


@app.command()
def retry(ids: Ids = None) -> None:
    """Queue jobs again; by default, all that failed."""
    with _open_queue() as queue:
        _tell_of("Queued", queue.retry(*_chosen(queue, ids, Status.FAILED)))


@app.command()
def pause(ids: Ids = None) -> None:
    """Hold jobs back; by default, all that are queued or running."""
    with _open_queue() as queue:
        _tell_of("Paused", queue.pause(*_chosen(queue, ids, *AHEAD)))


@app.command()
def resume(ids: Ids = None) -> None:
    """Queue paused jobs again; by default, all."""
    with _open_queue() as queue:
        _tell_of("Queued", queue.resume(*_chosen(queue, ids, Status.PAUSED)))


@app.command()
def remove(
    ids: Ids = None,
    done: Annotated[bool, typer.Option("--done", help="All the jobs that are done.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="All the jobs.")] = False,
) -> None:
    """Take jobs off the list. No book or audiobook is deleted."""
    if [bool(ids), done, everything].count(True) != 1:
        raise UsageError("Say which jobs to remove: their numbers, or --done, or --all.")
    with _open_queue() as queue:
        chosen = _chosen(queue, ids, *(Status if everything else [Status.DONE]))
        queue.remove(*chosen)
    _tell_of("Removed", chosen)


def next_time(text: str, now: datetime) -> datetime:
    """The next moment when the clock shows `text`, such as 07:00 or 7am."""
    match = _TIME.fullmatch(text.strip())
    hour, minute, second = (int(part or 0) for part in match.groups()[:3]) if match else (99, 0, 0)
    if match and match[4] and 1 <= hour <= 12:
        hour = hour % 12 + (12 if match[4].lower() == "p" else 0)
    if hour > 24 or minute > 59 or second > 59:
        raise UsageError(f"--until cannot take {text!r}. Give a time of day, such as 07:00.")
    moment = datetime.combine(now, time(hour % 24, minute, second))
    return moment if moment > now else moment + timedelta(days=1)


def _open_queue() -> "Queue":
    from audiobook.jobs.queue import Queue

    return Queue()


def _chosen(queue: "Queue", ids: list[int] | None, *otherwise: Status) -> list[int]:
    jobs = queue.jobs()
    if absent := set(ids or ()) - {job.id for job in jobs}:
        raise UsageError(f"There is no job {min(absent)}. `audiobook queue list` shows them.")
    return [job.id for job in jobs if (job.id in ids if ids else job.status in otherwise)]


def _tell_of(verb: str, jobs: Sequence[object]) -> None:
    tell(f"{verb} {counted(len(jobs), 'job')}.")


def _show_jobs(layout: Callable[[Sequence[Job]], Iterator[str]], as_json: bool) -> None:
    with _open_queue() as queue:
        jobs = queue.jobs()
    if as_json:
        show(json.dumps(list(map(_facts, jobs)), default=str))
    elif jobs:
        show("\n".join(layout(jobs)))
    else:
        tell("The queue is empty. `audiobook queue add BOOK` adds to it.")


def _facts(job: Job) -> dict[str, object]:
    plain = "id book status progress outputs error title audio_seconds work_seconds edited"
    skipped_words = job.summary.skipped_words if job.summary else {}
    return {name: getattr(job, name) for name in plain.split()} | {"skipped_words": skipped_words}


def _table(jobs: Sequence[Job]) -> Iterator[str]:
    from audiobook.jobs.forecast import forecast

    seconds_left = forecast(jobs).seconds_by_job
    yield f"{'Job':>4}  {'Status':9}  {'Done':>4}  {'Length':>9}  {'To go':>11}  Book"
    for job in jobs:
        seconds = job.audio_seconds or (job.summary and job.summary.audio_seconds)
        length = clock_time(seconds) if seconds else ""
        left = rough_time(seconds_left[job.id]) if job.id in seconds_left else ""
        title = shorten(job.title, _TITLE_WIDTH)
        yield f"{job.id:4}  {job.status:9}  {job.progress:4.0%}  {length:>9}  {left:>11}  {title}"
        if job.error:
            yield f"{'':6}{job.error}"


def _report(jobs: Sequence[Job]) -> Iterator[str]:
    from audiobook.jobs.log import log_folder

    for job in jobs:
        yield f"{job.id}. {shorten(job.title, 2 * _TITLE_WIDTH)}"
        yield from (f"   {name:8} {fact}" for name, fact in _account(job))
        yield ""
    yield f"{_tally(jobs)} The log is in {log_folder()}."


def _account(job: Job) -> Iterator[tuple[str, object]]:
    yield "Book", job.book
    if job.edited:
        yield "", "It changed after it was queued, and was read as it then stood."
    is_partway = job.status is not Status.DONE and job.progress
    yield "Outcome", f"{job.status} at {job.progress:.0%}" if is_partway else job.status
    if job.error:
        yield "Reason", job.error
    if job.status is Status.DONE and job.audio_seconds:
        yield "Length", clock_time(job.audio_seconds)
        speed = job.audio_seconds / max(job.work_seconds, 0.1)
        yield "Speed", f"{speed:.1f}x, in {clock_time(job.work_seconds)}"
    yield from (("" if index else "Output", path) for index, path in enumerate(job.outputs))
    if job.summary:
        skipped = job.summary.skipped_words.items()
        lines = [f"{reason}: {counted(words, 'word')}" for reason, words in skipped] or ["nothing"]
        yield from (("" if index else "Skipped", line) for index, line in enumerate(lines))


def _tally(jobs: Sequence[Job]) -> str:
    counts = Counter(job.status for job in jobs)
    parts = [f"{counts[status]} {status}" for status in Status if counts[status]]
    return f"{', '.join(parts)}." if parts else "The queue is empty."
