"""A mail folder, and what it is to MailMind."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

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
        "archives": "archives",
        "outbox": "outbox,unsent messages,postausgang",
    }.items()
    for name in names.split(",")
}
_ALL_MAIL = frozenset({"all mail", "alle nachrichten"})
_GMAIL_VIEWS = frozenset({"[gmail]", "[google mail]"})
_DATE_BUCKET = re.compile(r"(19|20)\d\d(-\d\d)?")


Role = Literal["filing", "inbox", "sent", "archive"]
"""Mail is filed in the first kind. The others are read only for what they show about people."""


@dataclass(frozen=True)
class Folder:
    key: str
    """Thunderbird's folder id, or the path for mail on disk."""
    path: str
    account: str = ""
    special_use: tuple[str, ...] = ()
    virtual: bool = False


def is_within(key: str, ancestors: Collection[str]) -> str | None:
    """The nearest of these that is the folder or holds it. A key is a path too."""
    while key and key not in ancestors:
        key = key.rpartition("/")[0]
    return key or None


def find_roles(folders: Sequence[Folder]) -> dict[Folder, Role]:
    """The folders that MailMind reads."""
    uses = {(folder.account, folder.path): folder.special_use for folder in folders}

    def uses_of(account: str, names: list[str]) -> set[str]:
        # Some servers keep every folder under INBOX. Deeper down, "Templates" is the user's own folder.
        top = fold(names[0])
        at_top = len(names) == 1 or (len(names) == 2 and (_USE_BY_NAME.get(top) == "inbox" or top in _GMAIL_VIEWS))
        by_name = _USE_BY_NAME.get(fold(names[-1])) if at_top else None
        return {*uses.get((account, "/".join(names)), ()), *([by_name] if by_name else [])}

    def role(folder: Folder) -> Role | None:
        names = folder.path.split("/")
        own = uses_of(folder.account, names)
        above = {use for depth in range(1, len(names)) for use in uses_of(folder.account, names[:depth])}
        if folder.virtual or above & {"trash", "junk"} or own - {"inbox", "sent", "archives"}:
            return None
        if own & {"inbox", "sent"}:
            return "inbox" if "inbox" in own else "sent"
        # Gmail's views repeat other folders' mail, that of excluded folders too.
        if len(names) <= 2 and (fold(names[0]) in _GMAIL_VIEWS or fold(names[-1]) in _ALL_MAIL):
            return None
        if "archives" in above:
            return "archive" if _DATE_BUCKET.fullmatch(names[-1]) else "filing"
        # Thunderbird reports a server's "all mail" view as an archive too.
        return "archive" if own else "filing"

    return {folder: found for folder in folders if (found := role(folder))}
