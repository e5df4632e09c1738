"""Starting parts of this program as child processes."""

import sys

# A frozen app's executable is not a Python, so its launcher takes this in place of `-m`.
RUN_MODULE_FLAG = "--run-module"


def module_command(module: str, *arguments: str) -> list[str]:
    """The command that runs `module` as `__main__`, importing nothing from the working folder."""
    flags = [RUN_MODULE_FLAG] if getattr(sys, "frozen", False) else ["-P", "-m"]
    return [sys.executable, *flags, module, *arguments]
