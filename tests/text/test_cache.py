import subprocess
import sys

import pytest

from audiobook.errors import OutputError
from audiobook.text.cache import PhonemeCache, cache_bytes, cache_key, prune_cache
from audiobook.text.chunking import BareChunk
from audiobook.text.paragraph import Paragraph

WRITER = """
import itertools, sys
from audiobook.text.cache import PhonemeCache, cache_key
from audiobook.text.paragraph import Paragraph
from audiobook.text.chunking import BareChunk
cache = PhonemeCache()
for number in itertools.count():
    key = cache_key(Paragraph(sys.argv[1], str(number)))
    cache.put(key, [BareChunk(number, "a" * 400, True, "[]")])
    print(number, flush=True)
"""


def test_a_cached_run_loads_no_phonemiser(chunks_of):
    first = chunks_of("Dr. Queequeg paid $3.50.", "* * *")
    program = """
import sys
from audiobook.engines import engine_of
from audiobook.text.script import ScriptWriter
with ScriptWriter("en-us", engine_of().phonetics()) as writer:
    writer.check()
    print(ascii(writer.phonemes("Dr. Queequeg paid $3.50.") + writer.phonemes("* * *")))
assert not {"spacy", "misaki", "phonemizer", "rattler"} & sys.modules.keys()
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.strip() == ascii(first[0].phonemes)
    assert chunks_of("Dr. Queequeg paid $3.50.", "* * *") == first


def test_accents_do_not_share_entries(chunks_of):
    assert chunks_of("Far.") != chunks_of("Far.", language="en-gb")


def test_processes_share_the_cache_and_can_be_killed():
    names = ["a", "b", "c"]
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, name], stdout=subprocess.PIPE)
        for name in names
    ]
    try:
        written = [[int(writer.stdout.readline()) for _ in range(50)] for writer in writers]
    finally:
        for writer in writers:
            writer.kill()
            writer.communicate()
    cache = PhonemeCache()
    for name, numbers in zip(names, written, strict=True):
        for number in numbers:
            assert cache.get(cache_key(Paragraph(name, str(number)))) == [
                BareChunk(number, "a" * 400, True, "[]")
            ]
    cache.close()


@pytest.mark.parametrize("kept_bytes", [0, 4096])
def test_a_damaged_cache_is_made_again(chunks_of, home, kept_bytes):
    before = chunks_of("Hello there.")
    (path,) = home.glob("phonemes-*.sqlite")
    content = path.read_bytes()
    path.write_bytes(content[:kept_bytes].ljust(len(content), b"x"))
    assert chunks_of("Hello there.") == before


def test_a_state_folder_that_cannot_be_written_is_named(chunks_of, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("AUDIOBOOK_HOME", str(tmp_path / "file"))
    with pytest.raises(OutputError, match="AUDIOBOOK_HOME"):
        chunks_of("Hello.")


def test_pruning_empties_the_cache_under_its_user_and_drops_other_rules(home):
    assert (cache_bytes(), prune_cache(), list(home.iterdir())) == (0, 0, [])
    keys = [cache_key(Paragraph("es", str(number))) for number in range(400)]
    in_use = PhonemeCache()
    for key in keys:
        in_use.put(key, [BareChunk(0, "a" * 2000, True, "[]")])
    in_use.close()
    size = cache_bytes()
    (home / "phonemes-0.sqlite").write_bytes(b"x" * 100)
    assert in_use.get(keys[0])
    assert prune_cache() > size // 2
    assert not (home / "phonemes-0.sqlite").exists()
    assert not in_use.get(keys[0])
    assert not in_use.get(keys[-1])
    in_use.close()
    assert cache_bytes() < size // 20


def test_an_entry_with_other_fields_counts_as_missing():
    cache, key = PhonemeCache(), cache_key(Paragraph("en-us", "Stored earlier."))
    cache.put(key, [(0, "a", True, "[]", False)])
    assert cache.get(key) is None
    cache.close()
