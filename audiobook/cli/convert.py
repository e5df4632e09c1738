"""`audiobook convert`."""

import json
from collections import deque
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from audiobook.cli import options
from audiobook.cli.terminal import show
from audiobook.settings import Settings

if TYPE_CHECKING:
    from audiobook.jobs.events import JobEnded


@options.with_settings
def convert(
    paths: options.BooksArgument,
    settings: Settings,
    background: options.BackgroundOption = False,
    cluster: options.ClusterOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON a book.")] = False,
) -> None:
    """Convert books to audiobooks. After a stop, the same command goes on."""
    from audiobook.cli.cluster import synthesizers_on
    from audiobook.cli.queue_progress import RunProgress, tell_passed_over
    from audiobook.jobs.find_books import find_books
    from audiobook.jobs.queue import Queue
    from audiobook.jobs.runner import Runner

    books = find_books(paths, tell_passed_over)
    with Queue(private=True) as queue, synthesizers_on(cluster) as opener:
        jobs = queue.add(books, settings)
        results = _Results(zip(books, (job.id for job in jobs), strict=True), as_json)
        # A lone book is not read ahead: its conversion makes the same checks while the model loads.
        many = len(books) > 1
        with RunProgress(results.add, names_books=many) as progress:
            Runner(
                queue, progress, background=background, check=many, open_synthesizer=opener
            ).run()
    raise typer.Exit(progress.exit_code)


class _Results:
    """Prints each book's result in the order that the books were named, whichever ends first."""

    def __init__(self, books_and_jobs: Iterable[tuple[Path, int]], as_json: bool) -> None:
        self._awaited = deque(books_and_jobs)
        self._endings: dict[int, JobEnded] = {}
        self._as_json = as_json

    def add(self, ending: "JobEnded") -> None:
        self._endings[ending.job.id] = ending
        while self._awaited and self._awaited[0][1] in self._endings:
            book, job_id = self._awaited.popleft()
            self._print(book, self._endings[job_id])

    def _print(self, book: Path, ending: "JobEnded") -> None:
        from audiobook.cli.queue_progress import show_outputs
        from audiobook.convert import Result

        if self._as_json:
            result = replace(ending.result, book=book) if ending.result else Result(book)
            show(json.dumps({**asdict(result), "error": ending.job.error}, default=str))
        else:
            show_outputs(ending)
