import base64
import json
import re
import subprocess
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audiobook.book import Block, BlockKind, Chapter
from audiobook.catalog.timeline import ChunkTime, Delivery
from audiobook.conversion.alignment import cue_times, sentence_times
from audiobook.convert import convert
from audiobook.engines import engine_of, load_voice
from audiobook.output.subtitles import Cue, write_subtitles
from audiobook.settings import Device, Settings, Subtitles
from audiobook.text.script import ScriptWriter
from tests.converting import STORY, run, write_book
from tests.listening import decode, sounds

MOST_ERROR_SECONDS = 0.15
WORDS = ["the", "mill,", "“Stop!”", "Mr. Hale", "$3.50", "ran.", "—", "(well)", "*", "It", "so…"]


def cues_in(path):
    """As FFmpeg reads them."""
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_packets", path]
    packets = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["packets"]
    texts = re.findall(r"\d --> .*\n(.*)", path.read_text("utf-8"))
    times = [(float(one["pts_time"]), float(one["duration_time"])) for one in packets]
    return [Cue(at, at + length, text) for (at, length), text in zip(times, texts, strict=True)]


def timed(text, dialogue):
    """Its chunks, as if each token took two frames."""
    with ScriptWriter("en-us", engine_of().phonetics(), dialogue=dialogue) as writer:
        chunks = list(writer.chunks(Chapter(1, "", (Block(BlockKind.PARAGRAPH, text),))))
    for index, chunk in enumerate(chunks):
        durations = base64.b64encode(bytes([2] * (len(chunk.phonemes) + 2))).decode()
        seconds = len(chunk.phonemes) / 20
        time = ChunkTime("", 60 * index, 60 * index + 60, Delivery(seconds, 0, durations, []))
        yield chunk, time, load_voice("narrator")


@given(st.lists(st.sampled_from(WORDS), max_size=90), st.booleans())
def test_sentences_and_cues_hold_all_the_printed_text_in_order(words, dialogue):
    text = " ".join([*words, "end"])
    chunks = list(timed(text, dialogue))
    sentences, cues = sentence_times(text, chunks), list(cue_times(text, chunks))
    for pieces in sentences, cues:
        assert "".join(piece.text for piece in pieces).replace(" ", "") == text.replace(" ", "")
        assert all(piece.text == text[piece.start : piece.end] for piece in pieces)
        times = [time for piece in pieces for time in (piece.start_seconds, piece.end_seconds)]
        assert times == sorted(times)
        assert all(piece.start_seconds < piece.end_seconds for piece in pieces)
    assert all(len(cue.text) <= 84 for cue in cues)


def test_a_long_sentence_is_cut_at_its_comma():
    first = "When the last of the boats had come in past the light,"
    second = "she paid $3.50 for a loaf and walked slowly up the hill to her house."
    text = f"“Go!” {first} {second}"
    assert [cue.text for cue in cue_times(text, list(timed(text, False)))] == [
        "“Go!”",
        first,
        second,
    ]


def test_a_books_text_is_never_markup(tmp_path):
    cue = Cue(3599.9996, 100 * 3600, "<b>x</b> & {\\an8}\n\ny --> z")
    write_subtitles(tmp_path / "a", Subtitles.VTT, [cue])
    assert (tmp_path / "a").read_text("utf-8") == (
        "WEBVTT\n\n1\n01:00:00.000 --> 100:00:00.000\n"
        "&lt;b&gt;x&lt;/b&gt; &amp; {\\an8} y --&gt; z\n\n"
    )
    write_subtitles(tmp_path / "a", Subtitles.SRT, [cue])
    _, times, text, _ = (tmp_path / "a").read_text("utf-8").splitlines()
    assert times == "01:00:00,000 --> 100:00:00,000"
    assert text.replace("\u2060", "") == "<b>x</b> & {\\an8} y --> z"
    assert not re.search(r"</?b|\{\\|-->", text)


@pytest.mark.parametrize("kind", Subtitles)
def test_each_part_has_subtitles_in_its_own_time(book, short_parts, ffmpeg, kind):
    first, second, *subtitles = run(book, subtitles=kind).outputs
    assert subtitles == [part.with_suffix(f".{kind}") for part in (first, second)]
    cues = [cue for path in subtitles for cue in cues_in(path)]
    assert [cue.text for cue in cues] == re.findall(r"\w.*", STORY)
    heard = [*sounds(decode(first)), *sounds(decode(second))]
    assert np.abs(np.subtract([cue[:2] for cue in cues], heard)).max() < 0.06


def test_the_read_along_times_each_sentence_in_its_chapters_audio(book, tmp_path, ffmpeg):
    _, epub = run(book, read_along=True).outputs
    with zipfile.ZipFile(epub) as archive:
        archive.extractall(tmp_path / "unpacked")
    errors = []
    for overlay in (tmp_path / "unpacked").rglob("*.smil"):
        for source, begin in re.findall(r'src="([^"]+)" clipBegin="([^"]+)"', overlay.read_text()):
            seconds = np.polyval([*map(float, begin.rstrip("s").split(":"))], 60)
            onsets = [start for start, _ in sounds(decode(overlay.parent / source))]
            errors.append(np.abs(np.subtract(onsets, seconds)).min())
    assert len(errors) == 6
    assert max(errors) < 0.05


def sentence_errors(book, folder):
    """For each start and end of a sentence in the model's speech, how far its subtitle is off."""
    settings = Settings(output=folder, subtitles=Subtitles.VTT, device=Device.CPU)
    audio, subtitles = convert(book, settings).outputs
    cues = cues_in(subtitles)
    onsets, offsets = np.transpose(sounds(decode(audio), threshold_db=-40, shortest_gap=0.06))
    errors = []
    for before, cue in zip([None, *cues], cues, strict=False):
        if before is None or re.search(r"[.!?]\W*$", before.text):
            errors.append(np.abs(onsets - cue.start_seconds).min())
        if re.search(r"[.!?]\W*$", cue.text):
            errors.append(np.abs(offsets - cue.end_seconds).min())
    return errors


def test_sentences_inside_one_chunk_are_timed_to_the_models_speech(tmp_path, ffmpeg):
    book = write_book(tmp_path, "Nobody came. Was it late? She went home.", "story.txt")
    errors = sentence_errors(book, tmp_path)
    assert len(errors) == 6
    assert max(errors) < MOST_ERROR_SECONDS


@pytest.mark.slow
def test_every_sentence_of_a_real_book_is_timed_to_the_speech(shared, tmp_path, ffmpeg):
    errors = sentence_errors(shared / "books" / "pg2-peter-rabbit.epub", tmp_path)
    assert len(errors) > 80
    assert max(errors) < MOST_ERROR_SECONDS
