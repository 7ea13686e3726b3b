"""What is particular to mail in a Thunderbird profile: its accounts, and the true names and contents of folders."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from mailmind.errors import Code, MailMindError
from mailmind.mail.message import message_id_in
from mailmind.sources.mailfile import PART_BYTES, Part
from mailmind.sources.summary import Summary

_SERVERS = ("Mail", "ImapMail")
_NO_ACCOUNTS = re.compile(r"(smart mailboxes|Feeds)(-\d+)?")
# Thunderbird cuts a name that the disk may not take, and adds eight digits of its hash.
_HASHED = re.compile(r".*[0-9a-f]{8}")
_TAG_LABEL = re.compile(r'^user_pref\("mailnews\.tags\.(.+)\.tag", "(.+)"\);', re.MULTILINE)
_BUILT_IN_TAGS = {f"$label{n}": label for n, label in enumerate(("Important", "Work", "Personal", "To Do", "Later"), 1)}
# From nsMsgFolderFlags, under the names that the add-on gets.
_USES = {
    0x100: "trash",
    0x200: "sent",
    0x400: "drafts",
    0x800: "outbox",
    0x1000: "inbox",
    0x4000: "archives",
    0x400000: "templates",
    0x40000000: "junk",
}


def is_profile(directory: Path) -> bool:
    has_mail = (directory / "prefs.js").is_file() and (directory / "Mail").is_dir()
    return has_mail or (directory / "ImapMail").is_dir() or (directory / "Mail/Local Folders").is_dir()


def tag_labels(root: Path) -> dict[str, str]:
    """By key, from the profile that is at, above or below `root`. Thunderbird's five are known without one."""
    inside = account_directories(root)[:1] or [root]
    files = (place / "prefs.js" for place in (inside[0].resolve(), *inside[0].resolve().parents))
    preferences = next((file.read_text("utf-8", "replace") for file in files if file.is_file()), "")
    return _BUILT_IN_TAGS | {key: re.sub(r"\\(.)", r"\1", label) for key, label in _TAG_LABEL.findall(preferences)}


def account_directories(root: Path) -> list[Path]:
    """A profile has a directory for each account. Anything else is one account."""
    if (root / "profiles.ini").is_file():
        profiles = [found for found in (*root.glob("*"), *root.glob("Profiles/*")) if is_profile(found)]
        if len(profiles) != 1:
            names = ", ".join(sorted(profile.name for profile in profiles)) or "none"
            raise MailMindError(Code.NOT_MAIL, f"Name one of the profiles in {root}. Those with mail: {names}.")
        root = profiles[0]
    if is_profile(root):
        servers = [root / name for name in _SERVERS]
    elif root.name in _SERVERS and ((root / "Local Folders").is_dir() or (root / "../prefs.js").is_file()):
        servers = [root]
    else:
        return [root]
    found = (account for server in servers if server.is_dir() for account in sorted(server.iterdir()))
    return [account for account in found if account.is_dir() and not _NO_ACCOUNTS.fullmatch(account.name)]


class FolderFacts:
    """What Thunderbird has noted of the folders in and below `directory`. A folder is given by its mbox or maildir."""

    def __init__(self, directory: Path) -> None:
        directory = directory.resolve()
        self._server = next((path for path in (directory, *directory.parents) if path.name in _SERVERS), None)
        self.is_imap = bool(self._server and self._server.name == "ImapMail")
        self._cache: dict[str, dict[str, Any]] = {}
        # It only adds to what the files say, and a profile that was never started has none.
        with suppress(OSError, ValueError, AttributeError):
            if self._server:
                cache = json.loads((self._server.parent / "folderCache.json").read_bytes())
                # The profile may have been copied from elsewhere, or from another system.
                within = f"/{self._server.name}/"
                self._cache = {file.replace("\\", "/").rpartition(within)[2]: its for file, its in cache.items()}

    def special_use(self, folder: Path) -> tuple[str, ...]:
        flags = self._noted(folder).get("flags")
        return tuple(use for flag, use in _USES.items() if isinstance(flags, int) and flags & flag)

    def true_name(self, folder: Path) -> str:
        if not _HASHED.fullmatch(folder.name):
            return folder.name
        summary = Summary.beside(folder)
        names = [*(summary.names() if summary else ()), self._noted(folder).get("folderName")]
        return next((name for name in names if name and isinstance(name, str) and name != folder.name), folder.name)

    def _noted(self, folder: Path) -> dict[str, Any]:
        if not self._cache or not self._server or not folder.resolve().is_relative_to(self._server):
            return {}
        noted = self._cache.get(f"{folder.resolve().relative_to(self._server).as_posix()}.msf")
        return noted if isinstance(noted, dict) else {}


def still_in_folder(parts: Iterable[Part], summary: Summary) -> Iterator[Part]:
    """An IMAP folder's file is a cache, which keeps moved and deleted mail unmarked until it is compacted."""
    present = summary.message_ids()
    has_nameless = any(id_.startswith(b"md5:") for id_ in present)
    for part in parts:
        run: Part | None = None
        for place, raw in part.located():
            id_ = message_id_in(raw).encode("latin-1", "replace")
            is_present = id_ in present if id_ else has_nameless
            # Neighbours are joined again, because each part costs a mapping of the file.
            if run and (not is_present or run.size() > PART_BYTES):
                yield run
                run = None
            if is_present:
                run = run._replace(end=place.end) if run else place
        if run:
            yield run
