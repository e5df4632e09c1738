"""Web and mail addresses, and the names of files, in any language."""

import regex

from audiobook.text.normalising.rewriting import Match, Rule, Rules, Where, one_of

_DOMAIN = one_of("""
    com org net edu gov io info uk ca au de fr br html htm xhtml xml css txt pdf epub js json py md
    csv exe zip jpg png gif mp3 mp4
""")
_PART = r"[a-zA-Z\dÀ-ž_-]"
_WEB_ADDRESS = r"(?<![a-zA-Z])(?i:(?:https?|ftp)://|www\.)[!#-;=?-~À-ž]*[a-zA-Z\d/]"
_MAIL_ADDRESS = rf"(?<!{_PART}|[.+])(?:{_PART}|[.+])++@{_PART}++(?:\.{_PART}++)+"
_SITE_OR_FILE = (
    rf"(?<!{_PART}|\.)(?:{_PART}++\.)+{_DOMAIN}(?![a-zA-Z\dÀ-ž])(?:/[a-zA-Z\d_./#-]*[a-zA-Z\d])?"
)


def address_rules(names: dict[str, str]) -> Rules:
    """`names` has the language's words for the marks in an address, and some of its parts."""

    def said(match: Match) -> str:
        address = regex.sub(r"^\w+://|/$", "", match[0])
        parts = regex.findall(r"\p{L}+|\d+|.", address)
        return " ".join(names.get(part.lower(), part) for part in parts)

    return (
        Where(r"\w[.@]\w|://", (Rule(f"{_WEB_ADDRESS}|{_MAIL_ADDRESS}|{_SITE_OR_FILE}", said),)),
    )
