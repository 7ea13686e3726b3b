"""Mail addresses and their parts."""

import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from publicsuffixlist import PublicSuffixList

MAX_ADDRESS = 254  # RFC 5321, 4.5.3.1.3


class AddressParts(NamedTuple):
    user: str
    host: str
    domain: str
    country: str


def normalize_address(address: str) -> str:
    """An international domain is kept as people write it, whichever way the header has it."""
    address = address[:MAX_ADDRESS].strip("'<> \t").lower()
    if "xn--" in address:
        user, at, server = address.rpartition("@")
        with suppress(UnicodeError):
            address = user + at + server.encode().decode("idna")
    return address if address.isascii() else unicodedata.normalize("NFC", address)


def without_tag(address: str) -> str:
    """`jo+shop@example.org` is `jo@example.org` (RFC 5233)."""
    if "+" not in address:
        return address
    user, at, server = address.partition("@")
    return (user.partition("+")[0] or user) + at + server


@lru_cache(maxsize=1 << 12)
def split_address(address: str) -> AddressParts:
    """`jo@mail.shop.co.uk` is user `jo`, host `mail`, domain `shop` and country `co.uk`."""
    user, at, server = address.rpartition("@")
    return AddressParts(user, *_split_server(server)) if at else AddressParts(address, "", "", "")


@lru_cache(maxsize=1 << 15)
def organization(address: str) -> str:
    """`jo@mail.shop.co.uk` belongs to `shop.co.uk`."""
    parts = split_address(address)
    return f"{parts.domain}.{parts.country}".strip(".")


@lru_cache(maxsize=1 << 15)
def _split_server(server: str) -> tuple[str, str, str]:
    country = _suffixes("xn--" in server.lower()).publicsuffix(server) or ""
    host, _, domain = server.removesuffix(country).rstrip(".").rpartition(".")
    return host, domain, country


@cache
def _suffixes(with_punycode: bool) -> PublicSuffixList:
    # Without the list's private section, all of a hosting provider's customers share one country.
    # Punycode is half the time of loading the list, and nearly all addresses come here decoded.
    return PublicSuffixList(only_icann=True, accept_encoded_idn=with_punycode)
