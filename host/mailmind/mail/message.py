"""The one parser: raw bytes to a Message, whether they came through the port or from a file."""

import codecs
import re
from dataclasses import dataclass

from fast_mail_parser import ParseError, PyAddress, PyLazyMail, PyMailMetadata, parse_email

from mailmind.errors import Code, MailMindError
from mailmind.mail.address import normalize_address
from mailmind.mail.html import html_to_text

# Limits past which a message is cut, not refused. Text comes before attachments, so little is lost.
MAX_BYTES = 512 * 1024
MAX_TEXT = 6000
MAX_HEADER = 1000
MAX_RECIPIENTS = 100
MAX_REFERENCES = 20
MAX_ATTACHMENTS = 20

_BRACKETED = re.compile(r"<([^<>\s]{1,500})>")
_DISPLAY_TEXT = re.compile(r'"[^"]*"(?!@)|\([^()]*\)')
_BLANK_LINE = re.compile(rb"\n\r?\n")
_MAIL_HEADERS = frozenset({"from", "to", "subject", "date", "message-id", "content-type", "received"})
_INLINE_PGP = "-----BEGIN PGP MESSAGE-----"
_ENCRYPTED_TYPES = frozenset({"application/pgp-encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"})


@dataclass(frozen=True, slots=True)
class Message:
    message_id: str
    date: int | None
    """Seconds since 1970."""
    sender: str
    sender_name: str
    recipients: tuple[str, ...]
    subject: str
    references: tuple[str, ...]
    list_id: str
    text: str
    attachments: tuple[str, ...]
    encrypted: bool
    body_unreadable: bool


def parse_message(raw: bytes) -> Message:
    """Read a message. If its body is broken, its headers still count."""
    raw = raw[:MAX_BYTES].removeprefix(codecs.BOM_UTF8)
    mail = _parse_mime(raw if b"\n" in raw else raw.replace(b"\r", b"\n"))
    headers = {name.lower().strip(): values[0] for name, values in mail.headers.items()}
    if _MAIL_HEADERS.isdisjoint(headers):
        raise _not_mail()

    text = _text(mail) if isinstance(mail, PyLazyMail) else ""
    encrypted = _INLINE_PGP in text or any(part.mimetype in _ENCRYPTED_TYPES for part in mail.attachments)
    attachments = [part.filename[:MAX_HEADER] for part in mail.attachments if part.filename]
    senders = _addresses([mail.from_] if mail.from_ else [], headers.get("from", ""))
    recipients = _addresses(mail.to, headers.get("to", "")) + _addresses(mail.cc, headers.get("cc", ""))
    # These name the address that received the message, when it came by Bcc, an alias or a list.
    recipients += _addresses([], headers.get("x-original-to") or headers.get("delivered-to", ""))
    references = _BRACKETED.findall(headers.get("references", "") + headers.get("in-reply-to", ""))
    return Message(
        message_id=_identifier(headers.get("message-id", "")),
        date=_date(mail),
        sender=senders[0] if senders else "",
        sender_name=((mail.from_ and mail.from_.display_name) or "")[:MAX_HEADER],
        recipients=tuple(dict.fromkeys(recipients))[:MAX_RECIPIENTS],
        subject=" ".join(mail.subject[:MAX_HEADER].split()),
        # The first reference is the conversation's root, and the last are the nearest replies.
        references=tuple(dict.fromkeys(references[:1] + references[1 - MAX_REFERENCES :])),
        list_id=_identifier(headers.get("list-id", "")).lower(),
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


def _text(mail: PyLazyMail) -> str:
    text = "\n".join(mail.text_plain).strip() or html_to_text("\n".join(mail.text_html))
    return text.replace("\r\n", "\n")


def _addresses(parsed: list[PyAddress], header: str) -> list[str]:
    found = [mailbox.address for mailbox in parsed[:MAX_RECIPIENTS]]
    if header and not found:
        # The parser gives up on a whole header for one slip, as in `Doe, Jo <jo@example.org>`.
        bare = _DISPLAY_TEXT.sub(" ", header[: 10 * MAX_HEADER])
        found = [word for word in _BRACKETED.findall(bare) + re.split(r"[\s,;:<>]+", bare) if "@" in word]
    return [normalize_address(address) for address in found]


def _identifier(header: str) -> str:
    bracketed = _BRACKETED.search(header)
    return bracketed[1] if bracketed else header[:MAX_HEADER].strip()


def _date(mail: PyLazyMail | PyMailMetadata) -> int | None:
    try:
        date = mail.date_parsed
    except (ValueError, OverflowError, OSError):  # a year that datetime cannot hold
        return None
    return int(date.timestamp()) if date else None
