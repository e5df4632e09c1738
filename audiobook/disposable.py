"""Making room for files that can be made again, whatever damage has left in their place."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import FileLock


def remove(path: Path) -> None:
    """Remove a file, a link or a folder, if there is one."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    elif path.parent.is_dir():
        path.unlink(missing_ok=True)


def make_room_for_file(path: Path) -> None:
    if path.is_dir():
        remove(path)


def make_folder(root: Path, folder: Path) -> None:
    """Make `folder`, removing any file in its way below `root`. `root` may be the user's own."""
    root.mkdir(parents=True, exist_ok=True)
    for part in folder.relative_to(root).parts:
        root /= part
        try:
            root.mkdir(exist_ok=True)
        except FileExistsError:
            root.unlink(missing_ok=True)
            root.mkdir(exist_ok=True)


def lock_at(path: Path, timeout_seconds: float = -1) -> "FileLock":
    """A lock between processes. By default it waits for as long as it takes."""
    from filelock import FileLock  # here, since `--help` imports this module

    make_room_for_file(path)
    return FileLock(path, timeout_seconds)
