"""Write assets/letter_to_sound.npz, the two models of `english/letter_to_sound.py`.

It takes about five minutes on one core. docs/pronunciation.md lists the packages that it needs.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import regex
import torch
from anyascii import anyascii
from english_sources import Sources, english_sources
from foreign_sources import Foreign, foreign_sources
from torch import nn
from wordfreq import get_frequency_dict, top_n_list

from audiobook.text.phonemes.english.letter_to_sound import (
    LANGUAGES,
    LETTERS,
    NGRAM_BUCKETS,
    SPELLING_SYSTEMS,
    ngram_ids,
)

Example = tuple[str, str, list[str]]  # a spelling system, a word, and each letter's sounds

OUTPUT = Path(__file__).parents[2] / "assets" / "letter_to_sound.npz"
EMBEDDING_SIZE, ENCODER_SIZE, DECODER_SIZE = 64, 128, 160
EPOCHS, BATCH_WORDS, LEARNING_RATE = 6, 192, 5e-3
LANGUAGE_EPOCHS, LANGUAGE_BATCH_WORDS, LANGUAGE_LEARNING_RATE = 3, 1024, 0.03
RAREST_LABEL_COUNT = 12
TEST_WORDS = 3000
# How many words of each spelling system an epoch holds. A regular spelling needs few.
WORDS_AN_EPOCH = defaultdict(
    lambda: 3000, {"en": 55_000, "en-name": 75_000, "fr": 9000, "de": 6000, "it": 6000, "ru": 8000}
)
MOST_WORDS_OF_A_LANGUAGE = 24_000  # for telling languages apart; English has all of its own
ENGLISH_FREQUENCY = 1e-6  # a word with this share of English text is no example of another language
FOREIGN_NAME_ODDS = 2.0  # log odds above which a name in CMUdict is no example of English


class LetterToSound(nn.Module):  # type: ignore[misc]
    def __init__(self, label_count: int) -> None:
        super().__init__()
        self.letters = nn.Embedding(len(LETTERS), EMBEDDING_SIZE)
        self.systems = nn.Embedding(len(SPELLING_SYSTEMS), EMBEDDING_SIZE)
        self.previous = nn.Embedding(label_count, EMBEDDING_SIZE)
        self.encoder = nn.LSTM(EMBEDDING_SIZE, ENCODER_SIZE, 2, bidirectional=True)
        self.decoder = nn.LSTM(2 * ENCODER_SIZE + EMBEDDING_SIZE, DECODER_SIZE)
        self.output = nn.Linear(2 * ENCODER_SIZE + DECODER_SIZE, label_count)

    def forward(self, systems: Any, letters: Any, labels: Any) -> Any:
        """[words], [letters, words], [letters, words] -> [letters, words, labels]"""
        features = self.encoder(self.letters(letters) + self.systems(systems))[0]
        previous = self.previous(torch.cat([labels[1:], torch.zeros_like(labels[:1])]))
        decoded = self.decoder(torch.cat([features, previous], -1).flip(0))[0].flip(0)
        return self.output(torch.cat([features, decoded], -1))

    def exported(self) -> dict[str, Any]:
        state, split = self.state_dict(), 2 * ENCODER_SIZE
        weights = {name: state[f"{name}.weight"] for name in ("letters", "systems", "previous")}
        lstms = {"decoder": "decoder.{}_l0"}
        for layer in (0, 1):
            lstms[f"encoder{layer}.forward"] = f"encoder.{{}}_l{layer}"
            lstms[f"encoder{layer}.backward"] = f"encoder.{{}}_l{layer}_reverse"
        for name, key in lstms.items():
            weights[f"{name}.input"] = state[key.format("weight_ih")].T
            weights[f"{name}.recurrent"] = state[key.format("weight_hh")].T
            weights[f"{name}.bias"] = state[key.format("bias_ih")] + state[key.format("bias_hh")]
        weights["decoder.input"], weights["decoder.previous"] = weights["decoder.input"].split(
            split
        )
        weights["output.direct"], weights["output.decoded"] = state["output.weight"].T.split(split)
        return weights | {"output.bias": state["output.bias"]}


def examples_of(english: Sources, foreign: Foreign) -> list[Example]:
    chosen: dict[str, Example] = {}
    for source in ("us_gold", "gb_gold", "cmudict", "wiktionary", "isle"):
        for word, (shares, *_) in english[source].items():
            stem = regex.sub("(?<=....)(?:e?s|e?d|ing|ly)$", "", word)
            is_inflected = stem in english["us_gold"] or f"{stem}e" in english["us_gold"]
            is_name = word.istitle() or (source in ("cmudict", "isle") and not is_inflected)
            chosen.setdefault(word.lower(), ("en-name" if is_name else "en", word.lower(), shares))
    examples = [*chosen.values()]
    for language, words in foreign.items():
        examples += [(language, word.lower(), shares) for word, shares in words.items()]
    return [example for example in examples if set(example[1]) <= set(LETTERS)]


def batches(examples: list[Example], label_ids: dict[str, int]) -> Iterator[tuple[Any, Any, Any]]:
    """Words of one length go together, so nothing is padded."""
    by_length = defaultdict(list)
    for example in examples:
        by_length[len(example[1])].append(example)
    groups = [
        group[start : start + BATCH_WORDS]
        for group in by_length.values()
        for start in range(0, len(group), BATCH_WORDS)
    ]
    for group in random.sample(groups, len(groups)):
        yield (
            torch.tensor([SPELLING_SYSTEMS.index(system) for system, _, _ in group]),
            torch.tensor([[LETTERS.index(letter) for letter in word] for _, word, _ in group]).T,
            torch.tensor([[label_ids[share] for share in shares] for _, _, shares in group]).T,
        )


def epoch_of(examples: list[Example]) -> list[Example]:
    seen: Counter[str] = Counter()
    epoch = []
    for example in random.sample(examples, len(examples)):
        seen[example[0]] += 1
        if seen[example[0]] <= WORDS_AN_EPOCH[example[0]]:
            epoch.append(example)
    return random.sample(epoch, len(epoch))


def train_sounds(examples: list[Example]) -> dict[str, Any]:
    counts = Counter(share for _, _, shares in examples for share in shares)
    labels = sorted(label for label, count in counts.items() if count >= RAREST_LABEL_COUNT)
    label_ids = {label: at for at, label in enumerate(labels)}
    examples = [example for example in examples if all(s in label_ids for s in example[2])]
    random.shuffle(examples)
    test, training = examples[:TEST_WORDS], examples[TEST_WORDS:]
    epochs = [list(batches(epoch_of(training), label_ids)) for _ in range(EPOCHS)]
    model = LetterToSound(len(labels))
    optimiser = torch.optim.AdamW(
        model.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, sum(map(len, epochs)), pct_start=0.05, anneal_strategy="linear"
    )
    for epoch in epochs:
        for batch in epoch:
            with torch.autocast("cpu", torch.bfloat16):
                scores = model(*batch).flatten(0, 1)
            loss = nn.functional.cross_entropy(scores.float(), batch[2].flatten(), reduction="sum")
            optimiser.zero_grad()
            (loss / BATCH_WORDS).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 5.0)
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            right = sum(
                int((model(*batch).argmax(-1) == batch[2]).all(0).sum())
                for batch in batches(test, label_ids)
            )
        print(f"{right / len(test):.1%} of unseen words are exactly right", flush=True)
    return model.exported() | {"labels": np.array(labels)}


def bags(words: list[str]) -> tuple[Any, Any]:
    ids = [ngram_ids(word) for word in words]
    starts = [0, *accumulate(map(len, ids[:-1]))]
    return torch.tensor([each for bag in ids for each in bag]), torch.tensor(starts)


def fit_languages(examples: list[tuple[str, str]]) -> Any:
    """A logistic regression on the letter sequences of (word, language) pairs."""
    model = nn.EmbeddingBag(NGRAM_BUCKETS, len(LANGUAGES), mode="sum")
    nn.init.zeros_(model.weight)
    random.shuffle(examples)
    size = LANGUAGE_BATCH_WORDS
    groups = [examples[start : start + size] for start in range(0, len(examples), size)]
    data = [
        (bags([word for word, _ in group]), torch.tensor([LANGUAGES.index(e[1]) for e in group]))
        for group in groups
    ] * LANGUAGE_EPOCHS
    optimiser = torch.optim.AdamW(model.parameters(), LANGUAGE_LEARNING_RATE, eps=1e-4, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(data))
    for inputs, languages in data:
        optimiser.zero_grad()
        nn.functional.cross_entropy(model(*inputs), languages).backward()
        optimiser.step()
        schedule.step()
    return model


def train_languages(english: Sources, foreign: Foreign) -> dict[str, Any]:
    """CMUdict's names come from everywhere, so a first model sorts them for the second."""
    words = {
        word.lower() for name in ("us_gold", "gb_gold", "wiktionary") for word in english[name]
    }
    words |= {word for word in english["cmudict"] if regex.sub("e?[sd]$|ing$", "", word) in words}
    examples = [(word, "en") for word in sorted(words)]
    in_english = get_frequency_dict("en")
    for language, entries in foreign.items():
        spellings = {word.lower() for word in entries}
        if language in ("fr", "it"):  # quoted in all their forms, and often without accents
            spellings.update(top_n_list(language, MOST_WORDS_OF_A_LANGUAGE))
            spellings.update([*map(anyascii, spellings)])
        own = [w for w in sorted(spellings - words) if in_english.get(w, 0) < ENGLISH_FREQUENCY]
        own = random.sample(own, min(len(own), MOST_WORDS_OF_A_LANGUAGE))
        examples += [(word, language) for word in own]
    names = sorted(english["cmudict"].keys() - words)
    scores = fit_languages(examples)(*bags(names))
    for name, best, odds in zip(
        names, scores.argmax(1), scores.amax(1) - scores[:, 0], strict=True
    ):
        if odds > FOREIGN_NAME_ODDS or odds == 0:
            examples.append((name, LANGUAGES[best]))
    return {"languages": fit_languages(examples).weight.detach()}


def save(weights: dict[str, Any]) -> None:
    stored: dict[str, Any] = {}
    for name, tensor in weights.items():
        stored[name] = values = np.ascontiguousarray(tensor)
        if values.ndim == 2:
            stored[f"{name}.scale"] = scale = np.abs(values).max(0) / np.float32(127)
            stored[name] = np.round(values / scale).astype(np.int8)
    np.savez_compressed(OUTPUT, **stored)


if __name__ == "__main__":
    random.seed(0)
    torch.manual_seed(0)
    sources = english_sources(), foreign_sources()
    save(train_sounds(examples_of(*sources)) | train_languages(*sources))
