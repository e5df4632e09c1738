"""A lexicon as people type it: lines of `word = respelling` or `word = /IPA/`, and comments."""

import json
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import regex
from filelock import FileLock

from audiobook.book import Pronunciation
from audiobook.errors import LexiconError
from audiobook.files import replacing, writing_in
from audiobook.paths import state_folder
from audiobook.text.lexicon.matching import spelling_of
from audiobook.text.phonemes.ipa import foreign_symbols, has_sound

FORMAT_VERSION = 1  # which a file with no header has
_HEADER = regex.compile(r"\s*#\s*lexicon format (\d{1,9})\s*", regex.IGNORECASE)
_COMMENT = regex.compile(r"(?:^|(?<!\s)\s+|(?<=/))#.*")
_UNSEEN = regex.compile(r"[\ufeff\u200b\x1a]|\x1b\[[\d;]*m")  # the last is a terminal's colour
_EQUALS = regex.compile("[=＝]")
_IPA = regex.compile(r"/(?P<ipa>[^/]*)/|\[(?P<ipa>[^\]]*)\]")
_LONGEST_SIDE = 100  # characters
_LARGEST_FILE = 16 * 2**20  # bytes
_FORM = "Write `word = respelling` or `word = /IPA/`."


def user_lexicon_path() -> Path:
    """The lexicon for every book. It need not exist."""
    return state_folder() / "lexicon.txt"


def parse_entry(line: str) -> Pronunciation:
    word, *sounds = _sides(line)
    if len(sounds) != 1:
        raise LexiconError(f"An entry has one `=`, and this has {len(sounds)}. {_FORM}")
    sound = sounds[0]
    if not spelling_of(word) or not sound:
        raise LexiconError(f"One side of the `=` is empty. {_FORM}")
    if max(len(word), len(sound)) > _LONGEST_SIDE:
        raise LexiconError(f"A side has over {_LONGEST_SIDE} characters. Write shorter entries.")
    if not any(map(str.isalnum, word)):
        raise LexiconError(f"`{word}` is no word: it needs a letter or a digit. {_FORM}")
    if between := _IPA.fullmatch(sound):
        return Pronunciation(word, ipa=_checked_ipa(between["ipa"].strip()))
    if regex.search(r"[/\[\]\p{IPA_Extensions}ˈˌː]", sound):
        raise LexiconError(f"`{sound}` looks like IPA. Put one slash before it and one after it.")
    if not any(map(str.isalnum, sound)):
        raise LexiconError(f"`{sound}` has nothing to say. {_FORM}")
    return Pronunciation(word, respelling=sound)


def entry_line(entry: Pronunciation) -> str:
    return f"{entry.word} = {f'/{entry.ipa}/' if entry.ipa else entry.respelling}"


def read_entries(path: Path) -> tuple[Pronunciation, ...]:
    entries: dict[tuple[str, ...], tuple[int, Pronunciation]] = {}
    for number, line in enumerate(_read(path)[0], 1):
        if any(_sides(line)) or _EQUALS.match(line.strip()):
            with _at_line(path, number):
                entry = parse_entry(line)
                earlier, first = entries.setdefault(spelling_of(entry.word), (number, entry))
                if (first.ipa, first.respelling) != (entry.ipa, entry.respelling):
                    raise LexiconError(
                        f"Line {earlier} gives `{entry.word}` another sound. Remove one of the two."
                    )
    return tuple(entry for _, entry in entries.values())


def save_entry(path: Path, entry: Pronunciation) -> None:
    """Replace the word's line or add one."""
    new_line = entry_line(entry)
    if len(new_line.splitlines()) > 1:
        raise LexiconError(f"An entry is one line. {_FORM}")
    word = parse_entry(new_line).word
    with _editing(path) as lines:
        places = [at for at, line in enumerate(lines) if _is_entry_for(word, line)]
        for at in places:
            lines[at] = new_line + lines[at][len(_COMMENT.sub("", lines[at]).rstrip()) :]
        if not places:
            line_end = lines[0][len(lines[0].rstrip("\r\n")) :] or "\n"
            lines += [line_end] * (lines[-1][-1] not in "\r\n") + [new_line + line_end]


def remove_entry(path: Path, word: str) -> None:
    with _editing(path) as lines:
        lines[:] = [line for line in lines if not _is_entry_for(word, line)]


@contextmanager
def _editing(path: Path) -> Iterator[list[str]]:
    """Yield the lines to change in place. Comments, line ends and the encoding stay as they are."""
    path = path.resolve()  # a link stays a link
    lock = state_folder() / "lexicon.lock"
    with writing_in(lock.parent), FileLock(lock), writing_in(path.parent):
        lines, encoding = _read(path) if path.exists() else ([], "utf-8")
        lines = lines or [f"# lexicon format {FORMAT_VERSION}\n"]
        yield lines
        with replacing(path) as scratch:
            scratch.write_bytes("".join(lines).encode(encoding))
            if path.exists():
                scratch.chmod(path.stat().st_mode)


def _is_entry_for(word: str, line: str) -> bool:
    return spelling_of(_sides(line)[0]) == spelling_of(word)


def _sides(line: str) -> list[str]:
    """What stands around the `=`, without the comment."""
    text = _COMMENT.sub("", _UNSEEN.sub("", line))
    return [" ".join(side.split()) for side in _EQUALS.split(unicodedata.normalize("NFC", text))]


def _checked_ipa(ipa: str) -> str:
    if strangers := foreign_symbols(ipa):
        raise LexiconError(
            f"`{strangers[0]}` in /{ipa}/ is no IPA symbol. "
            "Correct it, or leave out the slashes and respell the word in ordinary letters."
        )
    if not has_sound(ipa):
        raise LexiconError(f"/{ipa}/ has nothing to say. {_FORM}")
    return ipa


@contextmanager
def _at_line(path: Path, number: int) -> Iterator[None]:
    try:
        yield
    except LexiconError as error:
        raise LexiconError(f"{path}, line {number}: {error}") from error


def _read(path: Path) -> tuple[list[str], str]:
    """The lines with their ends, and the encoding."""
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise LexiconError(
            f"Cannot read the lexicon {path}: {error.strerror}. Check its name and permissions."
        ) from error
    if len(data) > _LARGEST_FILE:
        raise LexiconError(f"{path} is over 16 MiB, too large for a lexicon. Check its name.")
    encoding = json.detect_encoding(data)  # tells the forms of Unicode apart, and guesses no other
    try:
        lines = data.decode(encoding).splitlines(keepends=True)
    except UnicodeDecodeError as error:
        with _at_line(path, len(data[: error.start + 1].splitlines())):
            raise LexiconError("This is not Unicode text. Save the file as UTF-8.") from error
    for number, line in enumerate(lines, 1):
        if (header := _HEADER.fullmatch(line)) and int(header[1]) > FORMAT_VERSION:
            with _at_line(path, number):
                raise LexiconError(f"Format {header[1]} needs a newer version of this program.")
    return lines, encoding
