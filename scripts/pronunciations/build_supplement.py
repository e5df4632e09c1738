"""Write assets/supplement.tsv.gz and assets/dictionary_notes.json.gz.

The first holds the words that misaki lacks. The second holds the entries of misaki that other
dictionaries outvote, and the common words. docs/pronunciation.md lists the packages that it needs.
"""

import gzip
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import regex
from agreement import agree, agree_across_accents
from english_sources import (
    WORD,
    Sources,
    english_sources,
    given_names,
    misaki_entries,
    proper_nouns,
)
from foreign_sources import Foreign, foreign_sources
from misaki.en import Lexicon, TokenContext
from wordfreq import get_frequency_dict

from audiobook.text.phonemes.english.accents import in_accent, with_italian_vowels
from audiobook.text.phonemes.english.derivation import Derivation
from audiobook.text.phonemes.english.letter_to_sound import language_scores

ASSETS = Path(__file__).parents[2] / "assets"
# Frequencies are shares of all the words of a language's texts.
COMMON_FREQUENCY = 1.5e-6
FAMILIAR_NAME_FREQUENCY = 3e-6  # for these, Wiktionary's one entry may be an obscure namesake
FOREIGN_FREQUENCIES = {"fr": 4e-6, "it": 1e-5, "de": 3e-5, "es": 3e-5}
FOREIGN_RATIO = 25  # how many times commoner in its language than in English a foreign word is
FRENCH_WEIGHT = 4  # English books quote French the most
SHORTEST_CHECKED_WORD = 5  # letters; two dictionaries often mean different words by a shorter one
LONGEST_PARTICLE = 3  # letters; "Le" and "Des" are French with a capital too, but "Hein" is a name
# A spelling and its sounds: ISLEdict loses some "wh" and "re", and Wiktionary gains some "r".
IMPOSSIBLE = regex.compile(r"wh\S* [^wh]|\S*res? \S*əz?$|[^r ]* .*ɹ$")
RELATIVES = {"ful": "fəl", "fully": "fəli", "ment": "mənt", "less": "l[əɪ]s"}
SYLLABIC_ED = "[ɪəᵻ]d$"
# In an English book these are exclamations, or the Latin of "et cetera" and "ex post facto".
GRUNT_OR_LATIN = regex.compile("h[aeo]|[eu][hmr]|y[aeo]|et|est|ad|ab|al|ex|sic|sub|cum|non")
RARE_NAME_FREQUENCY = 5e-7
PLAINLY_ITALIAN_ODDS = 3.0  # log odds over any other language
RUSSIAN_NAME = regex.compile(r"\p{Lu}.*(?:[oe]v(?:a|na|ich)?|sk[iy]|skaya)")


def gold_entry(lexicon: Lexicon, word: str, tag: str) -> str | None:
    return lexicon.lookup(word, tag, None, None)[0] if word in lexicon.golds else None


class Builder:
    def __init__(self, english: Sources, foreign: Foreign) -> None:
        self.english, self.foreign = english, foreign
        self.frequencies = get_frequency_dict("en")
        self.lexicons = {british: Lexicon(british) for british in (False, True)}
        self.common = self.common_words()
        self.given_names = given_names()
        self.names = proper_nouns() | {w.lower() for w in english["wiktionary"] if w.istitle()}
        self.names -= (
            english["wiktionary"].keys() | english["gb_gold"].keys() | english["us_gold"].keys()
        )

    def entries(self, source: str, word: str) -> list[str]:
        found = self.english[source]
        spellings = (word, word.lower(), word.capitalize())
        entries = next((found[spelling] for spelling in spellings if spelling in found), [])
        said = ["".join(shares) for shares in entries]
        if source == "isle" and not regex.search("(?<!w|qu)ar|^[^oa]*$", word.lower()):
            said = [s.replace("ɑɹ", "ɔɹ") for s in said]  # it often says "or" as "ar"
        return [s for s in said if not IMPOSSIBLE.match(f"{word.lower()} {s}")]

    def common_words(self) -> set[str]:
        golds = self.english["us_gold"].keys() | self.english["gb_gold"].keys()
        golds |= {
            word for word, said in self.lexicons[False].golds.items() if isinstance(said, dict)
        }
        return {
            word
            for word, frequency in self.frequencies.items()
            if frequency >= COMMON_FREQUENCY
            and regex.fullmatch("[a-z]{3,}", word)
            and any(regex.sub(end, "", word) in golds for end in ("$", "s$", "e?d$", "d$", "ing$"))
        }

    def from_gold(self, word: str, british: bool) -> list[str]:
        """The word as a regular form of words in misaki's better dictionary, likeliest first."""
        listed = partial(gold_entry, self.lexicons[british])
        return [*Derivation(listed, self.common, british).inflections(word)]

    def best(self, word: str) -> str | None:
        """ISLEdict holds CMUdict, so only Wiktionary is a second opinion on either."""
        cmudict, isle, wiktionary = (
            self.entries(source, word) for source in ("cmudict", "isle", "wiktionary")
        )
        seconded = [s for s in cmudict + isle if any(agree(s, other) for other in wiktionary)]
        golds = self.entries("us_gold", word) + self.entries("gb_gold", word)
        kept = [s for s in cmudict if any(agree(s, other) for other in isle)]
        is_familiar = self.frequencies.get(word.lower(), 0) >= FAMILIAR_NAME_FREQUENCY
        # In small letters, Wiktionary's word may be no more than a name's namesake.
        is_rare_name = not is_familiar and word in self.english["wiktionary"]
        unseconded = wiktionary * is_rare_name + kept + (cmudict if is_familiar else isle)
        return next(iter(golds + seconded + unseconded + cmudict + wiktionary + isle), None)

    def outvoted(self, word: str, said: str) -> str | None:
        """The better dictionary gives way only to CMUdict and a second witness together."""
        cmudict = self.entries("cmudict", word)
        if len(word) < SHORTEST_CHECKED_WORD or not cmudict or any(agree(said, s) for s in cmudict):
            return None
        if "ˈ" not in said:  # the weak form of a small word
            return None
        if word in self.given_names:  # misaki may have a town of that name
            differs = not agree(said.replace("z", "s"), cmudict[0].replace("z", "s"))
            return cmudict[0] if differs and word.lower() not in self.english["us_gold"] else None
        others = self.entries("wiktionary", word) + self.entries("gb_gold", word)
        others += self.from_gold(word, british=False)
        is_defended = any(
            agree(said, other)
            or (agree_across_accents(said, other) and not any(agree(s, other) for s in cmudict))
            for other in others
        )
        witnesses = [*self.from_relatives(word), *([] if is_defended else others)]
        return next((s for s in cmudict if any(agree(s, other) for other in witnesses)), None)

    def past_tenses(self, british: bool) -> Iterator[tuple[str, dict[str, str]]]:
        """misaki gives some verbs only their adjective's sound: "he alleged" in three syllables."""
        for word, said in self.lexicons[british].golds.items():
            if (
                regex.search("[^i]ed$", word)
                and word in self.common
                and isinstance(said, str)
                and regex.search(SYLLABIC_ED, said)
            ):
                cmudict = self.entries("cmudict", word)
                for past in self.from_gold(word, british)[:1]:
                    if not regex.search(SYLLABIC_ED, past) and any(
                        not regex.search(SYLLABIC_ED, s) for s in cmudict
                    ):
                        yield word, {"DEFAULT": said, "VBD": past}

    def from_relatives(self, word: str) -> Iterator[str]:
        """The word as it sounds in longer ones: "resent" in "resentful"."""
        for suffix, sound in RELATIVES.items():
            for relative in self.entries("us_gold", word + suffix):
                yield regex.sub(f"{sound}$", "", relative)

    def gold_corrections(self) -> Iterator[tuple[str, bool, str]]:
        """CMUdict is American, so a British entry changes only if it has the same error."""
        for word, said in misaki_entries("us_gold").items():
            if (
                isinstance(said, str)
                and WORD.fullmatch(word)
                and (better := self.outvoted(word, said))
            ):
                yield word, False, in_accent(better, british=False)
                british, corrected = self.lexicons[True].golds.get(word), in_accent(better, True)
                is_as_wrong = isinstance(british, str) and agree_across_accents(said, british)
                if is_as_wrong and not agree_across_accents(corrected, british):
                    yield word, True, corrected

    def silver_corrections(self, british: bool) -> Iterator[tuple[str, str]]:
        """A machine made the second dictionary, so an entry goes if every source differs."""
        lexicon, is_alike = self.lexicons[british], agree_across_accents if british else agree
        for word, said in lexicon.silvers.items():
            if word.islower() and word not in lexicon.golds:
                regular = self.from_gold(word, british)
                sources = ("us_gold", "gb_gold", "cmudict", "wiktionary")
                listed = [each for source in sources for each in self.entries(source, word)]
                witnesses = [*listed, *self.entries("isle", word), *regular]
                if any(is_alike(said, each) for each in witnesses):
                    continue
                seconded = [s for s in regular if any(is_alike(s, each) for each in listed)]
                if regular and (seconded or not listed or word in self.common):
                    yield word, (seconded + regular)[0]
                elif listed and len(word) >= SHORTEST_CHECKED_WORD and (best := self.best(word)):
                    yield word, in_accent(best, british)

    def stem_corrections(self, british: bool) -> Iterator[tuple[str, str]]:
        """Where there are two stems, misaki may take the rarer: "toiled" is not from "toile"."""
        lexicon = self.lexicons[british]
        for stem in sorted(self.english["us_gold"]):
            if stem.islower() and len(stem) > 2 and lexicon.is_known(f"{stem}e", None):
                likelier = max(stem, f"{stem}e", key=lambda word: self.frequencies.get(word, 0))
                derivation = Derivation(partial(gold_entry, lexicon), {likelier}, british)
                for word in (f"{stem}ed", f"{stem}es", f"{stem}ing"):
                    said = lexicon.get_word(word, "VB", None, TokenContext())[0]
                    regular = not lexicon.is_known(word, None) and derivation.inflected(word)
                    if said and regular and not agree(said, regular):
                        yield word, regular

    def is_rare_italian(self, word: str) -> bool:
        """The model says these better than CMUdict, which says them as American surnames."""
        is_rare = self.frequencies.get(word, 0) < RARE_NAME_FREQUENCY
        if not is_rare or word[-1] not in "aeio" or self.entries("wiktionary", word):
            return False
        scores = language_scores(word)
        return scores.pop("it") - max(scores.values()) > PLAINLY_ITALIAN_ODDS

    def english_entries(self) -> Iterator[tuple[str, str]]:
        for word in sorted({word.lower() for source in self.english.values() for word in source}):
            best, lexicons = self.best(word.capitalize()), self.lexicons.values()
            if not best or not regex.search("[aeiouyà-ÿ]", word):
                continue
            if all(lexicon.is_known(word, None) for lexicon in lexicons) or self.is_rare_italian(
                word
            ):
                continue
            said = [each.get_word(word, "VBD", None, TokenContext())[0] for each in lexicons]
            guessed = [
                s for s, each in zip(said, lexicons, strict=True) if not each.is_known(word, None)
            ]
            regular = self.from_gold(word, british=False)
            listed = [each for source in self.english for each in self.entries(source, word)]
            is_regular = any(agree(s, each) for s in regular for each in listed)
            if not any(guessed):
                if not is_regular:
                    yield word.capitalize() if word in self.names else word, best
            elif any(agree_across_accents(s, each) for s in guessed if s for each in listed):
                continue
            elif is_regular:  # misaki takes the wrong stem
                yield word, best
            elif word not in self.common:  # misaki takes a name for a form of a word
                yield word.capitalize(), best

    def foreign_entries(self) -> Iterator[tuple[str, str]]:
        """The commonest words, which CMUdict would take for American surnames."""
        found = []
        for language, least in FOREIGN_FREQUENCIES.items():
            frequencies = get_frequency_dict(language)
            for word, shares in self.foreign[language].items():
                frequency = frequencies.get(word.lower(), 0)
                if frequency >= max(least, FOREIGN_RATIO * self.frequencies.get(word.lower(), 0)):
                    weight = frequency * (FRENCH_WEIGHT if language == "fr" else 1)
                    sounds = "".join(shares)
                    sounds = with_italian_vowels(word, sounds) if language == "it" else sounds
                    is_noun = language == "de" and word.capitalize() in self.foreign[language]
                    found.append((weight, word.capitalize() if is_noun else word.lower(), sounds))
        for _, word, sounds in sorted(found):
            is_listed = any(lexicon.is_known(word, None) for lexicon in self.lexicons.values())
            is_english = GRUNT_OR_LATIN.fullmatch(word)
            if not (is_listed or is_english or word in self.common or self.from_gold(word, False)):
                yield word, regex.sub("ˈ(?=ə$)", "", sounds)

    def supplement(self) -> dict[str, str]:
        entries = dict(self.english_entries())
        for word, shares in self.foreign["ru"].items():
            is_new = word.lower() not in entries and word.lower() not in self.english["cmudict"]
            if word.istitle() and word.isascii() and (is_new or RUSSIAN_NAME.fullmatch(word)):
                entries[word] = "".join(shares)
        for word, sounds in dict(self.foreign_entries()).items():
            if len(word) <= LONGEST_PARTICLE:
                entries.pop(word.capitalize(), None)
            elif word in entries and word in self.english["cmudict"]:
                entries.setdefault(word.capitalize(), entries[word])
            entries[word] = sounds
        return entries

    def notes(self) -> dict[str, object]:
        golds = list(self.gold_corrections())
        notes: dict[str, object] = {"common": " ".join(sorted(self.common))}
        for british, accent in enumerate(("us", "gb")):
            corrected = {word: said for word, is_british, said in golds if is_british == british}
            self.lexicons[bool(british)].golds |= corrected
            notes[f"{accent}_gold"] = corrected | dict(self.past_tenses(bool(british)))
            notes[f"{accent}_silver"] = dict(self.silver_corrections(bool(british))) | dict(
                self.stem_corrections(bool(british))
            )
        return notes

    def write(self) -> None:
        notes = json.dumps(self.notes(), ensure_ascii=False, sort_keys=True).encode()
        lines = sorted(f"{word}\t{said}\n".encode() for word, said in self.supplement().items())
        (ASSETS / "dictionary_notes.json.gz").write_bytes(gzip.compress(notes, mtime=0))
        (ASSETS / "supplement.tsv.gz").write_bytes(gzip.compress(b"".join(lines), mtime=0))


if __name__ == "__main__":
    Builder(english_sources(), foreign_sources()).write()
