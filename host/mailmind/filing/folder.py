"""A mail folder, and the keys that name it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Folder:
    key: str
    """Thunderbird's folder id, or the path for mail on disk."""
    path: str
    account: str = ""
    special_use: tuple[str, ...] = ()
    virtual: bool = False
    """It holds no mail of its own, or takes none."""
    on_server: bool = False
    aliases: tuple[str, ...] = ()
    """For mail on disk, the keys that it would have if the search had begun higher up or found other accounts."""


def is_within(key: str, ancestors: Collection[str]) -> str | None:
    """The nearest of these that is the folder or holds it. A key is a path too."""
    while key and key not in ancestors:
        key = key.rpartition("/")[0]
    return key or None


def account_in(key: str) -> str:
    """Thunderbird's keys begin with the account's id. Those of mail on disk have none."""
    account, found, _ = key.partition("://")
    return account if found else ""


def renamed_key(key: str, renames: Mapping[str, str]) -> str:
    """`renames` maps old keys of folders and ids of accounts to new ones. What lies below them follows."""
    old = is_within(key, renames) or account_in(key)
    return renames[old] + key.removeprefix(old) if old in renames else key
