"""`audiobook convert`."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from audiobook.book import Notes
from audiobook.cli import options
from audiobook.cli.terminal import clock_time, complain, show, tell
from audiobook.errors import AudiobookError, CancelledError, UsageError
from audiobook.settings import Device, Format, Settings

if TYPE_CHECKING:
    from audiobook.convert import Result


def convert(
    books: Annotated[
        list[Path], typer.Argument(metavar="BOOK", readable=False, help="EPUB, text or Markdown.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file or a folder. By default, beside the book."),
    ] = None,
    voice: options.VoiceOption = None,
    speed: options.SpeedOption = 1.0,
    chapters: Annotated[
        str | None, typer.Option(metavar="1-3,7", help="Only these, as `inspect` numbers them.")
    ] = None,
    language: options.LanguageOption = None,
    notes: options.NotesOption = Notes.SKIP,
    include: options.IncludeOption = None,
    device: options.DeviceOption = Device.AUTO,
    file_format: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="The kind of file.")
    ] = Format.M4B,
    overwrite: options.OverwriteOption = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON a book.")] = False,
) -> None:
    """Convert books to audiobooks. After a stop, the same command goes on."""
    settings = Settings(
        output=output,
        voice=voice,
        speed=speed,
        language=language,
        chapters=options.parse_numbers(chapters, "--chapters"),
        notes=notes,
        include=options.parse_numbers(include, "--include"),
        format=file_format,
        device=device,
        overwrite=overwrite,
    )
    failures = _convert_each(books, settings, as_json)
    raise typer.Exit(min((failure.exit_code for failure in failures), default=0))


def _convert_each(books: Sequence[Path], settings: Settings, as_json: bool) -> list[AudiobookError]:
    """One bad book stops no other."""
    from audiobook.cli.progress import TerminalProgress

    failures = []
    with TerminalProgress() as progress, ExitStack() as stack:
        from audiobook.convert import Result, convert
        from audiobook.synthesis.pool import Pool

        _refuse_shared_outputs(books, settings)
        # A lone book opens its own pool, which starts loading before the book is read.
        pool = stack.enter_context(Pool(settings.device, progress)) if books[1:] else None
        for book in books:
            try:
                result = convert(book, settings, listener=progress, synthesizer=pool)
            except CancelledError:
                raise
            except AudiobookError as error:
                progress.clear()
                failures.append(error)
                complain(error, book if books[1:] else None)
                if as_json:
                    show(_json_line(Result(book), error))
            else:
                progress.clear()
                tell(_summary(result))
                show(_json_line(result) if as_json else "\n".join(map(str, result.outputs)))
    return failures


def _refuse_shared_outputs(books: Sequence[Path], settings: Settings) -> None:
    from audiobook.conversion.destination import output_path

    owners: dict[str, Path] = {}
    for book in books:
        output = output_path(book, settings)
        # Windows and macOS take names that differ only in case for one file.
        owner = owners.setdefault(str(output.resolve()).casefold(), book)
        if owner.resolve() != book.resolve():
            raise UsageError(
                f"{owner} and {book} would both become {output}. "
                "Convert them one at a time, each with its own -o."
            )


def _summary(result: "Result") -> str:
    length = f"{clock_time(result.audio_seconds)} of audio"
    if result.up_to_date:
        return f"{result.book.name} is already up to date: {length}."
    summary = f"Converted {result.book.name}: {length} in {clock_time(result.wall_seconds)}"
    if result.reused_chunks:
        chunk_count = result.reused_chunks + result.synthesized_chunks
        return f"{summary}, with {result.reused_chunks} of {chunk_count} clips from earlier runs."
    return f"{summary} ({result.audio_seconds / result.wall_seconds:.1f}x)."


def _json_line(result: "Result", error: AudiobookError | None = None) -> str:
    return json.dumps({**asdict(result), "error": str(error) if error else None}, default=str)
