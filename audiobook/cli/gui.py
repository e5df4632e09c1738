"""`audiobook gui`."""

from pathlib import Path
from typing import Annotated

import typer


def gui(
    books: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[BOOK]...", readable=False, help="Books or folders to add."),
    ] = None,
) -> None:
    """Open the window."""
    from importlib.metadata import distribution

    distribution("kokoro-audiobook").entry_points["audiobook-gui"].load()(books or [])
