"""Case, ticket and order numbers, each as a whole: "Az. 5 C 19/25 and ABC-12" gives 5c19-25 and abc-12."""

import re
import unicodedata
from typing import NamedTuple

MAX_NUMBERS = 20

# As in 4711, 345/26 and 1:26-cv-01234, or the end of ABC-7. Dates and prices match too, and their frequency discounts
# them. It begins with a digit, because a search for letters would stop at every word.
_NUMBER = re.compile(r"[0-9](?:[0-9a-zA-Z/._:-]{2,30}(?<=[0-9])|(?<=[A-Z]-[0-9])[0-9]?)")
# A court's chamber and register, as in "5 C 19/25" and "VIII ZR 19/25". The capital keeps "5 of 19/25" out.
_REGISTER = r"\b(?:[0-9]{1,3} ?|[IVX]{1,4} )(?:[A-Z][A-Za-z]{0,3}|[a-z])"
_REGISTER_BEFORE = re.compile(rf"{_REGISTER}\s?\Z")
_COURT_NUMBER = re.compile(r"[0-9]{1,6}[/_-][0-9]{2,4}")
_LETTERS_BEFORE = re.compile(r"\b[A-Za-z]{1,10}[_-]?\Z")
_LONGEST_PREFIX = 12
# People write "5C 19/25" too, and a folder's name cannot hold a slash.
_ONE_SPELLING = str.maketrans("/_", "--", " \t\r\n")

# What names a matter is told from a date, a price or a telephone number by its form, in the one spelling.
_NAMES_A_MATTER = re.compile(
    r"[0-9]{1,3}[a-z]{1,4}[0-9]+-[0-9]+"  # 5c19-25
    r"|[a-z]{2,10}-?[0-9]+(?:-[0-9]+)+|[a-z]{2,10}-[0-9]+"  # inv-2025-31, abc-12
    r"|[0-9:]+-[a-z]+-[0-9]+"  # 1:26-cv-01234
    r"|(?:19|20)[0-9]{2}-[0-9]{3,}"  # 2025-031
    r"|(?!(?:19|20)[0-9]{2}-)[0-9]{3,6}-[0-9]{2}"  # 345-26
)
_SERIAL_NUMBER = re.compile(r"(?!(?:19|20)[0-9]{2}$)[0-9]{4,}")


class Number(NamedTuple):
    whole: str
    """In lower case, with no space and one kind of separator."""
    written: str


def find_numbers(text: str) -> list[Number]:
    text = text if text.isascii() else unicodedata.normalize("NFKC", text)
    numbers = []
    for match in _NUMBER.finditer(text):
        start, end = match.span()
        earliest = max(start - _LONGEST_PREFIX, 0)
        prefix = _COURT_NUMBER.fullmatch(match[0]) and _REGISTER_BEFORE.search(text, earliest, start)
        if not prefix and text[start - 1 : start] != " ":
            prefix = _LETTERS_BEFORE.search(text, earliest, start)
        written = text[prefix.start() if prefix else start : end]
        numbers.append(Number(written.translate(_ONE_SPELLING).lower(), written))
        if len(numbers) == MAX_NUMBERS:
            break
    return numbers


def leading_reference(title: list[Number], others: list[Number]) -> str:
    """The number that a message or a folder is about, if any. A plain number counts only in a subject or a name."""
    for number in (*title, *others):
        if _NAMES_A_MATTER.fullmatch(number.whole):
            return number.whole
    return next((number.whole for number in title if _SERIAL_NUMBER.fullmatch(number.whole)), "")
