"""Google Takeout puts all mail in one mbox, and each message's labels in a header."""

import csv
import re
from collections import defaultdict
from email.policy import default
from pathlib import Path

from mailmind.mail.mailfile import Part, mbox_parts

_LABELS = re.compile(rb"^X-Gmail-Labels:((?:[^\n]|\n[ \t]){0,5000})", re.MULTILINE | re.IGNORECASE)
_HEADERS_END = re.compile(rb"\n\r?\n|$")
# Takeout writes Gmail's own labels in the account's language.
_STATES = re.compile(
    r"archived|opened|unread|important|starred|snoozed|muted|category[ _].*|imap_.*"
    r"|archiviert|geöffnet|ungelesen|wichtig|markiert|zurückgestellt|kategorie[: ].*",
    re.IGNORECASE,
)
_DISCARDED = re.compile(r"trash|bin|spam|drafts?|chats?|papierkorb|entwurf|entwürfe", re.IGNORECASE)


def is_takeout(file: Path) -> bool:
    with file.open("rb") as stream:
        return _labels(stream.read(20_000)) is not None


def parts_by_label(file: Path) -> dict[str, list[Part]]:
    found = defaultdict(list)
    for part in mbox_parts(file):
        for place, raw in part.located():
            labels = _labels(raw) or []
            # A message in the Trash keeps its other labels.
            if not any(map(_DISCARDED.fullmatch, labels)):
                for label in [label for label in labels if not _STATES.fullmatch(label)] or ["Archives"]:
                    found[label].append(place)
    return found


def _labels(raw: bytes) -> list[str] | None:
    end = _HEADERS_END.search(raw)
    if not (header := _LABELS.search(raw, 0, end.start() if end else 0)):
        return None
    unfolded = " ".join(header[1].decode(errors="replace").split())
    decoded = " ".join(str(default.header_factory("labels", unfolded)).split()) if "=?" in unfolded else unfolded
    return [label.strip() for label in next(csv.reader([decoded], skipinitialspace=True)) if label.strip()]
