"""Jobs as `audiobook queue` prints them: as JSON, as a table, and as a report."""

from collections import Counter
from collections.abc import Iterator, Sequence

from audiobook.cli.terminal import clock_time, shorten
from audiobook.jobs.job import Job, Status
from audiobook.phrases import counted, rough_time

_TITLE_WIDTH = 50


def job_facts(job: Job) -> dict[str, object]:
    plain = "id book status progress outputs error title audio_seconds work_seconds edited"
    skipped_words = job.summary.skipped_words if job.summary else {}
    return {name: getattr(job, name) for name in plain.split()} | {"skipped_words": skipped_words}


def job_table(jobs: Sequence[Job]) -> Iterator[str]:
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


def job_report(jobs: Sequence[Job]) -> Iterator[str]:
    from audiobook.jobs.log import log_folder

    for job in jobs:
        yield f"{job.id}. {shorten(job.title, 2 * _TITLE_WIDTH)}"
        yield from (f"   {name:8} {fact}" for name, fact in _account(job))
        yield ""
    yield f"{tally(jobs)} The log is in {log_folder()}."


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
        yield "Took", clock_time(job.work_seconds)
    yield from (("" if index else "Output", path) for index, path in enumerate(job.outputs))
    if job.summary:
        skipped = job.summary.skipped_words.items()
        lines = [f"{reason}: {counted(words, 'word')}" for reason, words in skipped] or ["nothing"]
        yield from (("" if index else "Skipped", line) for index, line in enumerate(lines))


def tally(jobs: Sequence[Job]) -> str:
    counts = Counter(job.status for job in jobs)
    parts = [f"{counts[status]} {status}" for status in Status if counts[status]]
    return f"{', '.join(parts)}." if parts else "The queue is empty."
