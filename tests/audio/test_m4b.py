import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mutagen.mp4 import MP4

from audiobook.audio import aac
from audiobook.audio.m4b import Mark, verify_m4b, write_m4b
from audiobook.audio.mastering import master
from audiobook.audio.spool import open_spool
from audiobook.audio.tags import Tags
from audiobook.book import Metadata
from audiobook.errors import OutputError
from tests.audio.test_cover import picture
from tests.listening import RATE, decode, mark_errors, probe
from tests.tones import tone

METADATA = Metadata(
    '<b>x</b> & "y"; a=b',
    ("Ann Öne", "Bo Two"),
    "en-GB",
    series="Tales",
    series_index="2",
    description="First line.\nSecond line.",
    publisher="A Press",
    date="1902-10-02",
    isbn="9780000000002",
)
TAGS = Tags(METADATA, "narrator", picture("JPEG"))


@pytest.fixture
def ffmpeg(needs):
    needs(shutil.which("ffmpeg"), "ffmpeg is absent")


def chapters(titles):
    """Packets and marks, for chapters whose lengths are no multiple of a packet."""
    packets, marks = [], []
    for index, title in enumerate(titles):
        start = len(packets) * aac.PACKET_SECONDS
        packets += aac.encode(master(tone(0.1 + index % 7 / 100), 1.1).samples)
        marks.append(Mark(title, start, len(packets) * aac.PACKET_SECONDS))
    return packets, marks


def written(path, titles):
    packets, marks = chapters(titles)
    write_m4b(path, packets, marks, TAGS)
    verify_m4b(path, packets, marks, TAGS)
    return packets, marks


def test_players_find_the_audio_the_tags_and_the_cover(tmp_path, ffmpeg):
    path = tmp_path / "a: 100%d.m4b"
    _, marks = written(path, ["One", "Two"])
    found = probe(path)
    streams = {stream["codec_type"]: stream for stream in found["streams"]}
    assert (streams["audio"]["profile"], streams["audio"]["channels"]) == ("LC", 1)
    assert streams["video"]["codec_name"] == "mjpeg"
    assert streams["data"]["codec_tag_string"] == "text"  # the chapter list that Apple reads
    expected = {
        "title": METADATA.title,
        "album": METADATA.title,
        "artist": "Ann Öne, Bo Two",
        "composer": "narrator",
        "grouping": "Tales #2",
        "description": METADATA.description,
        "date": "1902-10-02",
        "media_type": "2",
        "PUBLISHER": "A Press",
        "ISBN": "9780000000002",
        "LANGUAGE": "en-GB",
    }
    assert {name: found["format"]["tags"].get(name) for name in expected} == expected
    assert [chapter.title for chapter in MP4(path).chapters] == ["One", "Two"]  # Nero's list
    assert len(decode(path)) / RATE == pytest.approx(marks[-1].end_seconds, abs=0.05)
    content = path.read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")


def test_three_hundred_marks_do_not_drift_and_no_list_is_cut_short(tmp_path, ffmpeg):
    written(tmp_path / "long.m4b", [f"Chapter {number}" for number in range(300)])
    errors = mark_errors(tmp_path / "long.m4b")
    assert len(errors) == 300
    assert max(errors) < 0.03
    assert b"chpl" not in (tmp_path / "long.m4b").read_bytes()


def test_awkward_titles_keep_their_marks(tmp_path, ffmpeg):
    written(tmp_path / "a.m4b", ["", "第" * 100, "a\0b\ud800", "x=1;#\\"])
    titles = [mark["tags"]["title"] for mark in probe(tmp_path / "a.m4b")["chapters"]]
    assert titles == ["Untitled", "第" * 85, "a b", "x=1;#\\"]


@given(st.text(max_size=300))
def test_any_text_reads_back_as_a_title(tmp_path_factory, title):
    path = tmp_path_factory.mktemp("titles") / "a.m4b"
    packets, marks = chapters([title])
    tags = Tags(Metadata(title, (title,), description=title), "narrator")
    write_m4b(path, packets, marks, tags)
    verify_m4b(path, packets, marks, tags)
    assert len(MP4(path).chapters) == 1


DAMAGE = {
    "cut short": lambda content: content[:-200],
    "cut in its index": lambda content: content[:200],
    "a byte of audio": lambda content: content[:-300] + bytes([content[-300] ^ 1]) + content[-299:],
    "a title": lambda content: content.replace(b"Two", b"Twa"),
    "a tag": lambda content: content.replace(b"A Press", b"A Dress"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_verification_finds_damage(tmp_path, damage):
    path = tmp_path / "a.m4b"
    packets, marks = written(path, ["One", "Two"])
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    with pytest.raises(OutputError, match="did not read back"):
        verify_m4b(path, packets, marks, TAGS)


def test_verification_finds_a_misplaced_mark(tmp_path):
    packets, (first, second) = written(tmp_path / "a.m4b", ["One", "Two"])
    moved = replace(second, start_seconds=second.start_seconds + 0.04)
    with pytest.raises(OutputError, match="chapter marks"):
        verify_m4b(tmp_path / "a.m4b", packets, [first, moved], TAGS)


@given(st.lists(st.lists(st.binary(max_size=800), max_size=4), max_size=4))
def test_the_spool_gives_back_its_packets_and_leaves_no_file(tmp_path_factory, clips):
    folder = tmp_path_factory.mktemp("spool")
    packets = [packet for clip in clips for packet in clip]
    with open_spool(folder) as spool:
        for clip in clips:
            spool.extend(clip)
        assert list(spool) == list(spool) == packets
        assert spool.seconds == pytest.approx(len(packets) * 1024 / RATE)
    assert not list(folder.iterdir())
