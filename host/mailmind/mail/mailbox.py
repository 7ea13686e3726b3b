"""Finds the folders of mail on disk: a Thunderbird profile, mbox files and trees, Maildir, and .eml files."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mailmind.errors import Code, MailMindError
from mailmind.mail.mailfile import Part, is_mbox, mbox_parts
from mailmind.mail.takeout import is_takeout, parts_by_label

_SERVERS = ("Mail", "ImapMail")
_NO_ACCOUNTS = re.compile(r"(smart mailboxes|Feeds)(-\d+)?")
# What an interrupted compaction leaves behind, and copies for the system's search.
_LEFTOVERS = re.compile(r"nstmp(-\d+)?|.*\.mozmsgs|__MACOSX")
_TRASHED = re.compile(r"[:;!]2,[A-Z]*T")
_IMAP_UTF7 = re.compile(r"&([A-Za-z0-9+,]*)-")


@dataclass(frozen=True)
class MailFolder:
    path: str
    parts: tuple[Part, ...]
    account: str = ""

    @property
    def key(self) -> str:
        return f"{self.account}/{self.path}" if self.account else self.path

    def messages(self) -> Iterator[bytes]:
        for part in self.parts:
            yield from filter(None, part.messages())


def find_folders(root: Path) -> list[MailFolder]:
    """The folders at or under `root`. Indexes and other files that hold no mail are passed over."""
    accounts = _accounts(root)
    folders = []
    for directory in accounts:
        parts: dict[str, list[Part]] = defaultdict(list)
        for path, found in _walk(directory) if directory.is_dir() else _mbox(directory, (), alone=True):
            parts[_readable(path)] += found
        account = _readable(directory.name) if len(accounts) > 1 else ""
        folders += [MailFolder(path, tuple(found), account) for path, found in sorted(parts.items())]
    return folders


def _accounts(root: Path) -> list[Path]:
    """A profile has a directory for each account. Anything else is one account."""
    if (root / "profiles.ini").is_file():
        profiles = [found for found in (*root.glob("*"), *root.glob("Profiles/*")) if _is_profile(found)]
        if len(profiles) != 1:
            names = ", ".join(sorted(profile.name for profile in profiles)) or "none"
            raise MailMindError(Code.NOT_MAIL, f"Name one of the profiles in {root}. Those with mail: {names}.")
        root = profiles[0]
    if _is_profile(root):
        servers = [root / name for name in _SERVERS]
    elif root.name in _SERVERS and ((root / "Local Folders").is_dir() or (root / "../prefs.js").is_file()):
        servers = [root]
    else:
        return [root]
    found = (account for server in servers if server.is_dir() for account in sorted(server.iterdir()))
    return [account for account in found if account.is_dir() and not _NO_ACCOUNTS.fullmatch(account.name)]


def _is_profile(directory: Path) -> bool:
    has_mail = (directory / "prefs.js").is_file() and (directory / "Mail").is_dir()
    return has_mail or (directory / "ImapMail").is_dir() or (directory / "Mail/Local Folders").is_dir()


def _walk(root: Path) -> Iterator[tuple[str, list[Part]]]:
    for directory, children, names in os.walk(root, onerror=_raise):
        here = Path(directory)
        place = here.relative_to(root).parts
        in_maildir = place[-1:] in (("cur",), ("new",)) and (here.parent / "cur").is_dir()
        children[:] = sorted(
            child
            for child in children
            if not (_LEFTOVERS.fullmatch(child) or (child == "tmp" and "cur" in children))
            and (child[0] != "." or (here / child / "cur").is_dir())
        )
        if in_maildir and place[:-1]:
            yield _folder_path(place[:-1]), []
        for name in sorted(names):
            file = here / name
            if name.startswith(".") or _LEFTOVERS.fullmatch(name) or not file.is_file():
                continue
            if in_maildir:
                if not _TRASHED.search(name):
                    yield _folder_path(place[:-1]) or "Inbox", [Part(file)]
            elif name.lower().endswith(".eml"):
                yield _folder_path(place) or root.resolve().name, [Part(file)]
            else:
                yield from _mbox(file, place, alone=False)


def _mbox(file: Path, place: tuple[str, ...], alone: bool) -> Iterator[tuple[str, list[Part]]]:
    # Apple Mail exports a folder as `Name.mbox/mbox`.
    path = _folder_path(place if file.name == "mbox" and place else (*place, file.name))
    if not is_mbox(file):
        if file.stat().st_size == 0 and file.with_name(f"{file.name}.msf").exists():
            yield path, []
    # A folder that was once imported from Takeout still has the labels, but is a folder now.
    elif (alone or file.suffix == ".mbox") and not file.with_name(f"{file.name}.msf").exists() and is_takeout(file):
        yield from parts_by_label(file).items()
    else:
        yield path, list(mbox_parts(file))


def _folder_path(parts: tuple[str, ...]) -> str:
    # Thunderbird keeps children in `Name.sbd`, and Maildir++ spells A/B as `.A.B`.
    return "/".join(
        _from_imap(part[1:]).replace(".", "/") if part[0] == "." else part.removesuffix(".sbd").removesuffix(".mbox")
        for part in parts
    )


def _from_imap(name: str) -> str:
    """RFC 3501, 5.1.3."""
    return _IMAP_UTF7.sub(
        lambda m: (m[1] and f"+{m[1].replace(',', '/')}-".encode().decode("utf-7", "replace")) or "&", name
    )


def _readable(name: str) -> str:
    # macOS stores accents decomposed.
    return unicodedata.normalize("NFC", name.encode(errors="surrogateescape").decode(errors="replace"))


def _raise(error: OSError) -> None:
    # A directory that cannot be listed must not look empty: its mail would be forgotten.
    raise error
