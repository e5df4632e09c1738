"""A book and its audiobook are known by what they are, and not by their paths."""

import os
import shutil
import stat
import threading

import pytest

from audiobook import events
from audiobook.catalog.forgetting import forget_missing_audiobooks
from audiobook.catalog.lexicons import lexicon_for
from audiobook.catalog.manifest import all_headers
from audiobook.catalog.source import Source
from audiobook.conversion.cache import evict
from audiobook.conversion.correction import find_audiobook
from audiobook.errors import BookError, CancelledError, OutputError
from audiobook.settings import Format, Settings, Subtitles
from tests.converting import fix, names_beside, run, titles_heard
from tests.epubs import write_epub
from tests.stories import chapters_of, write_story
from tests.tones import ToneSynthesizer

STORY = chapters_of(1) | {"Chapter 4": "Siobhan came home."}
OTHER = chapters_of(2) | {"Chapter 4": "Nobody had seen Siobhan."}
ENTRY = "Siobhan = see-OH-ban"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and permissions")


@pytest.fixture
def book(tmp_path):
    return write_story(tmp_path / "shelf" / "old" / "book.md", STORY)


def corrections(book):
    return [entry.word for file in lexicon_for(Source(book), Settings()).files for entry in file]


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("named", ["book.m4b", "book.md"])
def test_fix_never_makes_an_audiobook_another_book(book, named, overwrite):
    (output,) = run(book).outputs
    before = output.read_bytes()
    write_story(book, OTHER)
    with pytest.raises(BookError, match="another book"):
        fix(book.with_name(named), ENTRY, overwrite)
    with pytest.raises(OutputError, match="made from another book"):
        run(book, replace_own=True)
    assert (output.read_bytes(), corrections(book)) == (before, [])


@pytest.mark.parametrize("choices", [{"chapters": (1,)}, {"chapters": (1, 2, 3)}, {"sample": True}])
def test_an_audiobook_is_not_replaced_by_a_part_of_itself(book, choices):
    (output,) = run(write_story(book, chapters_of(1, 4, 12))).outputs
    with pytest.raises(OutputError, match="has more of the book"):
        run(book, replace_own=True, output=output, **choices)
    assert len(titles_heard(output)) == 4
    run(book, overwrite=True, output=output, **choices)
    assert len(titles_heard(output)) < 4


def test_a_book_that_was_cut_off_does_not_shorten_its_audiobook(book):
    run(write_story(book, whole := chapters_of(1, 1, 20)))
    write_story(book, {"Chapter 1": whole["Chapter 1"][:480]})
    with pytest.raises(OutputError, match="% of its text"):
        run(book, replace_own=True)


@pytest.mark.parametrize(
    "choices", [{}, {"format": Format.MP3}, {"subtitles": Subtitles.SRT, "read_along": True}]
)
@pytest.mark.parametrize("renamed", ["nothing", "the book", "all"])
def test_a_moved_folder_keeps_its_corrections_and_stays_up_to_date(book, renamed, choices):
    run(book, **choices)
    fix(book, ENTRY)
    evict(0)
    folder = book.parent.rename(book.parent.with_name("new"))
    for path in {"nothing": [], "the book": [folder / book.name], "all": [*folder.iterdir()]}[
        renamed
    ]:
        path.rename(path.with_name(path.name.replace("book", "novel")))
    (moved,) = folder.glob("*.md")
    names = names_beside(moved)
    assert corrections(write_story(book, OTHER)) == []

    result = run(moved, **choices)
    assert result.up_to_date
    assert fix(result.outputs[0], "home = hoam").synthesized_chunks <= 1
    assert (corrections(moved), names_beside(moved)) == (["Siobhan", "home"], names)
    assert names_beside(book) == ["book.md"]


@pytest.mark.parametrize("named", ["book.md", "book.m4b"])
def test_fix_in_a_copied_folder_leaves_the_first_alone(book, named):
    (output,) = run(book).outputs
    before = output.read_bytes()
    copy = shutil.copytree(book.parent, book.parent.with_name("copy"))
    assert fix(copy / named, ENTRY).outputs == (copy / "book.m4b",)
    assert output.read_bytes() == before != (copy / "book.m4b").read_bytes()


def test_an_audiobook_is_recognised_anywhere_though_its_place_was_used_again(book, tmp_path):
    (output,) = run(book).outputs
    away = output.rename(tmp_path / "For the car.m4b")
    kept = book.rename(book.with_name("kept.md"))
    run(write_story(book, OTHER))
    result = fix(away, ENTRY)
    assert (result.book, result.outputs, result.synthesized_chunks) == (kept, (away,), 1)
    assert run(book).up_to_date


def test_parts_are_recognised_under_new_names(book, short_parts):
    parts = run(book).outputs
    moved = tuple(part.rename(part.with_name(part.name.replace("book", "x"))) for part in parts)
    assert len(moved) > 1
    assert fix(moved[1], ENTRY).outputs == moved


def test_a_book_that_calibre_retitled_keeps_its_audiobook_and_its_lexicon(tmp_path):
    def write(path, title):
        about = f"<dc:title>{title}</dc:title><dc:identifier>7</dc:identifier>"
        pages = [f"<h1>{name}</h1><p>{text}</p>" for name, text in STORY.items()]
        return write_epub(path, pages, metadata=about + "<dc:language>en</dc:language>")

    (old := tmp_path / "Ebb (7)").mkdir()
    (old / "names.txt").touch()
    run(write(old / "Ebb.epub", "Ebb"), lexicon=old / "names.txt")
    new = old.rename(tmp_path / "Flood (7)")
    (new / "Ebb.epub").unlink()
    book = write(new / "Flood.epub", "Flood")
    result = fix(new / "Ebb.m4b", ENTRY)
    assert (result.book, result.outputs, result.synthesized_chunks) == (book, (new / "Ebb.m4b",), 1)
    assert ENTRY in (new / "names.txt").read_text()


def test_fix_keeps_the_chosen_chapters_of_a_book_that_has_grown(book):
    (output,) = run(book, chapters=(2, 4)).outputs
    write_story(book, {"Prologue": OTHER["Chapter 1"]} | STORY)
    fix(output, ENTRY)
    assert titles_heard(output) == ["Prologue", "Chapter 2", "Chapter 4"]


def test_content_is_checked_where_size_and_time_are_unchanged(book):
    (output,) = run(book).outputs
    status, changed = output.stat(), output.read_bytes()[::-1]
    output.write_bytes(changed)
    os.utime(output, ns=(status.st_atime_ns, status.st_mtime_ns))
    for attempt in (lambda: fix(book, ENTRY), lambda: run(book, speed=1.1, replace_own=True)):
        with pytest.raises(OutputError, match="changed by another program"):
            attempt()
    assert output.read_bytes() == changed


@posix_only
def test_a_replaced_audiobook_keeps_its_permissions_and_its_link(book, tmp_path):
    (output,) = run(book).outputs
    real = output.rename(tmp_path / "real.m4b")
    real.chmod(0o640)
    output.symlink_to(real)
    before = real.read_bytes()
    assert run(book).up_to_date
    fix(book, ENTRY)
    assert output.readlink() == real
    assert (stat.S_IMODE(real.stat().st_mode), real.read_bytes() != before) == (0o640, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["real.m4b", "shelf"]


def test_a_damaged_record_of_a_book_loses_no_correction(book, home):
    run(book)
    fix(book, ENTRY)
    (record,) = (home / "books").glob("*.json")
    record.write_text("{}")
    assert corrections(book) == ["Siobhan"]


def test_afresh_uses_no_old_audio_and_goes_on_after_a_stop(book):
    chunk_count = run(book).synthesized_chunks
    cancel, first = threading.Event(), ToneSynthesizer()

    def stop_midway(event):
        if isinstance(event, events.Progress) and event.fraction:
            cancel.set()

    with pytest.raises(CancelledError):
        run(book, stop_midway, cancel, first, afresh=True)
    second = ToneSynthesizer()
    assert run(book, synthesizer=second, afresh=True).synthesized_chunks < chunk_count
    assert len({*first.keys, *second.keys}) == chunk_count
    assert run(book).up_to_date
    assert run(book, afresh=True).synthesized_chunks == chunk_count


def test_only_forgetting_removes_a_manifest_and_only_a_missing_audiobooks(book, home, tmp_path):
    run(book)
    (output,) = fix(book, ENTRY).outputs
    (retagged,) = run(write_story(tmp_path / "other.md", OTHER)).outputs
    retagged.write_bytes(retagged.read_bytes() + b"tags")
    assert forget_missing_audiobooks()[0] == 0
    output.unlink()
    evict(0)
    assert len(list(all_headers())) == 2
    assert forget_missing_audiobooks()[0] == 1
    assert find_audiobook(retagged).output == retagged
    stored = b"".join(path.read_bytes() for path in home.glob("[bm]*/**/*") if path.is_file())
    assert b"came home" not in stored
    assert corrections(book) == ["Siobhan"]


@posix_only
def test_other_users_cannot_read_the_state(book, home):
    home.chmod(0o755)
    run(book)
    ((manifest, _),) = all_headers()
    assert [path.stat().st_mode & 0o077 for path in (home, manifest)] == [0, 0]


def test_direction_marks_stay_out_of_names(tmp_path):
    book = write_story(
        tmp_path / "a\u202eb.md", STORY | {"Chapter 5\u2067 \u202eEnd": "So it was."}
    )
    outputs = run(book, format=Format.MP3).outputs
    assert outputs[-1] == tmp_path / "ab" / "05 - Chapter 5 End.mp3"
