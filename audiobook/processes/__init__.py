"""Starting parts of this program as child processes, and talking to them."""

import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

# A frozen app's executable is not a Python, so its launcher takes this in place of `-m`.
RUN_MODULE_FLAG = "--run-module"


def module_command(module: str, *arguments: str) -> list[str]:
    """The command that runs `module` as `__main__`, importing nothing from the working folder."""
    if getattr(sys, "frozen", False):
        # Never the window's executable, which macOS would show in the Dock once for each child.
        console_program = Path(sys.executable).with_stem("audiobook")
        return [str(console_program), RUN_MODULE_FLAG, module, *arguments]
    return [sys.executable, "-P", "-m", module, *arguments]


def sender(pipe: IO[bytes]) -> Callable[[object], None]:
    """Sends whole messages from any thread. A closed pipe is left for its reader to notice."""
    turn = threading.Lock()

    def send(message: object) -> None:
        content = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        with turn, suppress(OSError, ValueError):
            pipe.write(content)
            pipe.flush()

    return send


def messages_from(pipe: IO[bytes]) -> Iterator[Any]:
    """The messages end when the other side closes the pipe, or dies while it writes one."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
