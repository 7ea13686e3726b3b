"""What single headers say: addresses, dates, and the verdicts of the servers on the way."""

import calendar
import re
from collections.abc import Sequence
from email.utils import parsedate_tz
from typing import NamedTuple

from mailmind.mail.address import normalize_address, organization
from mailmind.mail.decoding import header_text
from mailmind.mail.mime import unfolded

MAX_NAME = 200
MAX_RECIPIENTS = 100
_MAX_VERDICTS = 10

BRACKETED = re.compile(r"<([^<>\s]{1,500})>")

# Nearly every list is like this, and needs nothing but lower case.
_PLAIN_LIST = re.compile(r"[\w.+=-]{1,64}+@[\w.-]{1,189}+(?:,\s*+[\w.+=-]{1,64}+@[\w.-]{1,189}+)*+", re.ASCII)
_ADDRESS = r'[^\s,;:<>"()@]++@[^\s,;:<>"()@]++'
# One well-formed mailbox, perhaps the first of a group, and the mark that ends it.
_MAILBOX = re.compile(
    r'[\s,;]*+(?:[^,;:<>"@]*+:\s*+)?'
    rf'(?:(?P<name>(?:"(?:[^"\\]|\\.)*+"|=\?[^?\s]++\?.\?[^?]*+\?=|[^,;<>"])*+)<(?P<bracketed>{_ADDRESS})>'
    rf"|(?P<bare>{_ADDRESS}))\s*+(?:[,;][\s,;]*+|\Z)",
    re.ASCII,
)
_QUOTING = re.compile(r'\\(.)|"')
_DISPLAY_TEXT = re.compile(r'"[^"]*"(?!@)|\([^()]*\)')
_SPACED = re.compile(r"(?<!\s)\s*+([@.])\s*+(?![<\s])")
_WORD = re.compile(r'(?:"[^"]*"|[^\s,;:<>"])+')

_COMMENT_OR_QUOTE = re.compile(r'\([^()]*+\)|"[^"]*+"')
_DMARC = re.compile(r"(?:^|;)\s*+dmarc\s*+=\s*+(\w+)", re.IGNORECASE)


class Mailbox(NamedTuple):
    address: str
    name: str = ""


class Verdict(NamedTuple):
    """What one server made of the From address (RFC 8601). Anyone can write such a header."""

    server: str
    """Its organization. Microsoft's servers give no name."""
    is_forged: bool


def read_mailboxes(header: str) -> list[Mailbox]:
    if not header:
        return []
    if _PLAIN_LIST.fullmatch(header) and "xn--" not in (lower := header.lower()):
        return [Mailbox(address.lstrip()) for address in lower.split(",")[:MAX_RECIPIENTS]]
    found: list[Mailbox] = []
    position = 0
    while len(found) < MAX_RECIPIENTS and (match := _MAILBOX.match(header, position)):
        name = header_text(_QUOTING.sub(r"\1", match["name"].strip(" \t"))) if match["name"] else ""
        found.append(Mailbox(_address(match["bracketed"] or match["bare"]), " ".join(name.split())[:MAX_NAME]))
        position = match.end()
    # The rest has a slip, as in `Doe, Jo <jo@example.org>`, or comments, spaces and routes (RFC 5322, 4.4).
    bare = _SPACED.sub(r"\1", _DISPLAY_TEXT.sub(" ", header[position:]))
    words = _WORD.findall(" ".join([*BRACKETED.findall(bare), bare])) if bare else []
    found += [Mailbox(_address(word)) for word in dict.fromkeys(words) if "@" in word[1:]]
    return found[:MAX_RECIPIENTS]


def _address(written: str) -> str:
    # An encoded word is no part of an address (RFC 2047, 5).
    return normalize_address(written if written.isascii() else header_text(written))


def read_date(header: str) -> int | None:
    """Seconds since 1970. A time with no zone counts as UTC."""
    try:
        parsed = parsedate_tz(header[:200])
        return parsed and calendar.timegm(parsed[:6]) - (parsed[9] or 0)
    except (ValueError, OverflowError, IndexError):
        return None


def read_verdicts(fields: Sequence[tuple[str, str]]) -> tuple[Verdict, ...]:
    """Those on DMARC, which alone speaks of the sender that the reader sees. The last server's comes first."""
    verdicts = []
    for value in [value for name, value in fields if name.lower() == "authentication-results"][:_MAX_VERDICTS]:
        results = _COMMENT_OR_QUOTE.sub("", unfolded(value))
        if dmarc := _DMARC.search(results):
            (server, *_) = re.split(r"[;\s]", results.strip().lower())
            verdicts.append(Verdict("" if "=" in server else organization(f"@{server}"), dmarc[1].lower() == "fail"))
    return tuple(verdicts)
