"""The real command and the real model, killed at seeded moments of each stage."""

import itertools
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from audiobook.jobs.queue import Queue
from audiobook.jobs.runner import Runner
from audiobook.settings import Device, Pauses, Settings
from audiobook.synthesis.clip_store import ClipStore
from audiobook.synthesis.pool import Pool
from tests.listening import mark_errors
from tests.waiting import PATIENCE_SECONDS, wait_until

KILLED = -signal.SIGKILL if os.name == "posix" else 1  # the exit code

# Few clips, each heard many times, and long gaps: little to synthesize, and much to encode and mux.
STORY = "# One\n\nIt rained.\n\n# Two\n\nGo on.\n\n" * 20
SETTINGS = Settings(device=Device.CPU, pauses=Pauses(chapter=30))
CLIP_COUNT = 4
STAGES = ("starting", "synthesis", "encoding", "muxing", "ended")


class Night:
    def __init__(self, home):
        self.home, self.output = home, home / "shelf" / "story.m4b"
        self.output.parent.mkdir()
        self.output.with_suffix(".md").write_text(STORY)
        with Queue() as queue:
            queue.add([self.output.with_suffix(".md")], SETTINGS)
        self.runner = None

    def start(self):
        command = [sys.executable, "-m", "audiobook", "queue", "run"]
        self.runner = subprocess.Popen(command)

    def stage(self):
        log = "".join(path.read_text("utf-8") for path in self.home.glob("logs/*"))
        if "started" not in log:
            return -1
        clip_count = len(list((self.home / "clips").rglob("*.clip")))
        signs = (
            clip_count > 0,
            clip_count == CLIP_COUNT,
            "WritingOutput" in log,
            "is done" in log,
        )
        return sum(signs)

    def reach(self, stage):
        wait_until(lambda: self.stage() >= stage or self.runner.poll() is not None, 0.005)
        return time.monotonic()

    def whole_clips(self):
        paths = (self.home / "clips").rglob("*.clip")
        return {path for path in paths if ClipStore().load(path.stem)}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    """The right file, and how long each stage takes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUDIOBOOK_HOME", str(home := tmp_path_factory.mktemp("unbroken")))
        night = Night(home)
        night.start()
        moments = [night.reach(stage) for stage in range(len(STAGES))]
        assert night.runner.wait(PATIENCE_SECONDS) == 0
    night.seconds = [end - start for start, end in itertools.pairwise(moments)]
    return night


@pytest.fixture(scope="module")
def pool():
    with Pool(Device.CPU) as pool:
        yield pool


def test_the_unbroken_file_has_true_marks(unbroken, ffmpeg):
    errors = mark_errors(unbroken.output)
    assert (len(errors), max(errors) < 0.05) == (40, True)


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=[pytest.mark.slow] * (seed != 1)) for seed in range(50)]
)
def test_the_next_run_finishes_what_a_killed_one_began(unbroken, pool, home, seed):
    for phonemes in unbroken.home.glob("phonemes*"):
        shutil.copy(phonemes, home)
    night, stage = Night(home), (0, 1, 1, 2, 2, 3, 3)[seed % 7]
    if STAGES[stage] == "muxing":  # which need not wait for the model
        shutil.copytree(unbroken.home / "clips", home / "clips")
    night.start()
    moment = night.reach(stage) + random.Random(seed).random() * unbroken.seconds[stage]
    # A run that is faster than the unbroken one is caught as the stage ends.
    wait_until(lambda: time.monotonic() >= moment or night.stage() > stage, 0.005)
    night.runner.kill()
    assert night.runner.wait() == KILLED
    print("killed in", STAGES[night.stage()])

    right, kept = unbroken.output.read_bytes(), night.whole_clips()
    assert not night.output.exists() or night.output.read_bytes() == right
    assert len(list(home.rglob("*.clip"))) - len(kept) <= 1  # the one that was being written

    submitted = []
    counting = SimpleNamespace(
        submit=lambda utterance: submitted.append(utterance) or pool.submit(utterance),
        start=pool.start,
        capacity=4,
        devices=("cpu",),
    )
    with Queue() as queue:
        Runner(queue, open_synthesizer=lambda _: nullcontext(counting)).run()
        assert [(job.status, job.outputs) for job in queue.jobs()] == [("done", (night.output,))]
    assert len(submitted) == CLIP_COUNT - len(kept)
    assert night.output.read_bytes() == right
    assert sorted(path.name for path in night.output.parent.iterdir()) == ["story.m4b", "story.md"]
    assert not list(home.rglob("*.partial"))
