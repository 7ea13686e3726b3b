"""From the bytes of a body or a header to text."""

import binascii
import re
from email.errors import HeaderParseError
from email.header import decode_header

from w3lib.encoding import html_to_unicode

_TOKEN = re.compile(r"[\w-]*")
# It ends where a mailing list has added its footer.
_BASE64 = re.compile(rb"(?:\s*+[A-Za-z0-9+/=]++(?!\S))*+")


class BrokenEncoding(Exception):
    pass


def as_text(content: bytes, charset: str | None) -> str:
    """Charsets are named and, if none is known, guessed as in Mozilla's programs."""
    # Programs that know no charset declare the default of RFC 2045, whatever they send.
    declared = f"text/plain; charset={charset}" if charset and charset.lower() != "us-ascii" else None
    return html_to_unicode(declared, content)[1]


def transfer_decoded(content: bytes, transfer_encoding: str) -> bytes:
    (name, *_) = _TOKEN.findall(transfer_encoding.lower().strip('" '))
    if name == "quoted-printable":
        return binascii.a2b_qp(content)
    if name != "base64" or not content.strip():
        return content
    encoded = _BASE64.findall(content)[0]
    if not encoded:
        raise BrokenEncoding
    try:
        # Some programs leave the padding out, and more of it does no harm.
        return binascii.a2b_base64(encoded + b"==")
    except binascii.Error:
        raise BrokenEncoding from None


def header_text(value: str) -> str:
    """`value` has one byte in each character. It may hold encoded words (RFC 2047), and raw bytes anywhere."""
    if "=?" not in value:
        return value if value.isascii() else as_text(value.encode("latin-1"), None)
    # Python would take these two bytes for a line end and a space, so other characters stand in for them.
    try:
        chunks = decode_header(value.replace("\x85", "\u0100").replace("\xa0", "\u0101"))
    except HeaderParseError:
        chunks = [(value, None)]
    return "".join(as_text(_as_bytes(chunk), charset and charset.partition("*")[0]) for chunk, charset in chunks)


def _as_bytes(chunk: bytes | str) -> bytes:
    raw = chunk if isinstance(chunk, bytes) else chunk.encode("raw-unicode-escape")
    # Neighbouring words come joined. In ISO-2022-JP, one switch of script straight after another is an error.
    raw = raw.replace(b"\x1b(B\x1b", b"\x1b")
    return raw.replace(b"\\u0100", b"\x85").replace(b"\\u0101", b"\xa0")
