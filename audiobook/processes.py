"""Starting parts of this program as child processes."""

import sys
from pathlib import Path

# A frozen app's executable is not a Python, so its launcher takes this in place of `-m`.
RUN_MODULE_FLAG = "--run-module"


def module_command(module: str, *arguments: str) -> list[str]:
    """The command that runs `module` as `__main__`, importing nothing from the working folder."""
    if getattr(sys, "frozen", False):
        # Never the window's executable, which macOS would show in the Dock once for each child.
        console_program = Path(sys.executable).with_stem("audiobook")
        return [str(console_program), RUN_MODULE_FLAG, module, *arguments]
    return [sys.executable, "-P", "-m", module, *arguments]
