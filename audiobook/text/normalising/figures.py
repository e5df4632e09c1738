"""What numbers have in common in every language."""

import regex

ROMAN = r"(?=[MDCLXVI])M{0,3}(?:CM|CD|D?C{0,3})(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[MDCLXVI])"
LONGEST_NUMBER = 15  # digits; a longer one is no quantity that a listener could follow

_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}


def roman_value(numeral: str) -> int:
    values = [_ROMAN_VALUES[letter] for letter in numeral.upper()]
    following = [*values[1:], 0]
    return sum(-v if v < after else v for v, after in zip(values, following, strict=True))


def value_of(number: str) -> int:
    """The value of a number in digits or in Roman numerals."""
    return int(number) if number.isdigit() else roman_value(number)


def only_digits(figure: str) -> str:
    return regex.sub(r"\D", "", figure)


def is_code(digits: str) -> bool:
    """Whether digits are said one at a time, as "007" is."""
    return len(digits) > LONGEST_NUMBER or (len(digits) > 1 and digits[0] == "0")
