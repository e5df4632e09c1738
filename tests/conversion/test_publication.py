"""The files of an audiobook in each format, and what becomes of earlier ones."""

import struct
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mutagen.id3 import ID3
from mutagen.mp4 import MP4, Atoms

from audiobook.catalog.timeline import ChapterTime, ChunkTime
from audiobook.conversion.preflight import appraise, check_disks
from audiobook.errors import OutputError
from audiobook.output.parts import LONGEST_PART_SECONDS, divide
from audiobook.settings import Format, Pauses, Settings, Subtitles
from tests.audio.test_cover import picture
from tests.converting import STORY, names_beside, run, write_book
from tests.listening import RATE, decode, mark_errors, probe, sounds

PARTS = ["story - Part 1 of 2.m4b", "story - Part 2 of 2.m4b"]


def titles_in_text_track(path):
    """Read from the atoms: each sample of the chapter track is a length and a title."""
    content = path.read_bytes()
    with path.open("rb") as file:
        tracks = Atoms(file)[b"moov"].findall(b"trak")
        (track,) = [one for one in tracks if one[b"mdia", b"hdlr"].read(file)[1][8:12] == b"text"]
        sizes, offsets = (
            track[b"mdia", b"minf", b"stbl", name].read(file)[1] for name in (b"stsz", b"stco")
        )
    (position,) = struct.unpack(">I", offsets[8:])  # they lie in one run
    titles = []
    for (size,) in struct.iter_unpack(">I", sizes[12:]):
        (length,) = struct.unpack_from(">H", content, position)
        titles.append(content[position + 2 : position + 2 + length].decode())
        position += size
    return titles


@pytest.mark.parametrize("count", [255, 300])
def test_every_chapter_is_in_the_atoms_and_no_list_is_cut_short(tmp_path, count):
    titles = [f"Chapter {number}" for number in range(1, count + 1)]
    book = write_book(tmp_path, "".join(f"# {title}\n\nIt rained.\n\n" for title in titles))
    (output,) = run(book, pauses=Pauses.parse("0")).outputs
    assert titles_in_text_track(output) == titles
    nero_titles = [chapter.title for chapter in MP4(output).chapters or ()]
    assert nero_titles == (titles if count <= 255 else [])


def timed_chapters(hours):
    start = 0
    for number, length in enumerate(hours):
        end = start + 3600 * length
        chunks = (ChunkTime("", at, at + 900, None) for at in range(start, end, 900))
        yield ChapterTime(number, f"{number}", start, end, tuple(chunks), ())
        start = end


@given(st.lists(st.integers(1, 60), min_size=1, max_size=12))
def test_parts_hold_everything_in_order_and_stay_under_a_day(hours):
    chapters = list(timed_chapters(hours))
    parts = divide(chapters, Settings())
    marks = [mark for part in parts for mark in part]
    assert [0, *(mark.end_seconds for mark in marks)] == [
        *(mark.start_seconds for mark in marks),
        3600 * sum(hours),
    ]
    assert all(
        part[-1].end_seconds - part[0].start_seconds <= LONGEST_PART_SECONDS for part in parts
    )
    whole = {chapter.title for chapter, length in zip(chapters, hours, strict=True) if length < 24}
    assert whole <= {mark.title for mark in marks}
    assert len(divide(chapters, Settings(one_file=True))) == 1


def test_parts_are_few_and_even():
    def sizes(chapter_count, **choices):
        return list(
            map(len, divide(list(timed_chapters([1] * chapter_count)), Settings(**choices)))
        )

    assert (sizes(23), sizes(24), sizes(60)) == ([23], [12, 12], [20, 20, 20])
    assert (sizes(1000, format=Format.OPUS), sizes(1002, format=Format.OPUS)) == (
        [1000],
        [501, 501],
    )


def test_each_part_plays_alone_and_one_file_replaces_them(book, short_parts, ffmpeg):
    result = run(book)
    assert [path.name for path in result.outputs] == PARTS
    for number, part in enumerate(result.outputs, start=1):
        tags = probe(part)["format"]["tags"]
        assert tags["title"] == f"{tags['album']}, Part {number} of 2"
        assert tags["track"] == f"{number}/2"
        assert max(mark_errors(part)) < 0.05
    assert [len(sounds(decode(part))) for part in result.outputs] == [4, 2]
    assert run(book).up_to_date

    with pytest.raises(OutputError, match="Part 1 of 2"):
        run(book, one_file=True)
    run(book, one_file=True, overwrite=True)
    assert names_beside(book) == ["story.m4b", "story.md"]


def test_mp3_gives_a_tagged_file_a_chapter_under_safe_names(tmp_path, ffmpeg):
    book = write_book(tmp_path, STORY.replace("The Window", "../What: A Window?"))
    result = run(book, format=Format.MP3, subtitles=Subtitles.SRT)
    stems = ["story/01 - The Door", "story/02 - What A Window"]
    assert names_beside(book)[1:] == [f"{stem}.{kind}" for stem in stems for kind in ("mp3", "srt")]
    tags = ID3(result.outputs[1])
    assert (tags["TIT2"], tags["TRCK"]) == ("../What: A Window?", "2/2")
    assert [len(sounds(decode(path))) for path in result.outputs[:2]] == [4, 2]
    assert result.outputs[3].read_text().startswith("1\n00:00:00,000 --> ")

    write_book(tmp_path)
    book.with_name("story").joinpath("notes - mine.mp3").touch()
    run(book, format=Format.MP3, replace_own=True)
    assert names_beside(book)[1:] == [
        "story/01 - The Door.mp3",
        "story/02 - The Window.mp3",
        "story/notes - mine.mp3",
    ]


@pytest.mark.parametrize("file_format", Format)
def test_the_bitrate_and_the_users_own_title_author_and_cover(book, file_format, ffmpeg):
    cover = book.with_name("cover.png")
    cover.write_bytes(picture("PNG"))
    choices = {"format": file_format, "one_file": True, "cover": cover, "author": "Doe, J."}
    (output,) = run(book, **choices, title="Mine", bitrate=96).outputs
    found, size = probe(output), output.stat().st_size
    tags = {**found["format"].get("tags", {}), **found["streams"][0].get("tags", {})}
    assert {"Mine", "Doe, J."} <= set(tags.values())
    assert "mjpeg" in [stream["codec_name"] for stream in found["streams"]]
    assert max(mark_errors(output)) < 0.05

    result = run(book, **choices, title="Mine", bitrate=24, replace_own=True)
    assert output.stat().st_size < 0.6 * size
    assert len(decode(output)) / RATE == pytest.approx(result.audio_seconds, abs=0.05)
    cover.write_bytes(picture("JPEG"))
    assert not run(book, **choices, title="Mine", bitrate=24, replace_own=True).up_to_date


def test_only_an_unchanged_file_from_the_same_book_is_our_own(book):
    (output,) = run(book).outputs
    other = write_book(book.parent, "Another book.", "other.md")
    with pytest.raises(OutputError, match="--overwrite"):
        run(other, output=output, replace_own=True)
    output.write_bytes(output.read_bytes() + b"retagged")
    with pytest.raises(OutputError, match="--overwrite"):
        run(book, speed=1.1, replace_own=True)


def test_subtitles_do_not_replace_a_strangers_and_no_output_replaces_the_book(book):
    book.with_suffix(".vtt").write_text("mine")
    with pytest.raises(OutputError, match=r"story\.vtt already exists"):
        run(book, subtitles=Subtitles.VTT)
    source = book.rename(book.with_name("x - Read-along.epub"))
    with pytest.raises(OutputError, match="the book itself"):
        run(source, output=book.with_name("x.m4b"), read_along=True, overwrite=True)


@pytest.mark.parametrize("renamed_count", [0, 1, 2])
def test_a_stop_while_the_parts_take_their_names_is_taken_up(
    book, short_parts, monkeypatch, renamed_count
):
    rename, renamed = Path.replace, []

    def rename_some(path, target):
        if target.suffix in (".m4b", ".jsonl"):
            if len(renamed) == renamed_count:
                raise KeyboardInterrupt
            renamed.append(target)
        return rename(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", rename_some)
        run(book)
    assert run(book).synthesized_chunks == 0
    assert names_beside(book) == [*PARTS, "story.md"]
    assert run(book).up_to_date


def test_an_appraisal_leaves_nothing_and_knows_what_is_done(book):
    settings = Settings(output=book.parent / "new" / "folder", title="Mine")
    found = appraise(book, settings)
    assert (found.metadata.title, found.word_count, found.up_to_date) == ("Mine", 15, False)
    assert list(book.parent.iterdir()) == [book]
    with pytest.raises(OutputError, match="These 2 books need"):
        check_disks([replace(found, output_bytes=10**15)] * 2)

    assert run(book, output=settings.output, title="Mine").outputs == (found.output,)
    assert appraise(book, settings) == replace(found, up_to_date=True, output_bytes=0, clip_bytes=0)
    with pytest.raises(OutputError, match="--overwrite"):
        appraise(book, replace(settings, speed=2))
    assert not appraise(book, replace(settings, speed=2), replace_own=True).up_to_date
