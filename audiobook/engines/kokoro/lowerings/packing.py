"""Laying utterances end to end in strips, so that a GPU sees very few shapes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from audiobook.engines.kokoro.operations import STYLE_SIZE, Feed, Segment
from audiobook.speech import Floats

STRIP_LENGTHS = (96, 512, 1024, 2048, 4096)  # in frames
SLOTS = 48  # the most utterances in a strip
# Empty frames after each utterance: wider than any convolution reaches.
GAP_FRAMES = 2
_FULL_ENOUGH = 0.9


@dataclass(frozen=True)
class Strip:
    frame_count: int
    members: tuple[int, ...]  # places in the list that was packed


def plan_strips(frame_counts: Sequence[int], lengths: Sequence[int]) -> list[Strip]:
    """Cover every utterance with strips whose lengths are among `lengths`, wasting little."""
    waiting = {index: frames + GAP_FRAMES for index, frames in enumerate(frame_counts)}
    strips = []
    while waiting:
        total, longest = sum(waiting.values()), max(waiting.values())
        usable = [each for each in lengths if each >= longest]
        snug = [each for each in usable if each * _FULL_ENOUGH <= total]
        length = snug[-1] if snug else usable[0]
        members = _fullest_choice(waiting, length)
        strips.append(Strip(length, members))
        waiting = {index: size for index, size in waiting.items() if index not in members}
    return strips


def _fullest_choice(sizes: dict[int, int], room: int) -> tuple[int, ...]:
    """The longest item, and the others whose sum comes nearest to filling the room beside it."""
    first, *others = sorted(sizes, key=sizes.__getitem__, reverse=True)
    choices: dict[int, tuple[int, ...]] = {sizes[first]: (first,)}
    for index in others:
        for total, members in list(choices.items()):
            if total + sizes[index] <= room and len(members) < SLOTS:
                choices.setdefault(total + sizes[index], (*members, index))
        if room in choices:
            break
    return choices[max(choices)]


def steps_dimension(rate: int) -> str:
    """The name of the free dimension that a session fixes at `rate` times the strip's length."""
    return f"frames_x{rate}"


def pack(segment: Segment, feeds: Sequence[Feed], frame_count: int) -> dict[str, Floats]:
    """The inputs of the segment's strip graph."""
    packed = {
        name: np.zeros((frame_count * shape.rate, shape.channels), np.float32)
        for name, shape in segment.inputs.items()
    }
    owners = np.zeros((SLOTS, frame_count), np.float32)
    styles = np.zeros((STYLE_SIZE, SLOTS), np.float32)
    for slot, (feed, start) in enumerate(zip(feeds, _starts(feeds), strict=True)):
        owners[slot, start : start + feed.frame_count] = 1
        styles[:, slot] = feed.style
        for name, values in feed.inputs.items():
            first_step = start * segment.inputs[name].rate
            packed[name][first_step : first_step + len(values)] = values
    return packed | {"owners": owners, "styles": styles}


def unpack(segment: Segment, feeds: Sequence[Feed], output: Floats) -> list[Floats]:
    return [
        output[start * segment.output.rate :][: segment.output.steps(feed.frame_count)]
        for feed, start in zip(feeds, _starts(feeds), strict=True)
    ]


def _starts(feeds: Sequence[Feed]) -> list[int]:
    starts: list[int] = np.cumsum([0, *(f.frame_count + GAP_FRAMES for f in feeds[:-1])]).tolist()
    return starts
