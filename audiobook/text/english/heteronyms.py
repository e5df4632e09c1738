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
            and regex.match(self.before, before, regex.REVERSE)
            and regex.match(self.after, after)
        )


def _follows(words: str, gap: str = "") -> str:
    """Straight after one of the words, or with only `gap` between."""
    return rf"\b{one_of(words)} {gap}"


def _leads(words: str) -> str:
    return rf"[ -]{one_of(words)}(?:e?s)?\b"


def _near(says: str, words: str, tag: str = "") -> tuple[Sense, Sense]:
    """With one of the words, or its plural, nearby in the sentence."""
    clue = rf"\b{one_of(words)}s?\b"
    return Sense(says, rf"{clue}[^.!?]*", tag=tag), Sense(says, after=rf"[^.!?]*{clue}", tag=tag)


_OWNER = "my your his its our their"
_ARTICLE = f"a an the {_OWNER}"
_BE = "am is are was were be been being isn't wasn't aren't weren't"
_HAVE = "have has had having haven't hasn't hadn't"
_MODAL = """to will would shall should can could may might must do does did don't doesn't didn't
    won't wouldn't can't cannot couldn't shouldn't mustn't please let's"""
_ADVERBS = r"(?:(?:not|never|ever|just|already|often|always|also|all|once|even|\w+ly) ){0,2}"
_SUBJECT = r"(?:(?:i|you|he|she|we|they|it|anyone) )?"
_ADJECTIVES = r"(?:[\w-]+,? ){0,2}"
_FIRST = r"(?:^|[.!?] |“)"
_INFINITIVE = _follows(_MODAL, _SUBJECT + _ADVERBS) + rf"|'ll {_ADVERBS}"
_VERB, _NOUN = Sense("VB", _INFINITIVE), Sense("NN", _follows(_ARTICLE))

_HABIT = r"[^.!?;]*\b(?:(?:every|each) (?:day|night|morning|evening|week|year)|nowadays|these days)"
_PAST = r"[^.!?;]*\b(?:yesterday|ago|last (?:night|week|month|year)|was|were|had)\b"
_READ = (
    Sense("VBN", _follows(f"{_HAVE} {_BE}", _SUBJECT + _ADVERBS) + rf"|'ve {_ADVERBS}|\bwell[ -]"),
    _VERB,
    Sense("VBD", _follows("he she", _ADVERBS)),
    Sense("VBD", _follows("i you we they", _ADVERBS), _PAST),
    Sense("VB", _follows("i you we they", _ADVERBS), _HABIT),
    Sense("VB", _follows("i you we they", "(?:always|often|usually|seldom|rarely|still) ")),
    Sense("VB", _follows("you", _ADVERBS), tag="VBP"),
    Sense("VB", after=" (?:too|a lot|fast|well|widely|for (?:fun|pleasure))", tag="VBP"),
    *_near("VB", "am are now today", tag="VBP"),
    Sense("VB", _FIRST, _leads("the this it me on my your that aloud")),
)

_METAL = "/lˈɛd/"
_MADE_OF_LEAD = """pipe piping pencil poisoning paint weight bullet shot ball mine ore oxide foil
    lined lining coffin soldier roof sheet balloon crystal content exposure solder acid colored
    coloured"""
_LEAD = (
    Sense(_METAL, after=_leads(_MADE_OF_LEAD), tag="NN|JJ"),
    Sense(_METAL, _follows("molten melted solid pure white red black pencil contains mined")),
    Sense(_METAL, _follows("made lump piece sheet bar ton tons pound pounds ounce", "of ")),
    Sense(_METAL, _follows("is was were"), r"[.,;!?]|$"),
    Sense(_METAL, _follows("of like as with into from than"), r"[.,;!?]|$| (?:and|or|in|on) "),
    Sense(_METAL, _FIRST, " (?:is|was|melts) "),
    Sense("NN", _follows(_ARTICLE)),
    *_near(_METAL, "copper zinc iron tin mercury metal gold silver arsenic toxic", tag="NN"),
)

_BEND, _KNOT_OR_WEAPON = "VB", "NN"
_POLITE = """low deep slight little stiff polite formal courtly sweeping graceful profound curt
    respectful final parting mock solemn awkward ceremonious gracious courteous elaborate"""
_BOW = (
    Sense(_KNOT_OR_WEAPON, after=_leads("tie string legged window")),
    *_near(_KNOT_OR_WEAPON, "arrow quiver archer shoot violin fiddle cello ribbon hair tied", "NN"),
    Sense(_KNOT_OR_WEAPON, _follows("shot hunt hunted armed killed", r"(?:\w+ )?with a ")),
    Sense(_BEND, _follows(_POLITE)),
    Sense(_BEND, _follows("make makes made making give gave returned", rf"\w+ {_ADJECTIVES}")),
    Sense(_BEND, _follows("take takes took taking with", "a "), r"(?! (?:in|on) )"),
    Sense(_BEND, _follows("port starboard larboard weather lee ship's boat's")),
    Sense(_BEND, after=r" (?:to|down|before)\b| of (?:the|his|her) head"),
    *_near(_BEND, "ship boat stern deck vessel sail canoe oar wave whale mast anchor curtsy"),
    _VERB,
)

_DROP, _RIP = "NN", "VB"
_CLOTH = """fabric cloth dress shirt coat sleeve page paper sail curtain trousers jeans skirt jacket
    canvas tent muscle ligament map net screen seam stocking lining"""
_TEAR = (
    Sense(_RIP, r"\bwear and "),
    Sense(_RIP, after=rf" in (?:\w+ ){{1,2}}{one_of(_CLOTH)}"),
    Sense(_DROP, after=_leads("gas duct drop stained streaked filled ran rolled fell welled came")),
    Sense(_DROP, _follows(f"{_ARTICLE} of in into with single shed bitter")),
    Sense(_DROP, _follows("moved reduced close bored near brought", r"(?:\w+ )?to ")),
    Sense(_RIP, after=_leads("apart off open up it them him")),
    _VERB,
)

_QUARREL = "/ɹˈW/"
_NOISY = """terrible awful blazing furious almighty dreadful fearful frightful flaming tremendous
    unholy infernal family heated bitter"""
_STARTING = "had have having has kick kicked kicking make made making cause caused"
_ROW = (
    Sense(_QUARREL, _follows(_NOISY), "(?! of)"),
    Sense(_QUARREL, _follows(_STARTING, rf"(?:up )?(?:such )?an? {_ADJECTIVES}"), "(?! of| on )"),
    Sense(_QUARREL, after=r" (?:about|over|erupted|broke out)\b", tag="NN"),
)

_WIND = (
    Sense("NN", _follows(f"{_ARTICLE} of north south east west")),
    Sense("VB", after=_leads("up down its their") + r"| (?:the|a|my|your) (?:clock|watch)"),
    Sense("VB", _follows("road path river trail stream lane track staircase roads paths")),
    _VERB,
)
_WOUND = (
    Sense("NN", _follows(f"{_ARTICLE} flesh bullet gunshot mortal open")),
    Sense("NN", _INFINITIVE),  # "to wound" has the noun's sound
    Sense("VBD", after=_leads("up down round around about through its their along tightly")),
)
_LIVE = (
    Sense("JJ", _follows(f"{_ARTICLE} real went broadcast performed streamed")),
    Sense("VB", _follows("i you we they who long", _ADVERBS)),
    _VERB,
    Sense("JJ", after=_leads("music wire ammunition bait broadcast audience show coal animal")),
)
_TINY = """detail particle amount quantity quantities trace examination description inspection
    account speck difference organism creature fraction observation"""
_MINUTE = (
    Sense("NN", r"\b(?:last|one|two|three|four|five|ten|fifteen|twenty|thirty|forty)[ -]"),
    Sense("NN", after=_leads("hand later ago")),
    Sense("JJ", after=_leads(_TINY)),
    Sense("JJ", _follows("most more so too")),
)
_CLOSE = (
    Sense("VB", after=_leads("the your my his her its their"), tag="(?!IN|RB)"),
    Sense("JJ", _follows("so too very as quite how"), tag="(?!VB)"),
    Sense("JJ", after=_leads("to by behind beside together enough friend call"), tag="NN"),
)

# Each word's senses are tried in order; where none fits, the tagger's choice stands.
_SENSES: dict[str, tuple[Sense, ...]] = {
    "aged": (Sense("/ˈAʤɪd/", _follows(f"{_ARTICLE} her")),),
    "bass": (*_near("NN", "fish caught catch lake river striped trout sea bait"), Sense("JJ")),
    "blessed": (
        Sense("/blˈɛsɪd/", _follows(_ARTICLE)),
        Sense("/blˈɛsɪd/", _FIRST, " (?:are|is|be) "),
    ),
    "bow bows": _BOW,
    "bowed": (Sense("/bˈWd/", after="(?! (?:legs|instrument|string))"),),
    "close": _CLOSE,
    "content": (
        Sense("JJ", _follows(f"{_BE} heart's quite", _ADVERBS)),
        Sense("JJ", after=_leads("with myself himself herself themselves")),
    ),
    "desert": (_NOUN, Sense("VB", _INFINITIVE, _leads(f"me us him her them you the {_OWNER}"))),
    "deserts": (Sense("VB", _follows("just")),),
    "dove": (_NOUN, Sense("VBD", after=_leads("into in for under off down"))),
    "lead": _LEAD,
    "learned": (Sense("JJ", _follows(f"{_ARTICLE} most very")),),
    "live": _LIVE,
    "lives": (
        Sense("NNS", _follows(f"the {_OWNER} of many nine two save saved own whose")),
        Sense("VBZ", _follows("he she it who one", _ADVERBS)),
    ),
    "minute": _MINUTE,
    "read reread": _READ,
    "row": _ROW,
    "sow": (_NOUN, _VERB),
    "tear tears": _TEAR,
    "used": (Sense("VBD", _follows("get got gets getting grew grown became", _ADVERBS)),),
    "wind winds": _WIND,
    "wound": _WOUND,
}
_BY_WORD = {word: senses for words, senses in _SENSES.items() for word in words.split()}


def sense_of(text: str, start: int, end: int, tag: str) -> str | None:
    """What `Sense.says` for the word `text[start:end]`, if the table knows better than its tag."""
    senses = _BY_WORD.get(text[start:end].lower())
    if not senses:
        return None
    before, after = text[max(0, start - _REACH) : start].lower(), text[end : end + _REACH].lower()
    return next((sense.says for sense in senses if sense.fits(before, after, tag)), None)
