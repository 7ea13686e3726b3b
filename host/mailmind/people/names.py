"""The words of people's names."""

import re

from mailmind.mail.words import fold

LETTERS = re.compile(r"[^\W\d_]{2,}")


def name_words(name: str, address: str) -> list[str]:
    """Given name first and surname last, from `Doe, Jo`, `Jo Doe (Sales)` or else `jo.doe@`."""
    surname, comma, given = re.sub(r"\(.*|\S*@.*", "", name).partition(",")
    written = f"{given} {surname}" if comma and " " not in surname.strip() else surname
    return LETTERS.findall(fold(written)) or LETTERS.findall(address.partition("@")[0])


def address_words(address: str) -> set[str]:
    """Those before the @."""
    return set(LETTERS.findall(address.partition("@")[0]))


def has_surname(address: str, surname: str) -> bool:
    """Also after initials, as in `jmdoe@`. A short surname would be the end of too many other names."""
    initials = 2 if len(surname) > 4 else 0
    return any(word.endswith(surname) and len(word) <= len(surname) + initials for word in address_words(address))
