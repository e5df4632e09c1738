import subprocess
import sys

import pytest


@pytest.fixture
def audiobook(tmp_path):
    """Run the real command in the test's own folder."""

    def run(*arguments, expect=0, stdin=None):
        command = [sys.executable, "-m", "audiobook", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, input=stdin, capture_output=True, encoding="utf-8", timeout=900
        )
        assert done.returncode == expect, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
