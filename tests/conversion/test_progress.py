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


def test_steady_synthesis_gives_the_devices_speed_even_after_a_resume():
    run = Run()
    run.reuse(500)
    assert run.synthesize(5, 2).device_speed is None  # as little as a sample
    assert run.synthesize(10, 2).device_speed == pytest.approx(2.5)


def test_the_encoders_speed_is_never_the_devices():
    run = Run()
    for _ in range(997):
        run.meter.reused(LINE)
    run.synthesize(3, 2)
    for _ in range(990):
        run.now += 0.1
        run.meter.encoded(LINE, 5)
    assert run.events[-1].speed
    assert not any(progress.device_speed for progress in run.events)


def test_scattered_corrections_give_a_true_time_left_and_no_devices_speed():
    run = Run()
    for _ in range(50):
        run.reuse(9)
        progress = run.synthesize(1, 2)
    assert progress.seconds_left == pytest.approx(run.now, rel=0.05)
    assert not any(progress.device_speed for progress in run.events)


def test_one_stretch_of_stored_clips_does_not_flatter_the_time_left():
    run = Run()
    run.synthesize(10, 2)
    run.reuse(100)
    assert run.synthesize(10, 2).seconds_left == pytest.approx(880 * 2, rel=0.05)
