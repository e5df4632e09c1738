"""Shares a word's sounds out among its letters: none, one or two sounds to each."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import regex
from numpy.typing import NDArray

Entry = tuple[str, str]  # a spelling and its sounds

_ROUNDS = 3
_SOUND = regex.compile("[ˈˌ]?.")
_UNSEEN_COUNT = 1e-4
_FIRST_SILENT_SHARE = 0.1
_FIRST_PAIR_PENALTY = 0.2
_WORST_LOG_CHANCE_PER_LETTER = -4.0  # below it are abbreviations and wrong entries


def aligned(entries: Iterable[Entry]) -> dict[Entry, list[str]]:
    """Viterbi training of each letter's chances. Entries that fit badly are left out."""
    sounds_of = {entry: _SOUND.findall(entry[1]) for entry in entries}
    letter_ids: dict[str, int] = defaultdict(lambda: len(letter_ids))
    sound_ids: dict[str, int] = defaultdict(lambda: len(sound_ids) + 1)  # 0 is no sound
    by_shape = defaultdict(list)
    for entry, sounds in sounds_of.items():
        if 0 < len(sounds) <= 2 * len(entry[0]):
            by_shape[len(entry[0]), len(sounds)].append(entry)
    batches = [
        (
            np.array([[letter_ids[letter] for letter in word.lower()] for word, _ in group]),
            np.array([[0, 0, *(sound_ids[s[-1]] for s in sounds_of[entry])] for entry in group]),
        )
        for group in by_shape.values()
    ]
    counts = _first_counts(batches, len(letter_ids), len(sound_ids) + 1)
    for _ in range(_ROUNDS):
        log_chances = np.log(counts / counts.sum((1, 2), keepdims=True))
        counts = np.full_like(counts, _UNSEEN_COUNT)
        paths = [_best_paths(*batch, log_chances, counts) for batch in batches]
    return {
        entry: [
            "".join(sounds_of[entry][start:end])
            for start, end in zip([0, *path], path, strict=False)
        ]
        for group, (ends, scores) in zip(by_shape.values(), paths, strict=True)
        for entry, path, score in zip(group, ends.tolist(), scores, strict=True)
        if score > _WORST_LOG_CHANCE_PER_LETTER * len(path)
    }


def _first_counts(
    batches: list[tuple[NDArray[np.int_], NDArray[np.int_]]], letter_count: int, sound_count: int
) -> NDArray[np.float64]:
    """[letter, first sound, last sound], from the words that have as many sounds as letters."""
    single = np.full((letter_count, sound_count), 0.1)
    for letters, sounds in batches:
        if letters.shape == sounds[:, 2:].shape:
            np.add.at(single, (letters, sounds[:, 2:]), 1)
    single /= single.sum(1, keepdims=True)
    counts: NDArray[np.float64] = _FIRST_PAIR_PENALTY * single[:, :, None] * single[:, None, :]
    counts[:, 0] = single
    counts[:, 0, 0] = _FIRST_SILENT_SHARE
    return counts


def _best_paths(
    letters: NDArray[np.int_],
    sounds: NDArray[np.int_],
    log_chances: NDArray[np.float64],
    counts: NDArray[np.float64],
) -> tuple[NDArray[np.int_], NDArray[np.float64]]:
    """How many sounds are used up after each letter, and the scores. It adds to `counts`."""
    rows = np.arange(len(letters))
    best = np.full(sounds[:, 1:].shape, -np.inf)
    best[:, 0] = 0
    steps = []
    for letter in letters.T[:, :, None]:
        ways = np.full((3, *best.shape), -np.inf)
        ways[0] = best + log_chances[letter, 0, 0]
        ways[1, :, 1:] = best[:, :-1] + log_chances[letter, 0, sounds[:, 2:]]
        ways[2, :, 2:] = best[:, :-2] + log_chances[letter, sounds[:, 2:-1], sounds[:, 3:]]
        best = ways.max(0)
        steps.append(ways.argmax(0))
    ends = np.empty_like(letters)
    end = np.full(len(letters), len(best.T) - 1)
    for at in reversed(range(len(steps))):
        ends[:, at], step = end, steps[at][rows, end]
        first, last = sounds[rows, end] * (step == 2), sounds[rows, end + 1] * (step > 0)
        np.add.at(counts, (letters[:, at], first, last), 1)
        end = end - step
    return ends, best[:, -1]
