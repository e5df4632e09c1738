"""Write assets/word_vectors.npz, from which the heteronym model learns what a sentence is about.

They are the input vectors of all-MiniLM-L6-v2, by the Sentence Transformers project, under the
Apache License 2.0, reduced to their principal components.
"""

import json
from pathlib import Path

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from spacy.strings import get_string_id

from audiobook.text.phonemes.english.heteronym_features import WORD_VECTORS_FILE

REPOSITORY, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
TABLE = "embeddings.word_embeddings.weight"
DIMENSIONS = 64
FEWEST_LETTERS = 3


def unit_rows(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def main() -> None:
    tokenizer, model = (
        Path(hf_hub_download(REPOSITORY, name, revision=REVISION))
        for name in ("tokenizer.json", "onnx/model.onnx")
    )
    row_of = {
        get_string_id(word): row
        for word, row in json.loads(tokenizer.read_bytes())["model"]["vocab"].items()
        if word.isascii() and word.isalpha() and len(word) >= FEWEST_LETTERS
    }
    hashes = sorted(row_of)
    table = next(each for each in onnx.load(model).graph.initializer if each.name == TABLE)
    vectors = unit_rows(onnx.numpy_helper.to_array(table)[[row_of[each] for each in hashes]])
    vectors -= vectors.mean(axis=0)
    _, components = np.linalg.eigh(vectors.T @ vectors)
    reduced = unit_rows(vectors @ components[:, -DIMENSIONS:])
    np.savez_compressed(
        Path(__file__).parents[1] / "assets" / WORD_VECTORS_FILE,
        hashes=np.array(hashes, np.uint64),
        vectors=np.round(reduced * np.iinfo(np.int8).max).astype(np.int8),
    )


if __name__ == "__main__":
    main()
