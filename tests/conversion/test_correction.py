import pytest

from audiobook.audio.codec import Codec
from audiobook.catalog.lexicons import corrections_path
from audiobook.catalog.source import Source
from audiobook.conversion.cache import evict
from audiobook.conversion.correction import find_audiobook, moment_at, save_corrections
from audiobook.conversion.edition import Edition
from audiobook.convert import convert
from audiobook.engines import load_voice
from audiobook.errors import OutputError, UsageError
from audiobook.events import ignore
from audiobook.settings import Format, Pauses, Settings
from audiobook.synthesis.clip_store import ClipStore
from audiobook.text.lexicon.file import parse_entry, user_lexicon_path
from tests.converting import run, write_book
from tests.listening import decode, sounds
from tests.tones import ToneSynthesizer

STORY = """\
# One

Siobhan knocked.

Nobody came.

# Two

It rained.

“Come in,” said the cook.

# Three

The door was Siobhan’s own.
"""
ENTRY = "Siobhan = /ʃuˈwɑn/"


@pytest.fixture
def book(tmp_path):
    return write_book(tmp_path, STORY)


def texts_of(keys, book, settings):
    lines = Edition.prepare(book, settings, ignore).lines(ignore)
    texts = {line.key: line.chunk.text for line in lines}
    return sorted(texts[key] for key in keys)


@pytest.mark.parametrize("is_users", [False, True])
def test_after_one_entry_exactly_the_chunks_with_the_word_are_synthesized(book, is_users):
    path = user_lexicon_path() if is_users else book.with_name("names.txt")
    choices = {"lexicon": None if is_users else path}
    path.write_text("")
    run(book, **choices)
    path.write_text("# For another book\nQueequeg = kwee-kweg")
    assert run(book, **choices).up_to_date

    path.write_text(ENTRY, "utf-8")
    with pytest.raises(OutputError, match="--overwrite"):
        run(book, **choices)
    synthesizer = ToneSynthesizer()
    run(book, synthesizer=synthesizer, overwrite=True, **choices)
    assert texts_of(synthesizer.keys, book, Settings(**choices)) == [
        "Siobhan knocked.",
        "The door was Siobhan’s own.",
    ]
    assert run(book, **choices).up_to_date


@pytest.mark.parametrize("file_format", Format)
def test_a_correction_with_no_clips_left_makes_only_its_own_chunks_and_the_same_files(
    book, short_parts, monkeypatch, file_format
):
    assert (
        len(run(book, format=file_format).outputs) == {"m4b": 3, "mp3": 3, "opus": 1}[file_format]
    )
    evict(0)
    assert not ClipStore().sizes()
    encode, encoded = Codec.encode, []

    def counting(codec, samples):
        encoded.append(samples.any())
        return encode(codec, samples)

    monkeypatch.setattr(Codec, "encode", counting)
    settings = save_corrections(find_audiobook(book), [parse_entry(ENTRY)])
    result = convert(book, settings, synthesizer=ToneSynthesizer(), replace_own=True)
    assert (result.synthesized_chunks, result.reused_chunks, sum(encoded)) == (2, 6, 2)
    assert run(book, format=file_format).up_to_date

    fresh = run(book, format=file_format, output=book.parent / "fresh")
    assert [path.read_bytes() for path in result.outputs] == [
        path.read_bytes() for path in fresh.outputs
    ]
    other = write_book(book.parent, "Siobhan knocked.\n\nThe night was long and cold.", "other.md")
    assert run(other).synthesized_chunks == 2  # a correction stays with its book


def test_every_sound_leads_to_its_sentence_from_the_book_or_from_a_part(book, short_parts, ffmpeg):
    outputs = run(book).outputs
    said = [line.lstrip("# ") for line in STORY.splitlines() if line]
    found, offset = [], 0
    for output in outputs:
        manifest, samples = find_audiobook(output), decode(output)
        for start, end in sounds(samples):
            moment = moment_at(manifest, start, output)
            assert moment == moment_at(find_audiobook(book), offset + end + 0.1, book)
            assert moment.file == output
            found.append((moment.before, moment.sentence, moment.after))
        offset += len(samples) / 24_000
    assert found == list(zip([None, *said], said, [*said[1:], None], strict=False))
    with pytest.raises(UsageError, match="past its end"):
        moment_at(manifest, 11, outputs[0])


def test_the_audiobook_that_is_meant(book):
    with pytest.raises(OutputError, match="convert it first"):
        find_audiobook(book)
    run(book, sample=True)
    (output,) = run(book).outputs
    assert find_audiobook(book).output == output
    run(book, format=Format.MP3)
    with pytest.raises(UsageError, match="several audiobooks"):
        find_audiobook(book)
    assert find_audiobook(book.with_suffix("")).settings.format is Format.MP3
    output.unlink()
    assert find_audiobook(book).settings.format is Format.MP3


def test_a_correction_that_cannot_be_applied_is_not_saved(book):
    (output,) = run(book, overwrite=True).outputs
    with pytest.raises(UsageError, match="never says `Sioban`"):
        save_corrections(find_audiobook(book), [parse_entry(ENTRY), parse_entry("Sioban = x")])
    output.write_bytes(output.read_bytes() + b"retagged")
    with pytest.raises(OutputError, match="--overwrite"):
        save_corrections(find_audiobook(book), [parse_entry(ENTRY)])
    assert not corrections_path(Source(book), Settings()).exists()


def test_quoted_speech_alone_takes_the_dialogue_voice(book, voices):
    lines = list(Edition.prepare(book, Settings(dialogue_voice="am_adam"), ignore).lines(ignore))
    adam = load_voice("am_adam")
    his = [line for line in lines if line.key == adam.utterance(line.chunk.phonemes).key]
    assert [line.chunk.text for line in his] == ["“Come in,”"]
    run(book, dialogue_voice="am_adam")
    sentences = find_audiobook(book).chapters[1].sentences
    assert sentences[-1].text == "“Come in,” said the cook."


def test_other_pauses_need_no_synthesis(book, ffmpeg):
    run(book)
    result = run(book, pauses=Pauses(paragraph=3), overwrite=True)
    assert result.synthesized_chunks == 0
    _, knocked, came, *_ = sounds(decode(result.outputs[0]))
    assert came[0] - knocked[1] == pytest.approx(3.05, abs=0.05)
