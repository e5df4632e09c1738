"""Where both of the frozen app's executables start, and each of their child processes."""

import os
import runpy
import sys
from pathlib import Path

from audiobook.processes import RUN_MODULE_FLAG


def _restore_environment() -> None:
    """The programs that we start, such as a player, must not load the app's own libraries."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so our own children set the path anew


def _module_to_run() -> str:
    if len(sys.argv) > 2 and sys.argv[1] == RUN_MODULE_FLAG:
        del sys.argv[1]
        return sys.argv.pop(1)
    return "audiobook_gui" if Path(sys.executable).stem == "audiobook-gui" else "audiobook"


if __name__ == "__main__":
    _restore_environment()
    runpy.run_module(_module_to_run(), run_name="__main__", alter_sys=True)
