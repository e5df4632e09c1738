"""Seeded books whose every sentence is their own, to be edited, grown and swapped."""

import random

_NOUNS = "boat tide lamp door crow mill road hill bell moon farm wolf rain ship king maid"
_VERBS = "found left heard chased passed watched called feared followed lost"
_KINDS = "old grey small quiet cold dark young proud wet tall"


def sentence(chance):
    def thing():
        return f"{chance.choice(_KINDS.split())} {chance.choice(_NOUNS.split())}"

    return f"{thing().capitalize()} {chance.choice(_VERBS.split())} {thing()}."


def chapters_of(seed, count=3, sentences=3):
    """A dictionary of each chapter's title and its one paragraph."""
    chance = random.Random(seed)
    return {
        f"Chapter {number}": " ".join(sentence(chance) for _ in range(sentences))
        for number in range(1, count + 1)
    }


def write_story(path, chapters, **front_matter):
    fields = "".join(f"{name}: {text}\n" for name, text in {"lang": "en", **front_matter}.items())
    body = "".join(f"# {title}\n\n{text}\n\n" for title, text in chapters.items())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"---\n{fields}---\n{body}", "utf-8")
    return path
