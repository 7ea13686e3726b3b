"""What a reader sees of a message's body: the parts that Thunderbird would show, and the names of the others."""

import re

from mailmind.mail.decoding import BrokenEncoding
from mailmind.mail.html import html_to_text
from mailmind.mail.mime import MAX_DEPTH, MAX_PARTS, MimePart

MAX_TEXT = 6000

# RFC 3676: a line that ends in a space goes on, at the same depth of quoting. The signature's dashes do not.
_SOFT_BREAK = re.compile(r"(?<!\n--) \n(?:>+ ?| )?(?=[^\n])")
_STUFFING = re.compile(r"^ ", re.MULTILINE)
# RFC 5545: a line that begins with a space goes on from the last.
_CALENDAR_FOLD = re.compile(r"\n[ \t]")
_CALENDAR_TEXT = re.compile(r'^(?:SUMMARY|LOCATION|DESCRIPTION)(?:;(?:[^:"\n]|"[^"\n]*+")*+)?:(.*)', re.MULTILINE)
_CALENDAR_ESCAPE = re.compile(r"\\(.)")

_ENCRYPTED_TYPES = frozenset(
    {"multipart/encrypted", "application/pgp-encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"}
)
_PGP_MARK = "-----BEGIN PGP MESSAGE-----"
# The mark stands on a line of its own, or before ciphertext. In a sentence it is only mentioned.
_PGP_ARMOUR = re.compile(
    rf"^[> \t]*+{_PGP_MARK}[ \t]*+$|{_PGP_MARK}[>\s]++(?:(?:Version|Comment|Charset): |[A-Za-z0-9+/]{{40}})",
    re.MULTILINE,
)
_SHOWN_TYPES = frozenset({"text/plain", "text/html", "text/enriched", "text/calendar"})


class Body:
    def __init__(self, message: MimePart) -> None:
        self.attachments: list[str] = []
        self.forwarded: list[MimePart] = []
        self.is_encrypted = False
        self.is_broken = False
        self._parts_left = MAX_PARTS
        self._invitation = ""
        # An invitation that has a covering text says the same twice.
        self.text = (self._read(message, MAX_DEPTH, is_shown=True) or self._invitation)[:MAX_TEXT]

    def _read(self, part: MimePart, depth: int, is_shown: bool) -> str:
        """A part that is not shown is still searched for attachments and for encryption."""
        kind = part.content_type
        if kind in _ENCRYPTED_TYPES:
            self.is_encrypted = True
            return ""
        if kind.startswith("multipart/"):
            return self._read_multipart(part, depth, is_shown)
        is_whole_body = depth == MAX_DEPTH and kind.startswith("text/")
        if (kind in _SHOWN_TYPES or is_whole_body) and (kind == "text/calendar" or not part.is_attachment):
            return self._read_text(part, is_shown)
        self.attachments += filter(None, [part.filename])
        if kind == "message/rfc822":
            self.forwarded.append(part)
        return ""

    def _read_multipart(self, part: MimePart, depth: int, is_shown: bool) -> str:
        children = list(part.children())[: self._parts_left] if depth and self._parts_left else []
        self._parts_left -= len(children)
        self.is_broken |= not children
        if part.content_type == "multipart/alternative":
            # The last version that has any text is the one to show (RFC 2046, 5.1.4).
            text = ""
            for child in reversed(children):
                text += self._read(child, depth - 1, is_shown and not text)
            return text
        text = ""
        for number, child in enumerate(children):
            # The other parts of a related group are the first one's pictures.
            is_resource = number > 0 and part.content_type == "multipart/related" and bool(text)
            found = self._read(child, depth - 1, is_shown and not is_resource and len(text) < MAX_TEXT)
            text = f"{text}\n\n{found}".strip()
        return text

    def _read_text(self, part: MimePart, is_shown: bool) -> str:
        try:
            text = part.text()
        except BrokenEncoding:
            self.is_broken = True
            return ""
        has_mark = _PGP_MARK in text
        if not (is_shown or has_mark):
            return ""
        if part.content_type == "text/calendar":
            self.attachments += filter(None, [part.filename])
            self._invitation = self._invitation or _invitation_text(text)
            return ""
        if part.content_type in ("text/html", "text/enriched"):
            text = html_to_text(text)
        self.is_encrypted |= has_mark and bool(_PGP_ARMOUR.search(text))
        # Joining flowed lines shortens the text a little.
        text = text.lstrip()[: 2 * MAX_TEXT]
        if part.parameter("format").lower() == "flowed":
            joint = "" if part.parameter("delsp").lower() == "yes" else " "
            text = _STUFFING.sub("", _SOFT_BREAK.sub(joint, text))
        return text.strip() if is_shown else ""


def _invitation_text(calendar: str) -> str:
    lines = "\n".join(_CALENDAR_TEXT.findall(_CALENDAR_FOLD.sub("", calendar)))[:MAX_TEXT]
    return _CALENDAR_ESCAPE.sub(lambda escape: "\n" if escape[1] in "nN" else escape[1], lines).strip()
