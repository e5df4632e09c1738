import sys

import pytest

from audiobook.engines import engine_of
from audiobook.errors import LanguageError
from audiobook.text.languages import spoken_language
from audiobook.text.script import ScriptWriter


@pytest.mark.parametrize(
    ("tags", "language"),
    [
        (["en", "en-GB", "EN_us", "eng", " English ", "en, fr"], "en-us"),
        (["fr-CA", "fre", "fra", "Français"], "fr"),
        (["es-419", "spa"], "es"),
        (["pt_BR", "pt-PT", "por"], "pt"),
        (["it", "ita"], "it"),
        (["hi-IN", "hin"], "hi"),
        (["zh-Hant-TW", "chi", "cmn-Hans"], "zh"),
        (["ja-JP", "jpn", "jp"], "ja"),
    ],
)
def test_tags_as_books_write_them(tags, language):
    assert {spoken_language(tag) for tag in tags} == {language}


@pytest.mark.parametrize("tag", ["cs", "de-DE", "est", "und", ""])
def test_a_language_with_no_voice_names_the_remedy(tag):
    with pytest.raises(LanguageError, match="--language"):
        spoken_language(tag)


@pytest.mark.parametrize(("language", "module"), [("zh", "jieba"), ("ja", "fugashi")])
def test_a_missing_extra_gives_its_install_command(monkeypatch, language, module):
    monkeypatch.setitem(sys.modules, module, None)
    with (
        ScriptWriter(language, engine_of().phonetics()) as writer,
        pytest.raises(LanguageError) as raised,
    ):
        writer.check()
    assert f'pip install ".[{language}]"' in str(raised.value)
