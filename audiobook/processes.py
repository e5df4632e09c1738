"""Starting parts of this program as child processes, and talking to them."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, BinaryIO

# A frozen app's executable is not a Python, so its launcher takes this in place of `-m`.
RUN_MODULE_FLAG = "--run-module"


def module_command(module: str, *arguments: str) -> list[str]:
    """The command that runs `module` as `__main__`, importing nothing from the working folder."""
    if getattr(sys, "frozen", False):
        # Never the window's executable, which macOS would show in the Dock once for each child.
        console_program = Path(sys.executable).with_stem("audiobook")
        return [str(console_program), RUN_MODULE_FLAG, module, *arguments]
    return [sys.executable, "-P", "-m", module, *arguments]


def start_piped(
    module: str,
    *arguments: str,
    environment: Mapping[str, str] | None = None,
    log: IO[bytes] | None = None,
) -> subprocess.Popen[bytes]:
    """A child that talks through `pipes_to_parent`. `environment` adds to ours."""
    return subprocess.Popen(
        module_command(module, *arguments),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=log,
        env={**os.environ, **(environment or {})},
        # Out of the terminal's reach: Ctrl-C is for the parent, whose end closes the child's input.
        process_group=0 if os.name == "posix" else None,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def pipes_to_parent() -> tuple[BinaryIO, BinaryIO]:
    """Take the standard input and output for the child's own use, out of its libraries' reach.

    A driver's print would tear a message. And on Windows, loading a library blocks for as long as
    another thread is reading the standard input.
    """
    from_parent, to_parent = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    return from_parent, to_parent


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
    """Until the other side closes the pipe, or dies in the middle of one."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
