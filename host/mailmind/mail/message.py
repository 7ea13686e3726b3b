"""The one parser: raw bytes to a Message, whether they came through the port or from a file."""

import codecs
import re
from contextlib import suppress
from itertools import zip_longest
from typing import Literal, NamedTuple

from fast_mail_parser import ParseError, PyAddress, PyLazyMail, PyMailMetadata, parse_email

from mailmind.errors import Code, MailMindError
from mailmind.mail.address import normalize_address
from mailmind.mail.body import body_text

# Limits past which a message is cut, not refused. Text comes before attachments, so little is lost.
MAX_BYTES = 512 * 1024
MAX_TEXT = 6000
MAX_HEADER = 1000
MAX_NAME = 200
MAX_RECIPIENTS = 100
MAX_REFERENCES = 20
MAX_ATTACHMENTS = 20
MAX_FORWARDS = 2

_BRACKETED = re.compile(r"<([^<>\s]{1,500})>")
_DISPLAY_TEXT = re.compile(r'"[^"]*"(?!@)|\([^()]*\)')
# Nearly every list is like this, and needs nothing but lower case.
_PLAIN = re.compile(r"[\w.+=@-]{1,254}+(?:,[\w.+=@-]{1,254}+)*+", re.ASCII)
# Comments, spaces and routes inside an address (RFC 5322, 4.4).
_OBSOLETE = re.compile(r"[\s(:]")
_SPACED = re.compile(r"(?<!\s)\s*+([@.])\s*+(?![<\s])")
_WORD = re.compile(r'(?:"[^"]*"|[^\s,;:<>"])+')
_BLANK_LINE = re.compile(rb"\n\r?\n")
_MAIL_HEADERS = frozenset({"from", "to", "subject", "date", "message-id", "content-type", "received"})
_BULK_HEADERS = frozenset({"list-unsubscribe", "list-id", "feedback-id", "x-campaign", "x-campaignid"})
_INLINE_PGP = "-----BEGIN PGP MESSAGE-----"
_ENCRYPTED_TYPES = frozenset({"application/pgp-encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"})


class Message(NamedTuple):
    message_id: str
    date: int | None
    """Seconds since 1970."""
    sender: str
    sender_name: str
    recipients: tuple[str, ...]
    addressees: tuple[str, ...]
    """The display names of the first recipients, those under To."""
    subject: str
    references: tuple[str, ...]
    list_id: str
    sent_by: Literal["", "bulk", "list"]
    """What the headers admit: a mailing program, or a discussion list that passes on people's mail."""
    text: str
    attachments: tuple[str, ...]
    encrypted: bool
    body_unreadable: bool


def parse_message(raw: bytes, forwards: int = MAX_FORWARDS) -> Message:
    """Read a message. If its body is broken, its headers still count."""
    raw = raw[:MAX_BYTES].removeprefix(codecs.BOM_UTF8).lstrip(b"\r\n")
    raw = raw if b"\n" in raw else raw.replace(b"\r", b"\n")
    mail = _parse_mime(raw)
    headers = {name.lower().strip(): values[0] for name, values in mail.headers.items()}
    parts = mail.attachments
    if _MAIL_HEADERS.isdisjoint(headers):
        raise _not_mail()

    text = _text(raw, mail, forwards) if isinstance(mail, PyLazyMail) else ""
    encrypted = _INLINE_PGP in text or any(part.mimetype in _ENCRYPTED_TYPES for part in parts)
    attachments = [part.filename[:MAX_HEADER] for part in parts if part.filename]
    author = mail.from_
    senders = _addresses([author] if author else [], headers.get("from", ""))
    to = mail.to[:MAX_RECIPIENTS]
    names = [(mailbox.display_name or "")[:MAX_NAME] for mailbox in to]
    direct = dict(zip_longest(_addresses(to, headers.get("to", ""))[:MAX_RECIPIENTS], names, fillvalue=""))
    recipients = [*direct, *_addresses(mail.cc, headers.get("cc", ""))]
    # These name the address that received the message, when it came by Bcc, an alias or a list.
    recipients += _addresses([], headers.get("x-original-to") or headers.get("delivered-to", ""))
    references = _BRACKETED.findall(headers.get("references", "") + headers.get("in-reply-to", ""))
    return Message(
        message_id=_identifier(headers.get("message-id", "")),
        date=_date(mail),
        sender=senders[0] if senders else "",
        sender_name=((author and author.display_name) or "")[:MAX_NAME],
        recipients=tuple(dict.fromkeys(recipients))[:MAX_RECIPIENTS],
        addressees=tuple(direct.values()),
        subject=" ".join(mail.subject[:MAX_HEADER].split()),
        # The first reference is the conversation's root, and the last are the nearest replies.
        references=tuple(dict.fromkeys(references[:1] + references[1 - MAX_REFERENCES :])),
        list_id=_identifier(headers.get("list-id", "")).lower(),
        sent_by=_sent_by(headers),
        text="" if encrypted else text[:MAX_TEXT],
        attachments=() if encrypted else tuple(attachments[:MAX_ATTACHMENTS]),
        encrypted=encrypted,
        body_unreadable=not isinstance(mail, PyLazyMail),
    )


def _parse_mime(raw: bytes) -> PyLazyMail | PyMailMetadata:
    try:
        return parse_email(raw, mode="lazy")
    except ParseError:
        try:
            return parse_email(_BLANK_LINE.split(raw, maxsplit=1)[0] + b"\n\n", mode="metadata")
        except ParseError:
            raise _not_mail() from None


def _not_mail() -> MailMindError:
    return MailMindError(
        Code.NOT_MAIL, "This is not a mail message: it has no mail headers. Save the message as an .eml file."
    )


def _text(raw: bytes, mail: PyLazyMail, forwards: int) -> str:
    """A message that is forwarded as an attachment reads as if it were forwarded inline."""
    text = body_text(raw, mail)
    for part in [part for part in mail.attachments if part.mimetype == "message/rfc822"][:forwards]:
        with suppress(ParseError, MailMindError):
            inner = parse_message(part.content, forwards - 1)
            head = f"-------- Forwarded Message --------\nSubject: {inner.subject}\nFrom: {inner.sender}"
            text += f"\n\n{head}\n\n{inner.text}"
    return text.strip()


def _addresses(parsed: list[PyAddress], header: str) -> list[str]:
    if not header:
        return []
    found = [mailbox.address for mailbox in parsed[:MAX_RECIPIENTS]]
    joined = ",".join(found)
    if _PLAIN.fullmatch(joined) and "xn--" not in joined.lower() and joined.count(",") < len(found):
        return joined.lower().split(",")
    if not found or _OBSOLETE.search(joined):
        # The parser gives up on a whole header for one slip, as in `Doe, Jo <jo@example.org>`.
        bare = _SPACED.sub(r"\1", _DISPLAY_TEXT.sub(" ", header[: 10 * MAX_HEADER]))
        found = [word for word in _WORD.findall(" ".join([*_BRACKETED.findall(bare), bare])) if "@" in word[1:]]
    return list(map(normalize_address, found))


def _sent_by(headers: dict[str, str]) -> Literal["", "bulk", "list"]:
    if "mailto:" in headers.get("list-post", ""):
        return "list"
    # An absence note is "auto-replied" (RFC 3834), and comes from a person's address.
    automatic = headers.get("auto-submitted", "no").lower()
    if automatic.startswith("auto-replied"):
        return ""
    bulk = automatic != "no" or headers.get("precedence", "").lower() in ("bulk", "junk")
    return "bulk" if bulk or not _BULK_HEADERS.isdisjoint(headers) else ""


def _identifier(header: str) -> str:
    bracketed = _BRACKETED.search(header)
    return bracketed[1] if bracketed else header[:MAX_HEADER].strip()


def _date(mail: PyLazyMail | PyMailMetadata) -> int | None:
    try:
        date = mail.date_parsed
    except (ValueError, OverflowError, OSError):  # a year that datetime cannot hold
        return None
    return int(date.timestamp()) if date else None
