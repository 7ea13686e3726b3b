"""Google Takeout puts all mail in one mbox, and each message's labels in a header, in the account's language."""

import csv
import re
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from mailmind.languages import names, plain_name
from mailmind.languages.folder_names import special_use
from mailmind.mail.decoding import header_text
from mailmind.mail.mime import MimePart
from mailmind.sources.mailfile import Part, mbox_parts

_HEADER = "x-gmail-labels"


def is_takeout(file: Path) -> bool:
    with file.open("rb") as stream:
        start = stream.read(20_000)
    return _HEADER in MimePart(start, 0, len(start)).first_values


def parts_by_label(file: Path) -> dict[str, list[Part]]:
    found = defaultdict(list)
    for part in mbox_parts(file):
        for place, raw in part.located():
            for folder in _folders(MimePart(raw, 0, len(raw)).header(_HEADER)):
                found[folder].append(place)
    return found


@lru_cache(maxsize=4096)
def _folders(header: str) -> list[str]:
    cells = next(csv.reader([" ".join(header_text(header).split())], skipinitialspace=True))
    labels = [cell.strip() for cell in cells if cell.strip()]
    # A message in the Trash keeps its other labels.
    if any(special_use(label) in ("trash", "junk", "drafts") for label in labels):
        return []
    return [label for label in labels if not _is_state(label)] or ["Archives"]


def _is_state(label: str) -> bool:
    name = plain_name(label)
    first_word = re.split(r"[ :]", name)[0]
    is_category = first_word != name and first_word in names("gmail", "category")
    is_gmails = name in names("gmail", "states") or special_use(label) in ("view", "archive")
    return is_category or is_gmails or label.startswith("IMAP_")
