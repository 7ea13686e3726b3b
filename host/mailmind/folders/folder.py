"""A mail folder, and whether mail may be filed there."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mailmind.mail.words import fold

# Thunderbird flags only the special folders in use, and files on disk carry no flags at all.
_USE_BY_NAME = {
    name: use
    for use, names in {
        "inbox": "inbox,posteingang",
        "sent": "sent,sent items,sent mail,sent messages,gesendet,gesendete elemente,gesendete objekte",
        "drafts": "drafts,entwürfe",
        "trash": "trash,deleted items,deleted messages,papierkorb,gelöschte elemente,gelöschte objekte",
        "junk": "junk,junk email,junk e-mail,junk-e-mail,spam",
        "templates": "templates,vorlagen",
        "outbox": "outbox,unsent messages,postausgang",
    }.items()
    for name in names.split(",")
}
_GMAIL_VIEWS = frozenset({"[gmail]", "[google mail]"})
_DATE_BUCKET = re.compile(r"(19|20)\d\d(-\d\d)?")


@dataclass(frozen=True)
class Folder:
    key: str
    """Thunderbird's folder id, or the path for mail on disk."""
    path: str
    account: str = ""
    special_use: tuple[str, ...] = ()
    virtual: bool = False


def find_destinations(folders: Sequence[Folder]) -> list[Folder]:
    """The folders that MailMind learns from and suggests."""
    uses = {(folder.account, folder.path): folder.special_use for folder in folders}

    def uses_of(account: str, names: list[str]) -> set[str]:
        # Some servers keep every folder under INBOX. Deeper down, "Templates" is the user's own folder.
        at_top = len(names) == 1 or (len(names) == 2 and _USE_BY_NAME.get(fold(names[0])) == "inbox")
        by_name = _USE_BY_NAME.get(fold(names[-1])) if at_top else None
        return {*uses.get((account, "/".join(names)), ()), *([by_name] if by_name else [])}

    def is_destination(folder: Folder) -> bool:
        names = folder.path.split("/")
        own = uses_of(folder.account, names)
        above = {use for depth in range(1, len(names)) for use in uses_of(folder.account, names[:depth])}
        if folder.virtual or above & {"trash", "junk"} or (fold(names[0]) in _GMAIL_VIEWS and len(names) <= 2):
            return False
        if "archives" in above:
            return not _DATE_BUCKET.fullmatch(names[-1]) and own <= {"archives"}
        # This rules out the top archive too: Thunderbird reports a server's "all mail" view as one.
        return not own

    return [folder for folder in folders if is_destination(folder)]
