"""The engine under every table of reading rules: it rewrites text and remembers what was there."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import regex

Match = regex.Match[str]


@dataclass(frozen=True)
class Rule:
    r"""Say what `pattern` matches as `reading`: a template, or a function that may decline (None).

    Whatever is matched becomes one printed word, so context goes before `\K` or in a lookaround.
    """

    pattern: str
    reading: str | Callable[[Match], str | None]
    in_word: bool = False  # the reading is part of a word, so no space sets it off

    @cached_property
    def compiled(self) -> regex.Pattern[str]:
        return regex.compile(self.pattern)

    def edits(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and replacement of each place that the rule changes."""
        for match in self.compiled.finditer(text):
            read = self.reading
            reading = match.expand(read) if isinstance(read, str) else read(match)
            if reading is None or reading == match[0]:
                continue
            start, end = match.span()
            if reading and not self.in_word:
                before = " " * (text[start - 1 : start].isalnum() and reading[0].isalnum())
                after = " " * (text[end : end + 1].isalnum() and reading[-1].isalnum())
                reading = before + reading + after
            yield start, end, reading


@dataclass(frozen=True)
class Where:
    """Rules that only text with `sign` in it can need. Most paragraphs skip most rules so."""

    sign: str
    rules: "Rules"


Rules = tuple[Rule | Where, ...]


def one_of(words: str | Iterable[str]) -> str:
    """A pattern for any of the words, which may come as one string with spaces between them."""
    choices = words.split() if isinstance(words, str) else words
    return f"(?:{'|'.join(map(regex.escape, sorted(choices, key=len, reverse=True)))})"


def table(entries: str) -> dict[str, str]:
    """Read "Dr = Doctor, Lt Lieut = Lieutenant" as a reading for each printed form."""
    pairs = (entry.rsplit(" = ", 1) for entry in entries.split(",") if entry.strip())
    return {form: reading.strip() for forms, reading in pairs for form in forms.split()}


@dataclass(frozen=True)
class Spoken:
    """Text as it will be said. Character i stands for `printed[starts[i]:ends[i]]`."""

    text: str
    starts: "array[int]"
    ends: "array[int]"

    @classmethod
    def of(cls, printed: str) -> Self:
        length = len(printed)
        return cls(printed, array("I", range(length)), array("I", range(1, length + 1)))

    def printed_range(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]

    def rewritten(self, rules: Rules) -> "Spoken":
        """Apply the rules in order, each to the result of the one before."""
        spoken: Spoken = self
        for rule in rules:
            if isinstance(rule, Rule):
                spoken = spoken._edited(list(rule.edits(spoken.text)))
            elif regex.search(rule.sign, spoken.text):
                spoken = spoken.rewritten(rule.rules)
        return spoken

    def _edited(self, edits: list[tuple[int, int, str]]) -> "Spoken":
        if not edits:
            return self
        pieces, starts, ends = [], array("I"), array("I")
        kept_from = 0
        for start, end, reading in edits:
            origin = self.printed_range(start, end) if start < end else self._seam(start)
            pieces += [self.text[kept_from:start], reading]
            starts += self.starts[kept_from:start] + array("I", [origin[0]]) * len(reading)
            ends += self.ends[kept_from:start] + array("I", [origin[1]]) * len(reading)
            kept_from = end
        text = "".join(pieces) + self.text[kept_from:]
        return Spoken(text, starts + self.starts[kept_from:], ends + self.ends[kept_from:])

    def _seam(self, position: int) -> tuple[int, int]:
        """The origin of an insertion: it belongs to the character before it."""
        return self.printed_range(position - 1, position) if position else (0, 0)
