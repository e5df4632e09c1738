"""A text's fingerprint: the hashes of some of its trigrams, spread evenly through it.

The share of a fingerprint that is found in another text estimates how much of the first text the
second one has, however much more it has besides.
"""

import re
import unicodedata
import zlib
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from audiobook.book import CJK, Block, BlockKind

Fingerprint = tuple[int, ...]
_Item = TypeVar("_Item")

_STOP = b"."  # a word of its own, so that no trigram of a fingerprint spans two sentences
_SENTENCE_ENDS = re.compile(r"[.!?。।]+")
_PUNCTUATION = re.compile(r"[!-\-/:-@\[-`{-~¡-¿\u2010-\u206f\u3000-\u303f]+")
_CJK_PAIR = re.compile(f"[{CJK}]{{1,2}}")


def fingerprint(blocks: Sequence[Block], size: int) -> Fingerprint:
    """At most `size` hashes. Headings count only where there is nothing else: books share them."""
    body = [block for block in blocks if block.text and block.kind is not BlockKind.HEADING]
    words = _words(_spread(body or blocks, size))
    starts = [
        at
        for at in range(len(words) - 2)
        if words[at + 1] != _STOP and (words[at + 2] != _STOP or words[at] == _STOP)
    ]
    return tuple(zlib.crc32(b" ".join(words[at : at + 3])) for at in _spread(starts, size))


def hashes_found(wanted: set[int], blocks: Iterable[Block]) -> set[int]:
    """Those of the wanted hashes whose trigrams stand in the blocks."""
    words = _words(blocks)
    trigrams = map(b" ".join, zip(words, words[1:], words[2:], strict=False))
    return wanted.intersection(map(zlib.crc32, trigrams))


def share_found(hashes: Fingerprint, found: Collection[int]) -> float:
    return sum(each in found for each in hashes) / max(len(hashes), 1)


def _words(blocks: Iterable[Block]) -> list[bytes]:
    """Without the case and the punctuation, in which editions differ."""
    text = ". " + "".join(f"{block.text} . " for block in blocks)
    text = _SENTENCE_ENDS.sub(" . ", unicodedata.normalize("NFKC", text).casefold())
    return _CJK_PAIR.sub(r" \g<0> ", _PUNCTUATION.sub(" ", text)).encode(errors="replace").split()


def _spread(items: Sequence[_Item], count: int) -> Sequence[_Item]:
    if len(items) <= count:
        return items
    return [items[index * len(items) // count] for index in range(count)]
