"""Words that are not spelt as the dictionary has them: capitals, stammers, addresses, symbols."""

import unicodedata

import regex
from anyascii import anyascii

from audiobook.text.english.dictionary import LETTER_A, is_listed
from audiobook.text.rewriting import Match, Rule, Rules, Where, one_of, table

_SYMBOLS = table("""
    & = and, % = percent, ‰ = per thousand, + = plus, = = equals, @ = at, ° = degrees,
    × = times, ÷ = divided by, ± = plus or minus, ≈ = is about, ≠ = is not equal to,
    ≤ = is at most, ≥ = is at least, √ = the square root of, ∞ = infinity, § = section,
    §§ = sections, № = number, © = copyright, $ = dollars, £ = pounds, € = euros,
    ♯ = sharp, ♭ = flat
""")
_IN_ADDRESS = table(". = dot, / = slash, @ = at, - = dash, _ = underscore, : = colon, # = hash")
_DOMAIN = one_of("com org net edu gov io info uk ca au de fr html htm txt pdf js json exe jpg png")
# Initialisms that are words too. Alone among small letters they are meant as letters.
_INITIALISMS = one_of("""
    AA ABC AD AI BA CAD CIA DA DOA ER ETA EU ID IRA IOU LA LED MA MI MIT OS PA PE POW RAF RIP SOS UN
    UK USA UFO UCLA IUD IPO CEO PM BC TV
""").replace("|PM|", "|")
_NOT_STAMMERS = one_of("d-day t-test t-top t-tube b-boy b-ball b-boat c-clamp c-clef s-shape p-p")
_ONSET = (
    r"(?:[bcdfgkpst][lr]|[cgpstw]h|s[ckmnptw]|s[cpt]r|[tc]hr|sch|[dt]w|[kg]n|wr|qu|mc\w?|[^aeiou])?"
)
_CODA = r"(?:[lmnrs]?[^aeiouq]|[cgpst]h|ck|[nrt]ch|[nr]th|ght|[cfp]t|ff|tt|tz|mph)?s?"
_PRONOUNCEABLE = regex.compile(
    rf"{_ONSET}[aeiouy]{{1,3}}(?:[^aeiouy]{{1,4}}[aeiouy]{{1,3}})*{_CODA}"
)


def _address(match: Match) -> str:
    address = regex.sub(r"(?i)^\w+://|/$", "", match[0])
    parts = regex.findall(r"\p{L}+|\d+|.", address)
    letters = {"www": "W.W.W", "io": "I.O", "uk": "U.K", "edu": "E.D.U", "js": "J.S"}
    return " ".join((_IN_ADDRESS | letters).get(part.lower(), part) for part in parts)


def _stammer(match: Match) -> str | None:
    """A consonant alone would be said by its name, so it gains a vowel."""
    start, word = match["start"].lower(), match["word"]
    if regex.match(rf"(?i){_NOT_STAMMERS}\b", f"{start}-{word}") and match[0].count("-") == 1:
        return None
    if start[0] in "aeiou":
        sound = word if len(word) < 4 else "uh"
    else:
        soft = regex.match(r"(?i)c[eiy]", word)
        sound = {"c": "s" if soft else "k", "q": "kw", "wh": "w"}.get(start, start) + "uh"
    return f"{sound} " * match[0].count("-")


def _is_word(word: str) -> bool:
    stems = (word, regex.sub(r"(?:'\w+|e?s|e?d|ing)$", "", word), regex.sub(r"[sd]$", "", word))
    return any(len(stem) > 1 and is_listed(stem) for stem in stems if stem == word or stem[2:])


def _in_capitals(match: Match) -> str:
    """A word in capitals is a raised voice, a name or an initialism."""
    word = match[0]
    lower = word.lower()
    stem, apostrophe, ending = word.partition("'")
    shouted = match["neighbour"]
    as_letters = regex.fullmatch(_INITIALISMS, stem) and not (shouted and _is_word(lower))
    if stem in ("US", "IT", "WHO") and not apostrophe:
        as_letters = match["article"] or (stem != "WHO" and not shouted and match["noun"])
        as_letters = as_letters and not (shouted and stem == "IT")
    if not as_letters:
        if _is_word(lower) and regex.search("[aeiouyà-ÿ]|hm|sh", lower):
            return lower if match.start() else word.capitalize()
        if is_listed(stem):
            return stem + apostrophe + ending.lower()
        sayable = _PRONOUNCEABLE.fullmatch(anyascii(stem).lower()) or len(stem) > 6
        if is_listed(stem.capitalize()) or len(stem) == 1 or (sayable and (shouted or stem[3:])):
            return word.title() if len(stem) == 1 else word.capitalize()
    return (
        stem + apostrophe + ending.lower()
        if not as_letters
        else ".".join(stem) + apostrophe + ending.lower()
    )


def _listed_as(*candidates: str) -> str | None:
    return next(
        (word for word in candidates if is_listed(word.lower()) or _is_word(word.lower())), None
    )


def _drawn_out(match: Match) -> str | None:
    """ "Sooo" and "pleeease"."""
    return _listed_as(*(regex.sub(r"(\p{L})\1{2,}", run, match[0]) for run in (r"\1", r"\1\1")))


ADDRESSES: Rules = (
    Where(
        r"\w[.@]\w",
        (
            Rule(
                r"(?i)\b(?:(?:https?|ftp)://|www\.)[^\s<>“”\"]*[\w/]|"
                r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+|"
                rf"(?<![\w.-])(?:[\w-]++\.)+(?-i:{_DOMAIN})\b(?:/[\w./#-]*\w)?",
                _address,
            ),
        ),
    ),
)

SPELLINGS: Rules = (
    Where(
        r"\b\p{L}{1,3}[-–]\p{L}",
        (
            Rule(
                r"(?<![\w-])\p{L}(?:-\p{L}\b){2,}(?![-'])(?<!(?i:(\p{L})-\1-\1))",
                lambda m: m[0].upper().replace("-", "."),
            ),
            Rule(r"\bI\K-(?=I\b)", ", "),
            Rule(
                r"(?i)(?<![\w'-])(?P<start>[b-df-hj-np-tv-z]{1,3}|[aeiou])-(?:(?P=start)-)*+"
                r"(?=(?P<word>(?P=start)[\p{L}']+))(?!(?<=\b[ae]-)\p{L}{4})",
                _stammer,
            ),
            Rule(r"(?<![\w-])a-(?=\p{Ll}+(?:ing|in')(?!\w))", "uh-", in_word=True),  # a-hunting
        ),
    ),
    Where(
        r"\p{Lu}[\p{Lu}']",
        (
            Rule(r"\bMc\K\p{Lu}{2,}\b", lambda m: m[0].capitalize(), in_word=True),
            Rule(r"\bA(?= \p{Lu}{2,}\b)(?<=^A|\p{Lu}\W+A)", "a"),
            Rule(
                r"(?<![\w.])(?=\p{Lu}'?\p{Lu})(?P<article>(?<=\b(?i:the|an?) ))?"
                r"(?P<neighbour>(?<=\b\p{Lu}{2,}\W{1,3}(?:[Ia] )?))?"
                r"\p{Lu}++(?:'\p{Lu}++)*(?:'s)?(?!\w|\.\p{Lu}\b)"
                r"(?P<neighbour>(?=\W{1,3}(?:[Ia] )?\p{Lu}{2,}\b))?"
                r"(?P<noun>(?= (?:\p{Lu}\p{Ll}|dep|gov|troops|citiz|mil|army|dol|forces|sys|supp)))?",
                _in_capitals,
                in_word=True,
            ),
        ),
    ),
    Where(r"(\p{L})\1\1", (Rule(r"\b(?=\p{L}*?(\p{L})\1\1)\p{L}{3,30}\b", _drawn_out),)),
    Where(
        r"\p{L}'(?:d|st|n)?(?!\w)",
        (
            Rule(
                r"\b(\p{L}{3,30})'d\b",
                lambda m: (
                    None
                    if is_listed(m[0].lower()) or m[0][0].isupper() or m[1] in _PRONOUNS
                    else _listed_as(m[1] + "ed", regex.sub("y$", "i", m[1]) + "ed")
                ),
            ),
        ),
    ),
    Where(
        r"[À-ž]",
        (
            Rule(r"(?<=\p{Ll}{3})èd\b", "id", in_word=True),
            Rule(
                r"\b(?=\p{L}*[æœäëïöüâêîôûÆŒ])\p{L}{3,30}\b",
                lambda m: _listed_as(anyascii(m[0]), anyascii(regex.sub("[æœ]", "e", m[0]))),
            ),
        ),
    ),
)
_PRONOUNS = {"who", "that", "there", "what", "how", "where", "why", "she", "they", "you", "one"}

SYMBOLS: Rules = (
    Where(
        r"[^\p{Latin}\s.,;:!?“”'—()-]",
        (
            Rule(r"\b([A-G])#", r"\1 sharp"),
            Rule(r"\bA(?=&)|(?<=&)A\b", LETTER_A),
            Rule(r"(?<=\w) <(?= \w)", " is less than"),
            Rule(r"(?<=\w) >(?= \w)", " is greater than"),
            Rule(r"[=+&%@$]{3,}|==", " "),  # a rule across the page, or an oath
            Rule(one_of(_SYMBOLS), lambda m: f" {_SYMBOLS[m[0]]} "),
            Rule(r"(?<!\p{L})\p{Greek}(?!\p{L})", lambda m: _greek_name(m[0])),
        ),
    ),
)


def _greek_name(letter: str) -> str | None:
    name = regex.search(r"LETTER (?:FINAL )?(\w+)$", unicodedata.name(letter, ""))
    return name[1].lower().replace("lamda", "lambda") if name else None
