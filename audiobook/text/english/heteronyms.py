"""Words with two sounds, where misaki's tagger is often wrong or a tag cannot tell them apart."""

from dataclasses import dataclass

import regex

from audiobook.text.rewriting import one_of

_REACH = 80  # characters of context on each side


@dataclass(frozen=True)
class Sense:
    """How a word is said where its tag, the text before it and the text after it all fit.

    `before` and `after` are patterns for lower-case text, anchored at the word.
    """

    says: str  # a tag that picks from misaki's entry, or /phonemes/ that suit both accents
    before: str = ""
    after: str = ""
    tag: str = ""

    def fits(self, before: str, after: str, tag: str) -> bool:
        return bool(
            regex.match(self.tag, tag)
            and regex.match(rf"(?r)(?:{self.before})", before)
            and regex.match(self.after, after)
        )


def _after(words: str, gap: str = "") -> str:
    """Straight after one of the words, or with only `gap` between."""
    return rf"\b{one_of(words)} {gap}"


def _before(words: str, gap: str = "") -> str:
    return rf"{gap}[ -]{one_of(words)}(?:e?s)?\b"


def _near(says: str, words: str, tag: str = "") -> tuple[Sense, Sense]:
    """With one of the words, or one that starts so, nearby in the sentence."""
    clue = rf"\b{one_of(words)}"
    return Sense(says, before=rf"{clue}[^.!?]*", tag=tag), Sense(
        says, after=rf"[^.!?]*{clue}", tag=tag
    )


_OWNER = "my your his its our their"
_ARTICLE = f"a an the {_OWNER}"
_MODAL = """to will would shall should can could may might must do does did don't doesn't didn't
    won't wouldn't can't cannot couldn't shouldn't mustn't please let's"""
_ADVERBS = r"(?:(?:not|never|ever|just|already|often|always|also|all|once|even|\w+ly) ){0,2}"
_SUBJECT = r"(?:(?:i|you|he|she|we|they|it|anyone) )?"
_ADJECTIVES = r"(?:[\w-]+,? ){0,2}"
_AS_VERB = Sense("VB", before=_after(_MODAL, _SUBJECT + _ADVERBS))
_HAVE = "have has had having haven't hasn't hadn't"
_BE = "is are was were be been being isn't wasn't aren't weren't"
_HABIT = r"[^.!?;]*\b(?:every|each) (?:day|night|morning|evening|week|year)|[^.!?;]*\b(?:nowadays|these days)"
_PAST = r"[^.!?;]*\b(?:yesterday|ago|last (?:night|week|month|year)|once|was|were|had|\w+ed)\b"

_READ = (
    Sense(
        "VBN", before=_after(f"{_HAVE} {_BE}", _SUBJECT + _ADVERBS) + rf"|'ve {_ADVERBS}|\bwell[ -]"
    ),
    Sense("VB", before=_after(_MODAL, _SUBJECT + _ADVERBS) + rf"|'ll {_ADVERBS}"),
    Sense("VBD", before=_after("he she it", _ADVERBS) + r"(?<!\b(?:let|make|made) it )"),
    Sense("VBD", before=_after("i you we they", _ADVERBS), after=_PAST),
    Sense("VB", before=_after("i you we they", _ADVERBS), after=_HABIT),
    Sense("VB", before=_after("i you we they", "(?:always|often|usually|seldom|rarely|still) ")),
    Sense("VB", before=r"(?:^|[.!?] |“)", after=_before("the this it me on my your that aloud")),
)
_METAL = "/lˈɛd/"
_LEAD = (
    Sense(
        _METAL,
        after=_before("""
        pipe piping pencil poisoning paint weight bullet shot ball mine ore oxide acetate foil lined
        lining coffin soldier roof sheet balloon crystal content exposure solder acid colored coloured
    """),
        tag="NN|JJ",
    ),
    Sense(
        _METAL,
        before=_after(
            "molten melted solid pure white red black sheet pencil contain contains containing"
        ),
    ),
    Sense(
        _METAL,
        before=_after("of like as with into from than"),
        after=r"(?! (?:singer|role|actor|guitar|dog|time)| (?:the|a|to|us|me|him|them)\b)",
        tag="NN|JJ",
    ),
    Sense(_METAL, before=_after("of like as") + "", after=r"[.,;!?]|$"),
    *_near(_METAL, "copper zinc iron tin mercury metal gold silver arsenic toxic", tag="NN"),
    Sense(_METAL, before=r"(?:^|[.!?] )", after=" (?:is|was|melts) "),
)
_BEND, _WEAPON = "VB", "NN"
_BOW = (
    Sense(
        _WEAPON, after=_before("tie string legged window", "") + r"| and (?:\w+ )?(?:arrow|quiver)"
    ),
    *_near(_WEAPON, "arrow quiver archer violin fiddle cello ribbon"),
    Sense(
        _BEND,
        before=_after("""
        low deep slight little stiff polite formal courtly sweeping graceful profound respectful
        curt final parting mock solemn awkward ceremonious gracious courteous elaborate
    """),
    ),
    Sense(
        _BEND,
        before=_after(
            "make makes made making give gave return returned", rf"(?:\w+ )?\w+ {_ADJECTIVES}"
        ),
    ),
    Sense(_BEND, before=_after("take takes took taking with", "a "), after=r"(?! (?:in|on) )"),
    Sense(_BEND, before=_after("port starboard larboard weather lee ship's boat's")),
    Sense(_BEND, after=r" (?:to|down|before)\b| of (?:the|his|her) head"),
    *_near(_BEND, "ship boat stern deck vessel sail canoe oar harpoon whale mast anchor curts"),
    _AS_VERB,
)
_DROP, _RIP = "NN", "VB"
_TEAR = (
    Sense(_RIP, before=r"\bwear and "),
    Sense(
        _RIP,
        after=r" in (?:\w+ ){1,2}"
        + one_of("""
        fabric cloth dress shirt coat sleeve page paper sail curtain trousers jeans skirt jacket
        canvas tent muscle ligament map net screen seam stocking lining
    """),
    ),
    Sense(
        _DROP,
        after=_before(
            "gas duct drop stained streaked filled ran rolled fell trickled slid welled streamed came"
        ),
    ),
    Sense(_DROP, before=_after(f"{_ARTICLE} of in into with single shed bitter")),
    Sense(_RIP, after=_before("apart down off open up it them him")),
    _AS_VERB,
)
_QUARREL = "/ɹˈW/"
_ROW_QUARREL = (
    {
        "before": _after("""
        terrible awful blazing furious almighty dreadful fearful frightful flaming tremendous
        unholy infernal family heated bitter
    """),
        "after": "(?! of)",
    },
    {
        "before": _after(
            "had have having has kick kicked kicking make made making cause caused",
            rf"(?:up )?(?:such )?(?:an?|another) {_ADJECTIVES}",
        ),
        "after": "(?! of| on the| across)",
    },
    {"after": r" (?:about|over|erupted|broke out)\b", "tag": "NN"},
)
_COIL, _AIR = "VB", "NN"
_WIND = (
    Sense(_AIR, before=_after(f"{_ARTICLE} of north south east west")),
    Sense(
        _COIL, after=_before("up down its their his her") + r"| (?:the|a|my|your) (?:clock|watch)"
    ),
    Sense(_COIL, before=_after("road path river trail stream lane track staircase roads paths")),
    _AS_VERB,
)
_WOUND = (
    Sense("NN", before=_after(f"{_ARTICLE} flesh bullet gunshot mortal open")),
    Sense("NN", before=_AS_VERB.before),  # "to wound" has the noun's sound
    Sense("VBD", after=_before("up down round around about through its their along tight tightly")),
)

# Each word's senses are tried in order; where none fits, the tagger's choice stands.
_SENSES: dict[str, tuple[Sense, ...]] = {
    "read reread": _READ,
    "lead": _LEAD,
    "bow bows": _BOW,
    "bowed": (Sense("/bˈWd/", after="(?! (?:legs|instrument|string))"),),
    "tear tears": _TEAR,
    "wind winds": _WIND,
    "wound": _WOUND,
    "row": tuple(Sense(_QUARREL, **where) for where in _ROW_QUARREL),
    "live": (
        Sense("JJ", before=_after(f"{_ARTICLE} real went broadcast performed streamed")),
        Sense(
            "JJ",
            after=_before(
                "music wire ammunition bait broadcast audience show coal performance animal"
            ),
        ),
        Sense("VB", before=_after("i you we they who long", _ADVERBS)),
        _AS_VERB,
    ),
    "lives": (
        Sense("NNS", before=_after(f"the {_OWNER} of many nine two save saved own whose")),
        Sense("VBZ", before=_after("he she it who one", _ADVERBS)),
    ),
    "close": (
        Sense("JJ", before=_after("so too very as quite how"), tag="(?!VB)"),
        Sense(
            "JJ",
            after=_before("to by behind beside together enough friend call") + "| at hand",
            tag="NN",
        ),
        Sense("VB", after=_before("the your my his her its their it"), tag="(?!IN)"),
    ),
    "minute": (
        Sense(
            "JJ",
            before=_after("most more so very"),
            after="(?! )| (?!of|he|she|i|you|the|they|we|when)",
            tag="JJ",
        ),
        Sense(
            "JJ",
            before=r"(?<!\b(?:last|one|two|three|five|ten|twenty|thirty|this|that)[ -])",
            after=_before("""
            detail particle amount quantity quantities trace examination description inspection
            account speck difference organism creature fraction observation attention
        """),
        ),
        Sense("NN", after=_before("hand later ago")),
        Sense(
            "NN", before=r"\b(?:last|one|two|three|four|five|ten|fifteen|twenty|thirty|forty)[ -]"
        ),
    ),
    "bass": (
        *_near("NN", "fish caught catch lake river striped trout sea grilled bait"),
        Sense("JJ"),  # the voice and the instrument
    ),
    "dove": (
        Sense("NN", before=_after(f"{_ARTICLE} white turtle")),
        Sense("VBD", after=_before("into in for under off down")),
    ),
    "sow": (Sense("NN", before=_after(f"{_ARTICLE} old")), _AS_VERB),
    "desert": (
        Sense("NN", before=_after(_ARTICLE)),
        Sense(
            "VB",
            after=_before("me us him them you your his her my their the"),
            before=_AS_VERB.before,
        ),
    ),
    "deserts": (Sense("VB", before=_after("just")),),
    "content": (
        Sense("JJ", before=_after(f"{_BE} am heart's quite", _ADVERBS)),
        Sense("JJ", after=_before("with to")),
    ),
    "aged": (Sense("/ˈAʤɪd/", before=_after(f"{_ARTICLE} her")),),
    "blessed": (
        Sense("/blˈɛsɪd/", before=_after(_ARTICLE)),
        Sense("/blˈɛsɪd/", before="^|[.!?] |“", after=" (?:are|is|be) "),
    ),
    "learned": (Sense("JJ", before=_after(f"{_ARTICLE} most very")),),
    "used": (Sense("VBD", before=rf"(?<!\b{one_of(_BE)} {_ADVERBS})", after=" to "),),
}
_BY_WORD = {word: senses for words, senses in _SENSES.items() for word in words.split()}


def sense_of(text: str, start: int, end: int, tag: str) -> str | None:
    """What `Sense.says` for the word `text[start:end]`, if the table knows better than its tag."""
    senses = _BY_WORD.get(text[start:end].lower())
    if not senses:
        return None
    before, after = text[max(0, start - _REACH) : start].lower(), text[end : end + _REACH].lower()
    return next((sense.says for sense in senses if sense.fits(before, after, tag)), None)
