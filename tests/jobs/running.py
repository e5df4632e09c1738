"""Runs the real runner and the real conversion, on tones in place of the model."""

import threading
from contextlib import contextmanager, nullcontext

from audiobook.jobs.events import JobStarted
from audiobook.jobs.runner import Runner
from tests.tones import ToneSynthesizer
from tests.waiting import PATIENCE_SECONDS, wait_until


def run(queue, listener=lambda event: None, tones=None, **limits):
    """Run the queue to its end, and return the events."""
    tones, heard = tones or ToneSynthesizer(), []

    def listen(event):
        heard.append(event)
        listener(event)

    Runner(queue, listen, open_synthesizer=lambda device: nullcontext(tones)).run(**limits)
    return heard


class HeldTones(ToneSynthesizer):
    """Makes some clips, and then none until it is let go."""

    def __init__(self, free_clips):
        super().__init__()
        self.let_go = threading.Event()
        self._free = threading.Semaphore(free_clips)

    def sound(self, utterance):
        if not self._free.acquire(blocking=False):
            self.let_go.wait(PATIENCE_SECONDS)
        return super().sound(utterance)


@contextmanager
def held_run(queue, free_clips=3, **limits):
    """A run on another thread, which gets no further than its first clips until the block ends."""
    tones = HeldTones(free_clips)
    thread = threading.Thread(target=run, args=(queue,), kwargs={"tones": tones, **limits})
    thread.start()
    try:
        wait_until(lambda: any(job.progress for job in queue.jobs()))
        yield thread
    finally:
        tones.let_go.set()
        thread.join(PATIENCE_SECONDS)


def statuses(queue):
    return [job.status for job in queue.jobs()]


def started(events):
    return [event.job.id for event in events if isinstance(event, JobStarted)]
