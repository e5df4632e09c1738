import threading

import pytest

from audiobook import events
from audiobook.conversion.cache import abandon_unfinished, evict, usage
from audiobook.conversion.preferences import Preferences, save_preferences
from audiobook.errors import CancelledError
from audiobook.synthesis.clip_store import ClipStore
from tests.converting import run, write_book
from tests.tones import ToneSynthesizer


@pytest.fixture
def convert_text(tmp_path):
    """Gives the keys of the clips that the text needed anew."""

    def convert(name, text, finish=True, at_the_end=lambda: None):
        synthesizer, cancel = ToneSynthesizer(), threading.Event()

        def listen(event):
            if isinstance(event, events.WritingOutput):
                at_the_end()
                if not finish:
                    cancel.set()

        book = write_book(tmp_path, text, f"{name}.txt")
        if finish:
            run(book, listen, cancel, synthesizer)
        else:
            with pytest.raises(CancelledError):
                run(book, listen, cancel, synthesizer)
        return set(synthesizer.keys)

    return convert


def stored():
    return set(ClipStore().sizes())


def test_the_oldest_books_go_first_but_not_the_clips_that_a_newer_one_shares(convert_text):
    shared = convert_text("first", "We met.")
    oldest = convert_text("second", "It rained.")
    newer = convert_text("third", "We met.\n\nIt snowed.")
    size = ClipStore().size_bytes()
    assert evict(size) == 0
    assert evict(size - 1) == size - ClipStore().size_bytes() > 0
    assert stored() == shared | newer
    assert not stored() & oldest


def test_the_limit_holds_after_each_book_and_spares_unfinished_work(convert_text):
    save_preferences(Preferences(cache_limit_bytes=0))
    unfinished = convert_text("first", "We met.\n\nIt rained.", finish=False)
    assert convert_text("second", "We met.\n\nIt snowed.")
    assert stored() == unfinished
    assert (usage().finished_bytes, usage().unfinished_bytes) == (0, ClipStore().size_bytes())
    assert not convert_text("first", "We met.\n\nIt rained.")
    assert not stored()


def test_giving_up_stopped_work_spares_running_and_finished_work(convert_text):
    finished = convert_text("first", "We met.")
    convert_text("second", "We met.\n\nIt rained.", finish=False)
    running = convert_text("third", "It snowed.", at_the_end=abandon_unfinished)
    assert stored() == finished | running
    assert usage().unfinished_bytes == 0
