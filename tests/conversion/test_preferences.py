from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audiobook.book import Notes
from audiobook.conversion.narrator import choose_narrator
from audiobook.conversion.preferences import (
    Preferences,
    load_preferences,
    parse_size,
    preferences_path,
    save_preferences,
)
from audiobook.errors import UsageError
from audiobook.events import ignore
from audiobook.settings import Device, Format, Pauses, Settings, Subtitles

paths = st.none() | st.sampled_from(["a b", "é/100%", "a # b"]).map(
    lambda name: Path(name).absolute()
)
numbers = st.lists(st.integers(1, 99)).map(tuple)
usual_choices = {
    "output": paths,
    "usual_voice": st.none() | st.sampled_from(["bf_emma", "af_heart:2,af_bella:1"]),
    "speed": st.floats(0.5, 2),
    "pauses": st.builds(Pauses, st.floats(0, 30), scene=st.floats(0, 30)),
    "notes": st.sampled_from(Notes),
    "format": st.sampled_from(Format),
    "bitrate": st.none() | st.integers(16, 128),
    "device": st.sampled_from(Device),
}


@given(
    st.builds(
        Settings,
        **usual_choices,
        lexicon=paths,
        cover=paths,
        chapters=numbers,
        include=numbers,
        title=st.text(),
        subtitles=st.none() | st.sampled_from(Subtitles),
    )
)
def test_settings_come_back_from_json_with_their_types(settings):
    assert repr(Settings.from_json(settings.to_json())) == repr(settings)


def test_json_means_the_same_in_any_folder():
    frozen = Settings(output=Path("out"), lexicon=Path("names.txt")).to_json()
    assert Settings.from_json(frozen).lexicon == Path.cwd() / "names.txt"


@given(st.builds(Settings, **usual_choices))
def test_saved_preferences_load(settings):
    save_preferences(Preferences(settings, 2_500_000_000))
    assert load_preferences() == Preferences(settings, 2_500_000_000)


def test_a_file_as_people_type_it():
    text = '\ufeff# mine\r\n  Speed: 1,2\r\n\r\nvoice = "bf_emma"\r\noutput=~/Books #2\r\n'
    text += "format = MP3  # for the car\r\n"
    preferences_path().write_bytes(f"{text}cache_limit = 1.5 gb\r\nbitrate =".encode())
    settings = Settings(
        speed=1.2, usual_voice="bf_emma", output=Path.home() / "Books #2", format=Format.MP3
    )
    assert load_preferences() == Preferences(settings, 1_500_000_000)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"speed = 1\nfast", "Line 2"),
        (b"sped = 1", "`sped = 1`. The names are voice, speed"),
        (b"speed = quick", "--speed"),
        (b"speed = 9", "0.5 to 2"),
        (b"format = wav", "--format"),
        (b"output = Books", "whole path"),
        (b"cache-limit = 5", "500MB"),
        (b"pauses = comma=1", "paragraph=1"),
        (b"version = 2", "another version"),
        ("voice = é".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_file(content, cause):
    preferences_path().write_bytes(content)
    with pytest.raises(UsageError, match=cause) as refusal:
        load_preferences()
    assert str(preferences_path()) in str(refusal.value)


def test_sizes_and_pauses():
    assert list(map(parse_size, ["0", "500MB", "2.5 G"])) == [0, 500_000_000, 2_500_000_000]
    assert Pauses.parse("2").paragraph == 2 * Pauses().paragraph
    assert Pauses.parse("Paragraph = 1, chapter=3") == Pauses(paragraph=1, chapter=3)
    for text in ("-1", "nan", "scene=99", "scene=1=2", ""):
        with pytest.raises(UsageError):
            Pauses.parse(text)


def test_the_usual_voice_reads_only_its_own_language(voices):
    def voice_for(tag, **choices):
        return choose_narrator(tag, Settings(usual_voice="bf_emma", **choices), ignore).voice

    assert voice_for("en-US").name == voice_for(None).name == "bf_emma"
    assert voice_for("fr").name == voice_for("en", language="fr").name == "ff_siwis"
    assert voice_for("en", voice="af_sky").name == "af_sky"
