import json
import os
import subprocess
import sys
from datetime import datetime, timedelta

import psutil
import pytest
from typer.testing import CliRunner

from audiobook.cli import app
from audiobook.cli.queue import next_time
from audiobook.errors import UsageError
from audiobook.jobs.queue import Queue
from audiobook.settings import Device, Settings
from tests.epubs import write_epub
from tests.jobs.running import statuses
from tests.waiting import PATIENCE_SECONDS, wait_until

EVENING = datetime(2030, 12, 31, 22, 0)


@pytest.mark.parametrize(
    ("text", "hours"),
    [("07:00", 9), ("7", 9), ("7.30", 9.5), ("7 AM", 9), ("11pm", 1), ("12am", 2), ("22:00", 24)],
)
def test_until_is_the_next_such_time(text, hours):
    assert next_time(text, EVENING) == EVENING + timedelta(hours=hours)


@pytest.mark.parametrize("text", ["", "dawn", "25:00", "7:60", "-1"])
def test_until_refuses_what_is_no_time(text):
    with pytest.raises(UsageError, match="07:00"):
        next_time(text, EVENING)


def test_a_night_from_adding_to_the_report(audiobook, tmp_path):
    (tmp_path / "books").mkdir()
    note = '<a epub:type="noteref" href="#n">1</a></p><aside epub:type="footnote" id="n"><p>Or so.'
    write_epub(tmp_path / "books" / "tide.epub", [f"<p>Good night.{note}</p></aside>"])
    (tmp_path / "books" / "broken.epub").write_text("no archive")
    added = audiobook("queue", "add", "books", "-o", "out", "--device", "cpu")
    assert "The Tide" in added.stdout
    assert all(words in added.stderr for words in ("broken.epub", "1 book to go"))

    output = str(tmp_path / "out" / "tide.m4b")
    assert audiobook("queue", "run", expect=1).stdout.splitlines() == [output]
    broken, tide = json.loads(audiobook("queue", "list", "--json").stdout)
    assert (broken["id"], broken["status"], broken["outputs"]) == (1, "failed", [])
    assert (tide["status"], tide["progress"], tide["outputs"]) == ("done", 1, [output])
    report = audiobook("queue", "report").stdout
    assert all(words in report for words in (broken["error"], output, "Took", "2 words"))

    audiobook("queue", "remove", "7", expect=2)
    audiobook("queue", "remove", expect=2)
    audiobook("queue", "remove", "--done")
    audiobook("queue", "retry")
    audiobook("queue", "pause")
    (row,) = audiobook("queue", "list").stdout.splitlines()[1:]
    assert row.split()[:2] == ["1", "paused"]
    assert "No book is waiting" in audiobook("queue", "run").stderr


def test_until_stops_a_run_cleanly(tmp_path, monkeypatch):
    book = tmp_path / "long.txt"
    book.write_text("\n\n".join(f"The boat came {number} times." for number in range(500)))
    seven = datetime.now() + timedelta(seconds=3)
    monkeypatch.setattr("audiobook.cli.queue.next_time", lambda text, now: seven)
    with Queue() as queue:
        queue.add([book], Settings(device=Device.CPU))
        assert CliRunner().invoke(app, ["queue", "run", "--until", "07:00"]).exit_code == 0
        assert datetime.now() > seven
        assert (statuses(queue), queue.job(1).runners_lost) == (["queued"], 0)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_watch_fills_a_library_in_the_background_until_it_is_stopped(tmp_path):
    (tmp_path / "in").mkdir()
    command = [sys.executable, "-m", "audiobook", "watch", "in", "-o", "library", "--background"]
    with (
        subprocess.Popen(
            [*command, "--device", "cpu"],
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as watch,
        Queue() as queue,
    ):
        try:
            write_epub(tmp_path / "in" / "a.epub", ["<p>Good night.</p>"])
            wait_until(lambda: {"done", "failed"} & {*statuses(queue)} or watch.poll() is not None)
            assert statuses(queue) == ["done"]
            announced = watch.stdout.readline()  # it comes a moment after the queue knows
            assert psutil.Process(watch.pid).nice() >= 10
        finally:
            watch.terminate()
        results, messages = watch.communicate(timeout=PATIENCE_SECONDS)
    assert (watch.returncode, "Traceback" in messages) == (130, False)
    assert announced + results == f"{tmp_path / 'library/A. Writer/The Tide/The Tide.m4b'}\n"
