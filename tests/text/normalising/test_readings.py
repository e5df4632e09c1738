"""Each line of `readings/LANGUAGE.KIND.tsv` is printed text and a model-labelled plain reading."""

import subprocess
import sys
from pathlib import Path

import pytest

CASES = [
    pytest.param(path.name.split(".")[0], *line.split("\t"), id=f"{path.stem}:{number}")
    for path in sorted(Path(__file__).with_name("readings").glob("*.tsv"))
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
]


def sounds(chunks):
    return "".join(c for chunk in chunks for c in chunk.phonemes if c.isalpha() and c not in "ˈˌ")


@pytest.mark.parametrize(("language", "printed", "reading"), CASES)
def test_printed_text_sounds_like_its_reading(chunks_of, language, printed, reading):
    heard, expected = (sounds(chunks_of(text, language=language)) for text in (printed, reading))
    assert heard == expected != ""


@pytest.mark.parametrize(
    ("language", "printed", "phonemes"),
    [
        ("en-us", "It isn’t far!", "ˌɪt ˈɪzᵊnt fˈɑɹ!"),
        ("en-gb", "It isn’t far!", "ˌɪt ˈɪzᵊnt fˈɑː!"),
        ("en-us", "At 5 p.m. He left.", "ˌæt fˈIv pˌiˈɛm. hˌi lˈɛft."),
        ("en-us", "‘Go,’ I said (twice).", "“ɡˌO,” ˌI sˈɛd (twˈIs)."),
        ("en-us", "Vasíli, Ramón.", "vɑsˈili, ɹɑmˈOn."),
        ("es", "¿Qué pasa?", "kˈe pˈasa?"),
        ("fr", "« Les amis ! »", "“lez amˈi!”"),
        ("it", "Un po’ di pizza.", "ʊn pˈo dɪ pˈiʦːa."),
        ("pt", "A mãe.", "a mˈɐ̃y."),
        ("hi", "बड़ा घर।", "bˈʌr.aː ɡʰˈʌɾ."),
        ("zh", "你好，世界！", "ni↓xau↓, ʂɨ↘ʨje↘!"),
        ("ja", "私は、言った。", "βataɕi βa, iʔta."),
    ],
)
def test_real_sounds(chunks_of, language, printed, phonemes):
    assert [chunk.phonemes for chunk in chunks_of(printed, language=language)] == [phonemes]


def test_the_shared_cases_through_the_command_line(shared):
    command = [sys.executable, "-c", "from audiobook.cli import main; main()"]
    check = subprocess.run(
        [sys.executable, shared / "spoken" / "check.py", *command], capture_output=True, text=True
    )
    assert check.returncode == 0, check.stdout + check.stderr
