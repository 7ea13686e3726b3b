"""The user's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from mailmind.folders.folder import Folder, is_within
from mailmind.folders.network.design import Design


@dataclass(frozen=True)
class Settings:
    """Folders are named by their keys. Times are seconds since 1970."""

    format: Literal[1] = 1
    own_addresses: dict[str, list[str]] = field(default_factory=dict)
    """By account."""
    network: Design = field(default_factory=Design)
    excluded: tuple[str, ...] = ()
    """Accounts, and folders with all below them."""
    folder_classes: dict[str, str] = field(default_factory=dict)
    """What the senders of a folder, and of those below it, are to the user."""
    automatic: dict[str, int] = field(default_factory=dict)
    """Since when mail is filed in each of these folders unasked."""
    tagging_since: int | None = None
    untagged_accounts: tuple[str, ...] = ()
    tag_automated: bool = True

    def excludes(self, folder: Folder) -> bool:
        return folder.account in self.excluded or bool(is_within(folder.key, self.excluded))

    def renamed(self, keys: Mapping[str, str]) -> "Settings":
        return replace(
            self,
            excluded=tuple(keys.get(key, key) for key in self.excluded),
            folder_classes={keys.get(key, key): label for key, label in self.folder_classes.items()},
            automatic={keys.get(key, key): since for key, since in self.automatic.items()},
        )
