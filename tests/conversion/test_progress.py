from types import SimpleNamespace

import pytest

from audiobook.book import Block, BlockKind, Chapter
from audiobook.conversion.progress import ProgressMeter

CHAPTER = Chapter(3, "Three", (Block(BlockKind.PARAGRAPH, "Ten letters. " * 1000),))
LINE = SimpleNamespace(chapter=CHAPTER, chunk=SimpleNamespace(text="Ten letters."))


class Run:
    """A book of 1,000 lines of 5 s each, on a clock that the test moves."""

    def __init__(self):
        self.now = 0.0
        self.events = []
        self.meter = ProgressMeter([CHAPTER], self.events.append, lambda: self.now)

    def synthesize(self, line_count, seconds_each):
        for _ in range(line_count):
            self.now += seconds_each
            self.meter.synthesized(LINE)
            self.meter.encoded(LINE, 5)
        return self.events[-1]

    def reuse(self, line_count):
        for _ in range(line_count):
            self.now += 0.01
            self.meter.reused(LINE)
            self.meter.encoded(LINE, 5)
        return self.events[-1]


def test_loading_the_model_does_not_count_against_the_speed():
    run = Run()
    run.now = 60
    assert run.synthesize(1, 2).seconds_left is None
    progress = run.synthesize(9, 2)
    assert (progress.chapter_number, progress.fraction, progress.audio_seconds) == (3, 0.01, 50)
    assert (progress.speed, progress.seconds_left) == pytest.approx((2.5, 1980))


def test_stored_clips_do_not_flatter_the_time_left():
    run = Run()
    assert run.reuse(500).seconds_left is None
    progress = run.synthesize(10, 2)
    assert (progress.speed, progress.seconds_left) == pytest.approx((2.5, 980))


def test_with_every_clip_stored_the_time_left_is_the_encoders():
    run = Run()
    for _ in range(1000):
        run.meter.reused(LINE)
    assert run.reuse(400).seconds_left == pytest.approx(6)


def test_the_estimate_follows_a_change_of_pace_and_ends_at_nothing():
    run = Run()
    run.synthesize(400, 4)
    assert run.synthesize(300, 1).seconds_left == pytest.approx(300)
    progress = run.synthesize(300, 1)
    assert (progress.fraction, progress.seconds_left) == (1, 0)
