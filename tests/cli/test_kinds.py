"""`--include` and `--exclude` with kinds of text."""

import json

import pytest

from audiobook.conversion.correction import find_audiobook
from audiobook.convert import convert
from audiobook.jobs.queue import Queue
from audiobook.settings import Settings
from tests.converting import fix
from tests.epubs import prose, write_epub
from tests.tones import ToneSynthesizer

PAGE = (
    f'<h1>Ebb</h1>{prose(50)}<p hidden="">Unseen.</p><pre class="bash">make sail</pre>'
    "<table><tr><th>Boat</th><th>Crew</th></tr><tr><td>Tern</td><td>2</td></tr></table>"
)


@pytest.fixture
def book(tmp_path):
    return write_epub(tmp_path / "book.epub", [PAGE])


def test_inspect_shows_and_takes_kinds(audiobook, book):
    overview = audiobook("inspect", book).stdout
    assert "skipped; --include code" in overview and "read; --exclude tables" in overview
    options = "--include", "Code, 1", "--exclude", "table"
    facts = json.loads(audiobook("inspect", book, "--json", *options).stdout)
    assert facts["chapters"][0]["text"].endswith("Unseen.\n\nmake sail")
    assert [piece["kind"] for piece in facts["skipped"]] == ["column-names", "tables"]


@pytest.mark.parametrize("command", ["convert", "inspect", "words", "queue add", "watch"])
@pytest.mark.parametrize("option", ["--include", "--exclude"])
def test_an_unknown_kind_is_a_usage_error(audiobook, book, command, option):
    error = audiobook(*command.split(), book, option, "maps", expect=2).stderr
    assert "'maps' is no kind" in error and "front-matter" in error and "code" in error


def test_a_job_keeps_its_kinds(audiobook, book):
    audiobook("queue", "add", book, "--include", "code", "--exclude", "tables,front matter")
    with Queue() as queue:
        (job,) = queue.jobs()
    assert job.settings.include_kinds == ("code",)
    assert job.settings.exclude_kinds == ("front-matter", "tables")


def test_kinds_shape_the_audiobook_and_outlast_a_correction(book):
    def spoken(result):
        return " ".join(s.text for chapter in result.chapters for s in chapter.sentences)

    settings = Settings(include_kinds=("code",), exclude_kinds=("tables",), overwrite=True)
    convert(book, Settings(), synthesizer=ToneSynthesizer())
    assert not convert(book, settings, synthesizer=ToneSynthesizer()).up_to_date
    fix(book, "sail = sale")
    text = spoken(find_audiobook(book))
    assert "make sail" in text and "Tern" not in text
