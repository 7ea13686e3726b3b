"""The one parser: raw bytes to a Message, whether they came through the port or from a file."""

import codecs
from contextlib import suppress
from typing import Literal, NamedTuple

from mailmind.errors import Code, MailMindError
from mailmind.mail.body import MAX_TEXT, Body
from mailmind.mail.decoding import BrokenEncoding, header_text
from mailmind.mail.headers import BRACKETED, MAX_RECIPIENTS, Mailbox, Verdict, read_date, read_mailboxes, read_verdicts
from mailmind.mail.mime import MimePart

# Limits past which a message is cut, not refused.
MAX_BYTES = 64 * 1024 * 1024
MAX_HEADER = 1000
MAX_REFERENCES = 20
MAX_ATTACHMENTS = 20
MAX_FORWARDS = 2

_MAIL_HEADERS = frozenset({"from", "to", "subject", "date", "message-id", "content-type", "received"})
_BULK_HEADERS = frozenset({"list-unsubscribe", "list-id", "feedback-id", "x-campaign", "x-campaignid"})


class Delivery(NamedTuple):
    """What the servers on the way have noted, as opposed to what the sender says."""

    time: int | None
    """When the last of them, the user's own, received the message."""
    verdicts: tuple[Verdict, ...]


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
    delivery: Delivery | None
    """None if no server has handled it, as with the user's own copy of what they sent."""


def parse_message(raw: bytes, forwards: int = MAX_FORWARDS) -> Message:
    """Read a message. If its body is broken, its headers still count."""
    raw = raw[:MAX_BYTES].removeprefix(codecs.BOM_UTF8).lstrip(b"\r\n")
    raw = raw if b"\n" in raw else raw.replace(b"\r", b"\n")
    mail = MimePart(raw, 0, len(raw))
    if _MAIL_HEADERS.isdisjoint(mail.first_values):
        raise MailMindError(
            Code.NOT_MAIL, "This is not a mail message: it has no mail headers. Save the message as an .eml file."
        )
    body = Body(mail)
    (author, *_) = read_mailboxes(mail.header("from")) or [Mailbox("")]
    addressees = dict(read_mailboxes(mail.header("to")))
    # These name the address that received the message, when it came by Bcc, an alias or a list.
    delivered_to = read_mailboxes(mail.header("x-original-to") or mail.header("delivered-to"))
    recipients = addressees | dict(read_mailboxes(mail.header("cc")) + delivered_to)
    references = BRACKETED.findall(mail.first_values.get("references", "") + mail.header("in-reply-to"))
    return Message(
        message_id=_identifier(mail.header("message-id")),
        date=read_date(mail.header("date")),
        sender=author.address,
        sender_name=author.name,
        recipients=tuple(recipients)[:MAX_RECIPIENTS],
        addressees=tuple(addressees.values()),
        subject=" ".join(header_text(mail.header("subject")[: 4 * MAX_HEADER])[:MAX_HEADER].split()),
        # The first reference is the conversation's root, and the last are the nearest replies.
        references=tuple(dict.fromkeys(references[:1] + references[1 - MAX_REFERENCES :])),
        list_id=_identifier(mail.header("list-id")).lower(),
        sent_by=_sent_by(mail),
        text="" if body.is_encrypted else _with_forwarded(body, forwards),
        attachments=() if body.is_encrypted else tuple(body.attachments[:MAX_ATTACHMENTS]),
        encrypted=body.is_encrypted,
        body_unreadable=body.is_broken and not body.text,
        delivery=_delivery(mail),
    )


def message_id_in(raw: bytes) -> str:
    return _identifier(MimePart(raw, 0, len(raw)).header("message-id"))


def _with_forwarded(body: Body, forwards: int) -> str:
    """A message that is forwarded as an attachment reads as if it were forwarded inline."""
    text = body.text
    for part in body.forwarded[:forwards]:
        with suppress(BrokenEncoding, MailMindError):
            inner = parse_message(part.content(), forwards - 1)
            head = f"-------- Forwarded Message --------\nSubject: {inner.subject}\nFrom: {inner.sender}"
            text += f"\n\n{head}\n\n{inner.text}"
    return text.strip()[:MAX_TEXT]


def _delivery(mail: MimePart) -> Delivery | None:
    verdicts = read_verdicts(mail.fields) if "authentication-results" in mail.first_values else ()
    if "received" not in mail.first_values and not verdicts:
        return None
    # Each server puts its own line on top, and ends it with the time (RFC 5321, 4.4).
    return Delivery(read_date(mail.header("received").rpartition(";")[2]), verdicts)


def _sent_by(mail: MimePart) -> Literal["", "bulk", "list"]:
    if "mailto:" in mail.header("list-post"):
        return "list"
    # An absence note is "auto-replied" (RFC 3834), and comes from a person's address.
    automatic = mail.header("auto-submitted").lower() or "no"
    if automatic.startswith("auto-replied"):
        return ""
    bulk = automatic != "no" or mail.header("precedence").lower() in ("bulk", "junk")
    return "bulk" if bulk or not _BULK_HEADERS.isdisjoint(mail.first_values) else ""


def _identifier(header: str) -> str:
    bracketed = BRACKETED.search(header)
    return bracketed[1] if bracketed else header_text(header[:MAX_HEADER])
