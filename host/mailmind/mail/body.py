"""The text that a reader sees in a message's body."""

import codecs
import re
from collections.abc import Iterator

from fast_mail_parser import PyLazyMail, PyLazyMimePart, parse_email_tree

from mailmind.mail.html import html_to_text

# RFC 3676: a line that ends in a space goes on, at the same depth of quoting. The signature's dashes do not.
_SOFT_BREAK = re.compile(r"(?<!\n--) \n(?:>+ ?| )?(?=[^\n])")
_STUFFING = re.compile(r"^ ", re.MULTILINE)
_FLOWED = re.compile(r'format\s*=\s*"?flowed')
_DELETE_SPACE = re.compile(r'delsp\s*=\s*"?yes')
_NAMES_CHARSET = re.compile(r'charset\s*=\s*"?(?!us-ascii)\w')


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# The parser reads undeclared headers as UTF-8 or else Windows-1252, but undeclared bodies only as the second.
codecs.register_error("windows-1252", _as_windows_1252)


def body_text(raw: bytes, mail: PyLazyMail) -> str:
    plain = "\n".join(_as_declared(raw, mail, "plain", mail.text_plain)).strip()
    return plain or html_to_text("\n".join(_as_declared(raw, mail, "html", mail.text_html)))


def _as_declared(raw: bytes, mail: PyLazyMail, kind: str, texts: list[str]) -> list[str]:
    texts = [text.replace("\r\n", "\n") for text in texts]
    if all(map(str.isascii, texts)) and not (
        any(" \n" in text for text in texts) and (b"lowed" in raw or b"LOWED" in raw)
    ):
        return texts
    unknown = {warning.part_path for warning in mail.warnings if warning.kind == "charset-fallback"}
    for number, part in zip(
        range(len(texts)), _parts(parse_email_tree(raw, mode="lazy"), f"text/{kind}"), strict=False
    ):
        declared = next(
            (values[0] for name, values in part.headers.items() if name.lower() == "content-type"), ""
        ).lower()
        if f"text_{kind}[{number}]" in unknown or not _NAMES_CHARSET.search(declared):
            texts[number] = (part.content or b"").decode("utf-8-sig", "windows-1252").replace("\r\n", "\n")
        if _FLOWED.search(declared):
            texts[number] = _STUFFING.sub(
                "", _SOFT_BREAK.sub("" if _DELETE_SPACE.search(declared) else " ", texts[number])
            )
    return texts


def _parts(part: PyLazyMimePart, content_type: str) -> Iterator[PyLazyMimePart]:
    """Those that the parser takes for the body."""
    if part.content_type == content_type and (part.disposition or "").lower() != "attachment":
        yield part
    for child in () if part.is_message else part.children:
        yield from _parts(child, content_type)
