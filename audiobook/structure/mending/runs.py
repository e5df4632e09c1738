"""Edits a passage's runs by their place in its text, and keeps their place in the document."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from audiobook.manuscript import Passage, Reason, Run, gap_left_by

Stretch = tuple[int, int]  # the start and the end of some of a passage's raw text


def raw_text(passage: Passage) -> str:
    """The narrated text, with its white space as written."""
    return "".join(map(_raw, passage.runs))


def delete(passage: Passage, stretches: Iterable[Stretch]) -> None:
    """The stretches are in order and do not overlap, here as in the functions below."""
    _edit(passage, stretches, lambda run: None)


def leave_out_stretches(passage: Passage, stretches: Iterable[Stretch], reason: Reason) -> None:
    _edit(passage, stretches, lambda run: replace(run, left_out=reason))


def cut_at(runs: list[Run], positions: Iterable[int]) -> list[list[Run]]:
    """The runs before the first position in their raw text, up to the next, and so on."""
    groups: list[list[Run]] = [[]]
    cuts = iter(positions)
    cut, start = next(cuts, None), 0
    for run in runs:
        done, end = 0, start + len(_raw(run))
        while cut is not None and cut < end:
            groups[-1] += _part(run, done, cut - start)
            groups.append([])
            done, cut = cut - start, next(cuts, None)
        groups[-1] += _part(run, done, len(run.text))
        start = end
    return groups


def _edit(
    passage: Passage, stretches: Iterable[Stretch], change: Callable[[Run], Run | None]
) -> None:
    if not (edges := [edge for stretch in stretches for edge in stretch]):
        return
    runs = []
    for number, group in enumerate(cut_at(passage.runs, edges)):
        for run in group:
            if number % 2 == 0:
                runs.append(run)
            elif run.left_out:  # only its gap is in the stretch
                runs.append(replace(run, text=" ".join(run.text.split())))
            elif changed := change(run):
                runs.append(changed)
    passage.runs = runs
    passage.refresh()


def _raw(run: Run) -> str:
    return gap_left_by(run) if run.left_out else run.text


def _part(run: Run, start: int, end: int) -> Iterator[Run]:
    if (start, end) == (0, len(run.text)):
        yield run
    elif start < end:
        offset = None if run.offset is None else run.offset + start
        yield replace(run, text=run.text[start:end], offset=offset)
