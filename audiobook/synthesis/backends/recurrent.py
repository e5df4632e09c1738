"""Running the attention and LSTM segments on padded batches."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from audiobook.engines.kokoro.model import Encoding
from audiobook.engines.kokoro.speech import Floats, Integers
from audiobook.synthesis.backends.sessions import Session


class BatchedRecurrentRunner:
    def __init__(self, text: Session, context: Session, batch_size: int) -> None:
        self._text = text
        self._context = context
        self._batch_size = batch_size

    def encode(self, tokens: Sequence[Integers], styles: Sequence[Floats]) -> list[Encoding]:
        outputs = self._run(
            self._text,
            tokens=tokens,
            mask=[np.ones((len(each), 1), np.float32) for each in tokens],
            style=[style[None] for style in styles],
        )
        return [Encoding(*each) for each in outputs]

    def contexts(self, prosody: Sequence[Floats]) -> list[Floats]:
        return [context for (context,) in self._run(self._context, prosody=prosody)]

    def _run(self, session: Session, **inputs: Sequence[NDArray[Any]]) -> list[list[Floats]]:
        """Each item's outputs, cut to the length of its first input."""
        lengths = np.array([len(each) for each in next(iter(inputs.values()))], np.int32)
        results: list[list[Floats]] = [[] for _ in lengths]
        by_length = np.argsort(lengths)  # so that little of a batch is padding
        for start in range(0, len(lengths), self._batch_size):
            batch = by_length[start : start + self._batch_size]
            padded = {name: _stack([items[i] for i in batch]) for name, items in inputs.items()}
            outputs = session.run(lengths=lengths[batch], **padded)
            for row, item in enumerate(batch):
                results[item] = [output[row, : lengths[item]] for output in outputs]
        return results


def _stack(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    longest = max(arrays, key=len)
    stacked = np.zeros((len(arrays), *longest.shape), longest.dtype)
    for row, array in zip(stacked, arrays, strict=True):
        row[: len(array)] = array
    return stacked
