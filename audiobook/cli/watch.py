"""`audiobook watch`."""

import threading
from pathlib import Path
from typing import Annotated

import typer

from audiobook.cli import options
from audiobook.cli.terminal import tell
from audiobook.errors import UsageError
from audiobook.files import writing_in
from audiobook.settings import Settings


@options.with_settings
def watch(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where books will arrive.")],
    settings: Settings,
    background: options.BackgroundOption = False,
) -> None:
    """Convert each book that arrives in a folder, into -o LIBRARY/Author/Series/Title."""
    from audiobook.cli.queue_progress import RunProgress
    from audiobook.jobs import watch as watching
    from audiobook.jobs.queue import Queue
    from audiobook.jobs.runner import Runner
    from audiobook.jobs.watch_library import WatchLibrary

    if settings.output is None:
        raise UsageError("The audiobooks need a library to go into. Name its folder with -o.")
    with Queue() as queue, RunProgress() as progress:
        library = WatchLibrary(queue, settings.output, settings)
        inbox = watching.Inbox(folder, library, progress)
        runner = Runner(
            queue, progress, background=background, wanted=lambda job: job.library == library.folder
        )
        with writing_in(library.folder):
            tell(f"Watching {folder}. Ctrl-C stops.")
        watching.watch(inbox, runner, threading.Event())
