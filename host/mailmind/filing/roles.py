"""What each folder is to MailMind: one that the user files mail in, or one of the special ones."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Literal

from mailmind.filing.folder import Folder
from mailmind.languages import names, plain_name
from mailmind.languages.folder_names import Special, special_use

Role = Literal["filing", Special]

READ: frozenset[Role] = frozenset({"filing", "inbox", "sent", "archive"})
"""Mail is filed in the first kind. The next three show what is not filed, and what people are to the user."""

# In order of precedence, since one folder may have several flags.
_BY_FLAG: dict[str, Role] = {
    "trash": "trash",
    "junk": "junk",
    "outbox": "drafts",
    "inbox": "inbox",
    "drafts": "drafts",
    "templates": "drafts",
    "sent": "sent",
    "archives": "archive",
}
_DATE_BUCKET = re.compile(r"(19|20)\d\d(-\d\d)?")

_Place = tuple[str, ...]
"""The account, and the name of each folder on the way down."""
_Chosen = Callable[[Folder], Role | None]


def find_roles(folders: Sequence[Folder], chosen: _Chosen = lambda _: None) -> dict[Folder, Role]:
    """`chosen` gives the role that the user has set. What lies below such a folder follows it."""
    tree = _Tree(folders, chosen)
    return {folder: "view" if folder.virtual else tree.role(_place(folder), folder) for folder in folders}


def can_be_changed(folder: Folder) -> bool:
    """Mail that is filed in the Trash is deleted, and mail in the Outbox is sent."""
    return not folder.virtual and not {"trash", "outbox"} & set(folder.special_use)


def _place(folder: Folder) -> _Place:
    # Servers part names with dots, and programs that copy their folders to disk keep that: INBOX.Trash.
    first, *others = folder.path.split("/")
    head = first.partition(".")[0]
    is_dotted = special_use(head) or plain_name(head) in names("folder_names", "holding_views")
    return (folder.account, *(first.split(".") if is_dotted else [first]), *others)


def _unlisted_parent(place: _Place) -> Folder:
    """On disk, a directory may hold folders without being one."""
    account, *steps = place
    return Folder("/".join(filter(None, place)), "/".join(steps), account)


class _Tree:
    def __init__(self, folders: Sequence[Folder], chosen: _Chosen) -> None:
        self._chosen = chosen
        self._folders = {_place(folder): folder for folder in folders}
        self._roles: dict[_Place, Role] = {}
        self._uses_within: dict[_Place, set[Special | None]] = defaultdict(set)
        for place in self._folders:
            self._uses_within[place[:-1]].add(special_use(place[-1]))
        self._exchange_accounts = {
            place[0] for place in self._folders if plain_name(place[-1]) in names("folder_names", "calendar")
        }

    def role(self, place: _Place, folder: Folder | None) -> Role:
        above = [self._role_above(place[:depth]) for depth in range(2, len(place))]
        described = folder or _unlisted_parent(place)
        if can_be_changed(described) and (chosen := self._chosen(described)):
            return chosen
        if "trash" in above or "junk" in above:
            return "trash" if "trash" in above else "junk"
        if special := self._flagged(place, folder) or self._named(place, above):
            # Thunderbird can keep the folders' structure in its archives: Archives/2026/Inbox.
            return "archive" if special == "inbox" and "archive" in above else special
        if above[-1:] == ["view"]:
            return "view"
        return "archive" if "archive" in above and _DATE_BUCKET.fullmatch(place[-1]) else "filing"

    def _role_above(self, place: _Place) -> Role:
        if place not in self._roles:
            self._roles[place] = self.role(place, self._folders.get(place))
        return self._roles[place]

    def _flagged(self, place: _Place, folder: Folder | None) -> Role | None:
        role = next((role for flag, role in _BY_FLAG.items() if folder and flag in folder.special_use), None)
        if role != "archive" or not folder or not folder.on_server:
            return role
        # Thunderbird flags a server's view of all mail as an archive too, and that view repeats excluded mail.
        name = place[-1]
        is_archive = special_use(name) == "archive" or _DATE_BUCKET.fullmatch(name) or place in self._uses_within
        is_in_archive = any(self._role_above(place[:depth]) == "archive" for depth in range(2, len(place)))
        return "archive" if is_archive or is_in_archive else "view"

    def _named(self, place: _Place, above: Sequence[Role]) -> Role | None:
        """Thunderbird flags only the special folders in use, and files on disk carry no flags at all."""
        # Some servers keep every folder under INBOX, and an imported account lies in a folder with its own Inbox.
        # Elsewhere, "Templates" is the user's own folder.
        is_account = len(self._uses_within[place[:-1]] & {"inbox", "sent", "trash", "junk"}) > 1
        is_dated = bool(above) and above[-1] == "archive" and bool(_DATE_BUCKET.fullmatch(place[-2]))
        if above not in ([], ["inbox"], ["view"]) and not is_account and not is_dated:
            return None
        name = plain_name(place[-1])
        is_exchanges = place[0] in self._exchange_accounts and name in names("folder_names", "beside_calendar")
        if is_exchanges or name in names("folder_names", "holding_views") | names("folder_names", "calendar"):
            return "view"
        return special_use(place[-1])
