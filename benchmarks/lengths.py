"""Fits the estimate of an audiobook's length to the model, and checks it on other text.

`fit` prints the tables of engines/kokoro/voice_table.py. It uses texts/fit and every other
chapter of the books that it is given. `check` prints the estimate's errors on texts/check and on
the remaining chapters of its books.
"""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
from true_lengths import Stopwatch, random_blocks

from audiobook.book import Block, Book
from audiobook.conversion.length.counting import count_text
from audiobook.conversion.length.estimate import Cuts, Pace, estimate_seconds
from audiobook.engines import list_voices
from audiobook.engines.kokoro.engine import NARRATOR
from audiobook.engines.kokoro.voice_table import HUB_VOICES
from audiobook.reading import read_book
from audiobook.settings import MAX_SPEED, Pauses, Settings

TEXTS = Path(__file__).with_name("texts")
SAMPLE_BYTES = 3500  # of each book: some four minutes of speech
# Close together where the commonest tokens, of two frames, are rounded down to one.
SPEEDS = (0.5, 0.8, 0.9, 1.0, 1.1, 1.2, 1.3, 1.35, 1.4, 1.6, 1.8, 2.0)
SETTINGS = {
    "default": Settings(),
    "0.6": Settings(speed=0.6),
    "1.25": Settings(speed=1.25),
    "1.5": Settings(speed=1.5),
    "2": Settings(speed=2),
    "pauses 0": Settings(pauses=Pauses.parse("0")),
    "pauses 4": Settings(pauses=Pauses.parse("4")),
    "sentence=5": Settings(pauses=Pauses(sentence=5)),
}


def texts(folder: str) -> dict[str, Book]:
    paths = sorted((TEXTS / folder).glob("*.md"))
    return {path.stem: read_book(path, language=path.stem) for path in paths}


def usual_pace(language: str) -> Pace:
    return Pace.from_settings(language, Settings())


def fit(books: Sequence[Book], stopwatch: Stopwatch) -> None:
    own = texts("fit")
    prose = {language: book.chapters[0].blocks[1:] for language, book in own.items()}

    def seconds(language: str, voice: str, speed: float = 1.0) -> float:
        pace = Pace(language, voice, speed)
        return stopwatch.speech_seconds(prose[language[:2]], pace) * speed

    samples = {code: [b for c in book.chapters for b in c.blocks[1:]] for code, book in own.items()}
    for book in books:
        language = usual_pace(book.metadata.language).language[:2]
        samples[language] += random_blocks(book.chapters[::2], SAMPLE_BYTES)

    print("LANGUAGE_RATES = {")
    for language, blocks in samples.items():
        pace = usual_pace(language)
        stretch = seconds(pace.language, pace.voice) / seconds(pace.language, NARRATOR)
        letter, number_word, chunk = (rate / stretch for rate in rates(blocks, pace, stopwatch))
        print(f'    "{language}": Rates({letter:.4f}, {number_word:.3f}, {chunk:.2f}),')

    english = (replace(usual_pace("en"), speed=speed) for speed in SPEEDS)
    lengths = {p.speed: stopwatch.speech_seconds(samples["en"], p) * p.speed for p in english}
    print("}\n# Each token is rounded to whole frames, so speech is not quite as fast as is asked.")
    print("SPEED_STRETCHES =", {s: round(length / lengths[1], 2) for s, length in lengths.items()})

    print("HUB_VOICES = {")
    top = seconds("en-us", NARRATOR, MAX_SPEED) / seconds("en-us", NARRATOR)
    for voice in (each for each in list_voices() if each.name in HUB_VOICES):
        usual = seconds(voice.language, voice.name)
        stretch = usual / seconds(voice.language.replace("en-gb", "en-us"), NARRATOR)
        at_top_speed = seconds(voice.language, voice.name, MAX_SPEED) / usual / top
        checksum = HUB_VOICES[voice.name].checksum
        print(f'    "{voice.name}": HubVoice("{checksum}", {stretch:.2f}, {at_top_speed:.2f}),')
    print("}")


def rates(blocks: Sequence[Block], pace: Pace, stopwatch: Stopwatch) -> list[float]:
    """Least squares, with each block's error expected to grow as the root of its length."""
    rows = []
    for block in blocks:
        if seconds := stopwatch.speech_seconds([block], pace):
            counts = count_text(block.text, pace.language)
            row = counts.letters, counts.number_words, Cuts.of(counts).chunks, seconds
            rows.append(np.array(row) / seconds**0.5)
    table = np.array(rows)
    return list(np.linalg.lstsq(table[:, :-1], table[:, -1])[0])


def errors(
    chapters: Sequence[Sequence[Block]], paces: Sequence[Pace], stopwatch: Stopwatch
) -> Iterator[str]:
    for pace in paces:
        true = sum(stopwatch.seconds(blocks, pace) for blocks in chapters)
        yield f"{sum(estimate_seconds(blocks, pace) for blocks in chapters) / true - 1:+.0%}"


def check(books: Sequence[Book], voices: Sequence[str], stopwatch: Stopwatch) -> None:
    def show(name: str, language: str, chapters: Sequence[Sequence[Block]], gaps: bool) -> None:
        paces = [Pace.from_settings(language, settings) for settings in SETTINGS.values()]
        if language.startswith("en"):
            paces += (replace(paces[0], voice=voice) for voice in voices)
            paces += (replace(paces[0], dialogue_voice=voice) for voice in voices[:1])
        if not gaps:
            paces = [replace(pace, pauses=replace(pace.pauses, chapter=0)) for pace in paces]
        print(f"{name[:32]:32}", *(f"{e:>10}" for e in errors(chapters, paces, stopwatch)))

    columns = [*SETTINGS, *voices, "two voices"] if voices else SETTINGS
    print(" " * 32, *(f"{name[:10]:>10}" for name in columns))
    for book in books:
        blocks = random_blocks(book.chapters[1::2] or book.chapters, SAMPLE_BYTES)
        show(book.metadata.title, book.metadata.language, [[block] for block in blocks], gaps=False)
    for language, book in texts("check").items():
        for chapter in book.chapters:
            blocks = list(chapter.blocks[1:])
            is_many = chapter.title == "Short chapters"  # a heading and one paragraph each
            parts = [[chapter.blocks[0], block] for block in blocks] if is_many else [blocks]
            show(f"{language} {chapter.title}", language, parts, gaps=is_many)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=("fit", "check"))
    parser.add_argument("books", nargs="*", type=Path)
    parser.add_argument("--voice", action="append", default=[], help="check English in it too")
    parser.add_argument("--cache", type=Path, help="a file that keeps the model's durations")
    arguments = parser.parse_args()
    given = [read_book(path) for path in arguments.books]
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Stopwatch(arguments.cache or Path(scratch, "durations"))) as watch,
    ):
        if arguments.task == "fit":
            fit(given, watch)
        else:
            check(given, arguments.voice, watch)
