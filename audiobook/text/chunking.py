"""From one block of printed text to its phonemes, cut to the model's length."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from audiobook.text.chunks import Link, pack_links
from audiobook.text.cuts import Cutter
from audiobook.text.normalising.rewriting import Spoken
from audiobook.text.paragraph import Paragraph, Reading
from audiobook.text.phonemes.ipa import has_sound
from audiobook.text.phonemes.phonemiser import Phonetics, Sound
from audiobook.text.speakers import Speaker


class BareChunk(NamedTuple):
    """As much of a chunk as does not depend on its block's place in the book."""

    start: int  # in the block's text; it runs to the start of the next
    phonemes: str
    starts_sentence: bool
    packed_links: str
    speaker: Speaker = Speaker.NARRATOR


def chunks_of(paragraph: Paragraph, phonetics: Phonetics) -> list[BareChunk]:
    """Text with nothing to say, such as a row of stars, gives none."""
    reading = Reading(paragraph, phonetics)
    spoken = reading.spoken
    if not any(map(str.isalnum, spoken.text)):
        return []
    cutter = Cutter(spoken)

    def fitted(start: int, end: int, speaker: Speaker) -> Iterator[BareChunk]:
        phonemes, links = _joined(reading.sounds(start, end), spoken, phonetics)
        if len(phonemes) >= phonetics.max_phonemes:  # a heading may yet gain a full stop
            cut = cutter.forced_cut(start, end)
            cut = next((at for at in reading.around(cut) if start < at < end), cut)
            yield from fitted(start, cut, speaker)
            yield from fitted(cut, end, speaker)
        elif words := _words(links, phonemes):
            later_starts = [spoken.starts[at] for at in cutter.sentence_starts(start, end)]
            yield BareChunk(
                start=spoken.starts[start],
                phonemes=phonemes,
                starts_sentence=bool(cutter.sentence_starts(start - 1, start + 1)) or not start,
                packed_links=pack_links(words, _sentences(links, later_starts)),
                speaker=speaker,
            )

    said: list[BareChunk] = []
    for start, end, speaker in reading.turns():
        cuts = {max(start, reading.around(cut)[0]) for cut, _ in cutter.ranges(start, end)}
        for span in pairwise(sorted({start, *cuts, end})):
            said += fitted(*span, speaker)
    return [first._replace(start=0) for first in said[:1]] + said[1:]


def _joined(sounds: list[Sound], spoken: Spoken, phonetics: Phonetics) -> tuple[str, list[Link]]:
    """The sounds as one string with single spaces, and a link for each."""
    phonemes, links = "", []
    for sound in sounds:
        if said := " ".join(phonetics.fold(sound.phonemes).split()):
            end = sound.start + len(spoken.text[sound.start : sound.end].rstrip())
            start, end = spoken.printed_range(sound.start, max(end, sound.start + 1))
            links.append(Link(start, end, len(phonemes), len(phonemes + said)))
            phonemes += said
        if sound.phonemes.endswith(" ") and phonemes[-1:].strip():
            phonemes += " "
    return phonemes.rstrip(), links


def _spanning(first: Link, last: Link) -> Link:
    return first._replace(end=last.end, phonemes_end=last.phonemes_end)


def _words(links: list[Link], phonemes: str) -> list[Link]:
    """Leave out the marks, and join the spoken words that stand for one printed word."""
    words: list[Link] = []
    for link in links:
        if not has_sound(phonemes[link.phonemes_start : link.phonemes_end]):
            continue
        if words and link.start < words[-1].end:
            words[-1] = _spanning(words[-1], link)
        else:
            words.append(link)
    return words


def _sentences(links: list[Link], later_starts: list[int]) -> list[Link]:
    grouped = groupby(links, key=lambda link: bisect_right(later_starts, link.start))
    sentences = [list(sentence) for _, sentence in grouped]
    return [_spanning(sentence[0], sentence[-1]) for sentence in sentences]
