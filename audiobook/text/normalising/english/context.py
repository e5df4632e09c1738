"""Patterns for what stands around a match, shared by the tables of English rules."""

from audiobook.text.normalising.rewriting import one_of

DETERMINER = one_of("a an the this that my your his her its our their every each any no")
# Words that open sentences and are never names.
OPENER = one_of("""
    A After All Also Although An And As At Because Before Both But By Did Do Each Even Every
    Everyone For From Had He Her Here His How However I If In Is It Its Later Let Many Meanwhile
    Most My No Nobody Not Nothing Now Of Oh On Once One Only Or Our Perhaps She Since So Some Soon
    Still Such That The Their Then There These They This Those Though Thus To Was We Well What When
    Where Which While Who Why With Yes Yet You Your About Again Against Almost Already Always
    Another Any Anyone Anything Are Besides Could Does During Either Everybody Everything Few
    Finally Has Have Instead Into Just Like Maybe More Much Neither Never Next None Nor Okay
    Other Otherwise Over Please Should Somebody Someone Something Sometimes Suddenly
    Therefore Through Today Tomorrow Two Under Unfortunately Unless Until Very Were Whatever
    Whether Without Would Yeah Don't Didn't Can't Isn't
""")

# What comes before a short time, so that its "s" is seconds and no shillings or decade.
TIMED = rf"\b(?i:{one_of('cooldown duration time timer timeout delay lasts lasted every took')}):? "

SENTENCE_START = r"(?<=^|[.!?…:—][”)]* |[“(])"
# What follows a dot that ends a sentence. Names follow "U.S." and "St.", so those need an opener.
ENDS = r"[”) ]*$|”|[”)]* [“(]*\p{Lu}"
CLEARLY_ENDS = rf"[”) ]*$|”|[”)]* (?:“|\(?{OPENER}\b)"
# An abbreviation's dot, which goes with it unless the sentence needs it as a full stop.
DOT = rf"(?:\.(?!{ENDS}))?"
DOT_BEFORE_NAME = rf"(?:\.(?!{CLEARLY_ENDS}))?"
