"""The user's settings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, TypeVar

from pydantic import Field

from mailmind.filing.folder import Folder, account_in, is_within, renamed_key
from mailmind.filing.roles import Role
from mailmind.filing.rules import Rule
from mailmind.formats import FORMAT, Format
from mailmind.ranking.network.design import Design

Time = Annotated[int, Field(ge=0, lt=2**53)]
Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Settings:
    """Folders are named by their keys. Times are seconds since 1970."""

    format: Format = FORMAT
    own_addresses: dict[str, list[str]] = field(default_factory=dict)
    """By account."""
    network: Design = field(default_factory=Design)
    excluded: tuple[str, ...] = ()
    """Accounts, and folders with all below them."""
    roles: dict[str, Role] = field(default_factory=dict)
    """Where the user knows better than a folder's name and flags."""
    folder_classes: dict[str, str] = field(default_factory=dict)
    """What the senders of a folder, and of those below it, are to the user."""
    automatic: dict[str, Time] = field(default_factory=dict)
    """Since when mail is filed in each of these folders unasked."""
    automatic_tags: dict[str, Time] = field(default_factory=dict)
    """Since when new mail gets each of these tags of the user's own unasked."""
    tagging_since: Time | None = None
    untagged_accounts: tuple[str, ...] = ()
    tag_automated: bool = True
    rules: tuple[Rule, ...] = ()
    closed: tuple[str, ...] = ()
    """Folders that are no longer suggested, with all below them."""
    declined: tuple[str, ...] = ()
    """The signatures of proposed folders that the user did not want."""
    mark_read: bool = False
    move_sent: bool = False
    """Sent mail that is filed leaves Sent. Otherwise it is copied."""
    file_on_send: bool = False
    file_answered: bool = False

    def exclusion_of(self, folder: Folder) -> str | None:
        """The entry that excludes it. One that is typed on the command line names a path, in any account."""
        if folder.account in self.excluded:
            return folder.account
        found = (is_within(name, self.excluded) for name in (folder.key, folder.path, *folder.aliases))
        return next(filter(None, found), None)

    def role_of(self, folder: Folder) -> Role | None:
        return next(filter(None, map(self.roles.get, (folder.key, folder.path, *folder.aliases))), None)

    def has_choice_about(self, key: str) -> bool:
        """Other than an exclusion. A choice about a folder is one about those below it too."""
        if key in self.automatic or any(rule.folder == key for rule in self.rules):
            return True
        return any(is_within(key, choices) for choices in (self.roles, self.folder_classes, self.closed))

    def renamed(self, renames: Mapping[str, str]) -> "Settings":
        """`renames` maps old keys of folders, and old ids of accounts, to new ones."""

        def rekeyed(choices: Mapping[str, Choice]) -> dict[str, Choice]:
            return {renamed_key(key, renames): choice for key, choice in choices.items()}

        return replace(
            self,
            excluded=tuple(rekeyed(dict.fromkeys(self.excluded))),
            roles=rekeyed(self.roles),
            folder_classes=rekeyed(self.folder_classes),
            automatic=rekeyed(self.automatic),
            untagged_accounts=tuple(rekeyed(dict.fromkeys(self.untagged_accounts))),
            rules=tuple(replace(rule, folder=renamed_key(rule.folder, renames)) for rule in self.rules),
            closed=tuple(rekeyed(dict.fromkeys(self.closed))),
        )

    def excluding(self, keys: Iterable[str]) -> "Settings":
        """With those of the keys that no other entry covers."""
        excluded = list(self.excluded)
        for key in sorted(keys, key=len):
            if not is_within(key, excluded) and account_in(key) not in excluded:
                excluded.append(key)
        return replace(self, excluded=tuple(excluded))
