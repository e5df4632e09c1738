"""`audiobook words`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from audiobook.cli import options
from audiobook.cli.terminal import show, tell
from audiobook.settings import Settings


@options.with_some_settings(
    "voice", "language", "lexicon", "chapters", "notes", "include", "exclude"
)
def words(
    book: options.BookArgument,
    settings: Settings,
    as_json: Annotated[bool, typer.Option("--json", help="Print a list in JSON.")] = False,
) -> None:
    """List the words whose sound is guessed, as lines for a lexicon."""
    from audiobook.cli.progress import TerminalProgress
    from audiobook.conversion.edition import Edition

    with TerminalProgress() as progress:
        guesses = Edition.prepare(book, settings, progress).guessed_words(progress)
    if as_json:
        show(json.dumps([{**asdict(guess), "ipa": guess.entry.ipa} for guess in guesses]))
    elif guesses:
        show("\n".join(guess.line for guess in guesses))
    else:
        tell("No word's sound is guessed.")
