import hashlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audiobook.book import Block, BlockKind
from audiobook.reading import read_book
from audiobook.text.chunks import Pause
from audiobook.text.speakers import Speaker
from audiobook.text.speakers.dialogue import speech_in

# Model-labelled. Each row has a book, a paragraph's hash, and the offsets of its speech.
LABELS = [
    line.split("\t")
    for line in Path(__file__).with_name("speech_labels.tsv").read_text("utf-8").splitlines()
]
KNOWN_MISSES = {"pg2-peter-rabbit": 1}  # a quoted label on a bottle, taken for speech


def paragraphs(*texts):
    return [Block(BlockKind.PARAGRAPH, text) for text in texts]


def letters_in(text, ranges):
    return [at for start, end in ranges for at in range(start, end) if text[at].isalnum()]


@pytest.mark.parametrize(
    "marked",  # speech is between angle brackets, and a bar parts paragraphs
    [
        "<“Go,”> he said, <“and don’t say ‘no’.”> She went.",
        '<"Go,"> he said--<"now!"> He was 6\'2" tall.',
        '<"But--"> he began. <"Well?">',
        "<‘The boys’ dog isn’t goin’ in,’> said James’ aunt. <‘’Tis late.’>",
        "<'I did, 'pon my word,'> said he. <'Go'>, said I.",
        "'Tis the boys' 'ouse, in the '90s.|Rock ’n’ roll isn’t ‘em.",
        "The so-called “expert” read “Moby Dick,” and shouted <“Hurrah!”>",
        "<« Va ! »> dit-il. <« Vite. »>",
        "<„Go,“> he said.",
        "<「行け」>と言った。彼は「山」を見た。",
        '他道：<“你好。">又道：<"走吧。”>便走了。',
        "<—Hola> —dijo él—. <¿Qué tal?>|Se fue —dicen— a casa.",
        "<– Sì, –> disse. <– Vado a Porto-Nuovo.>|E gridò: <– Addio!>",
        "<“To be.”>|—Hamlet|<“Or not.”>|- milk",
        "He said: <“One.>|<“Two.>|<“Three.”> Then he left.",
        "<‘One.>|<‘Two,’> he said.",
        "<«Uno.>|<»Dos.>|<»Tres.»> Y calló.",
        "<“Dear Sir,>|<I write.>|<Yours.”> He signed.",
        "<“Never closed.>|He left.|<“Hello,”> she said.",
        "<“Never closed.>" + "|He left." * 20 + "|A stray.”",
    ],
)
def test_conventions(marked):
    texts = marked.replace("<", "").replace(">", "").split("|")
    found = speech_in(paragraphs(*texts))
    for text, ranges, labelled in zip(texts, found, marked.split("|"), strict=True):
        speech = "".join(piece.partition(">")[0] for piece in labelled.split("<")[1:])
        assert [text[at] for at in letters_in(text, ranges)] == list(filter(str.isalnum, speech))


def test_a_quotation_stops_at_a_heading():
    blocks = [*paragraphs("“Open."), Block(BlockKind.HEADING, "“Two”"), *paragraphs("End.”")]
    assert speech_in(blocks) == [[(0, 6)], [], []]


@given(st.lists(st.text("“”\"'‘’«»「」—-:.,Aa ", max_size=20), max_size=4))
def test_stretches_are_in_order_and_never_swallow_the_chapter(texts):
    found = speech_in(paragraphs(*texts, *["He left."] * 3))
    assert not any(found[len(texts) :])
    for text, ranges in zip(texts, found, strict=False):
        borders = [0, *(border for stretch in ranges for border in stretch), len(text)]
        assert borders == sorted(borders)


def test_speech_and_narration_get_chunks_of_their_own(chunks_of):
    printed = "“Well,” he said. “…” She left. “Yes.” “No!”"
    chunks = chunks_of(printed, dialogue=True)
    assert [(chunk.text, chunk.speaker, chunk.pause) for chunk in chunks] == [
        ("“Well,”", Speaker.CHARACTER, Pause.CLAUSE),
        ("he said. “…” She left.", Speaker.NARRATOR, Pause.SENTENCE),
        ("“Yes.” “No!”", Speaker.CHARACTER, Pause.PARAGRAPH),
    ]
    assert [(chunk.text, chunk.speaker) for chunk in chunks_of(printed)] == [
        (printed, Speaker.NARRATOR)
    ]


@pytest.mark.parametrize("name", sorted({name for name, _, _ in LABELS}))
def test_passages_of_real_books(shared, name):
    found = {
        hashlib.sha256(block.text.encode()).hexdigest()[:12]: (block.text, ranges)
        for chapter in read_book(shared / "books" / f"{name}.epub").chapters
        for block, ranges in zip(chapter.blocks, speech_in(chapter.blocks), strict=True)
    }
    wrong = []
    for _, paragraph, offsets in (row for row in LABELS if row[0] == name):
        text, ranges = found[paragraph]
        labelled = [map(int, pair.split("-")) for pair in offsets.strip("-").split()]
        if letters_in(text, ranges) != letters_in(text, labelled):
            wrong.append(text)
    assert len(wrong) == KNOWN_MISSES.get(name, 0), wrong
