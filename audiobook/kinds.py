"""The kinds of text that `--include` and `--exclude` name."""

import re
from collections.abc import Collection, Iterable, Set
from dataclasses import dataclass
from typing import Self

from audiobook.book import Notes
from audiobook.errors import UsageError
from audiobook.manuscript import Reason

# Users' queues hold the numbers of these pieces, so the pieces of all later reasons follow them.
NUMBERED_FIRST = frozenset([*Reason][: [*Reason].index(Reason.PICTURES) + 1])
# These are read unless they are excluded. Every other kind is left out unless it is included.
READ_BY_DEFAULT = (Reason.TABLES, Reason.AUTHORS_NOTES, Reason.FRONT_MATTER, Reason.BACK_MATTER)
# Where a page has no text, there is nothing to put back.
KINDS = tuple(reason for reason in Reason if reason not in (Reason.MISSING, Reason.SCANNED_PAGES))


def kind_of(reason: Reason) -> str:
    return reason.name.lower().replace("_", "-")


def reasons_named(kinds: Iterable[str]) -> set[Reason]:
    """Takes a name as people type it, so that "Authors' notes" and "table" are known too."""
    known = {_stem(name): reason for reason in KINDS for name in (reason.value, reason.name)}
    for kind in (kinds := [*kinds]):
        if _stem(kind) not in known:
            others = sorted(kind_of(reason) for reason in KINDS if reason not in READ_BY_DEFAULT)
            raise UsageError(
                f"{kind.strip()!r} is no kind of text. The kinds that are read by default are "
                f"{', '.join(map(kind_of, READ_BY_DEFAULT))}; those that are left out are "
                f"{', '.join(others)}."
            )
    return {known[_stem(kind)] for kind in kinds}


@dataclass(frozen=True)
class Selection:
    """Which of a book's text the listener wants, where that is not the default."""

    notes: Notes = Notes.SKIP
    numbers: Collection[int] = ()  # of the pieces to put back, which holds over `excluded`
    included: Set[Reason] = frozenset()
    excluded: Set[Reason] = frozenset()

    @classmethod
    def of(
        cls, notes: Notes, numbers: Collection[int], include: Iterable[str], exclude: Iterable[str]
    ) -> Self:
        included, excluded = reasons_named(include), reasons_named(exclude)
        if both := included & excluded:
            raise UsageError(
                f"The kind {kind_of(min(both))} cannot be both included and excluded. Choose one."
            )
        return cls(notes, numbers, included - {*READ_BY_DEFAULT}, excluded & {*READ_BY_DEFAULT})


def _stem(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).lower().removesuffix("s")
