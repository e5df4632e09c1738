"""`audiobook cache`."""

from typing import Annotated

import typer

from audiobook.cli.terminal import show
from audiobook.conversion.preferences import load_preferences, parse_size, preferences_path
from audiobook.phrases import counted

app = typer.Typer()


@app.callback(invoke_without_command=True)
def cache(context: typer.Context) -> None:
    """Show the room that stored clips take."""
    if context.invoked_subcommand:
        return
    from audiobook import ocr_cache
    from audiobook.conversion.cache import usage
    from audiobook.text.cache import cache_bytes

    used, limit_bytes = usage(), load_preferences().cache_limit_bytes
    facts = {
        "Folder": used.folder,
        "Finished books": _megabytes(used.finished_bytes),
        "Unfinished work": _megabytes(used.unfinished_bytes),
        "Limit": f"{_megabytes(limit_bytes)} (cache-limit in {preferences_path()})",
        "Phonemes": _megabytes(cache_bytes()),
        "Scanned pages": _megabytes(ocr_cache.cache_bytes()),
    }
    show("\n".join(f"{name:16} {fact}" for name, fact in facts.items()))


@app.command()
def prune(
    keep: Annotated[
        str, typer.Option(metavar="SIZE", help="Stop at this size, such as 2GB. The newest stay.")
    ] = "0",
    unfinished: Annotated[
        bool, typer.Option("--unfinished", help="Also give up the work of stopped conversions.")
    ] = False,
    phonemes: Annotated[
        bool, typer.Option("--phonemes", help="Also remove the cached phonemes.")
    ] = False,
    scans: Annotated[
        bool, typer.Option("--scans", help="Also remove the text that OCR found in scanned pages.")
    ] = False,
    forget: Annotated[
        bool,
        typer.Option("--forget", help="Also forget the text of audiobooks that cannot be found."),
    ] = False,
) -> None:
    """Remove the clips of finished books. The audiobooks stay as they are."""
    from audiobook import ocr_cache
    from audiobook.catalog.forgetting import forget_missing_audiobooks
    from audiobook.conversion.cache import abandon_unfinished, evict
    from audiobook.text.cache import prune_cache

    limit_bytes = parse_size(keep)
    freed_bytes = abandon_unfinished() if unfinished else 0
    freed_bytes += prune_cache() if phonemes else 0
    freed_bytes += ocr_cache.prune_cache() if scans else 0
    if forget:
        count, byte_count = forget_missing_audiobooks()
        freed_bytes += byte_count
        show(f"Forgot {counted(count, 'audiobook')}.")
    show(f"Freed {_megabytes(freed_bytes + evict(limit_bytes))}.")


def _megabytes(byte_count: int) -> str:
    return f"{byte_count / 1e6:,.1f} MB"
