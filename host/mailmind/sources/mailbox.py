"""Finds the folders of mail on disk: a Thunderbird profile, mbox files and trees, Maildir, and .eml files."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from mailmind.sources.mailfile import Part, is_mbox, mbox_parts
from mailmind.sources.profile import FolderFacts, account_directories, still_in_folder
from mailmind.sources.summary import Summary
from mailmind.sources.takeout import is_takeout, parts_by_label

# What an interrupted compaction leaves behind, and copies for the system's search.
_LEFTOVERS = re.compile(r"nstmp(-\d+)?|.*\.mozmsgs|__MACOSX")
_TRASHED = re.compile(r"[:;!]2,[A-Z]*T")
_IMAP_UTF7 = re.compile(r"&([A-Za-z0-9+,]*)-")


@dataclass(eq=False)
class MailFolder:
    """Its files are opened only when its `parts` are asked for, so that a folder which is not read stays unread."""

    path: str
    account: str = ""
    above: tuple[str, ...] = ()
    """Its account's directory, and the folders that hold it above the place where the search began."""
    special_use: tuple[str, ...] = ()
    imap_cache: Path | None = None
    """Its mbox or maildir, if that is only Thunderbird's copy of an IMAP folder."""
    mboxes: list[Path] = field(default_factory=list)
    messages_found: list[Part] = field(default_factory=list)
    may_hold_moved_mail: bool = False
    """Its `parts` have come from such a copy, whose index is missing."""

    @property
    def key(self) -> str:
        return f"{self.account}/{self.path}" if self.account else self.path

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        found = [*self.messages_found, *(part for file in self.mboxes for part in mbox_parts(file))]
        summary = Summary.beside(self.imap_cache) if self.imap_cache and found else None
        self.may_hold_moved_mail = bool(self.imap_cache and self.mboxes and not summary)
        return tuple(still_in_folder(found, summary) if summary else found)

    def messages(self) -> Iterator[bytes]:
        for part in self.parts:
            yield from filter(None, part.messages())


def find_folders(root: Path) -> list[MailFolder]:
    """The folders at or under `root`. Indexes and other files that hold no mail are passed over."""
    accounts = account_directories(root)
    return [folder for account in accounts for folder in _Search(account, len(accounts) > 1).folders()]


class _Search:
    """Through one account's directory, or a single file."""

    def __init__(self, start: Path, names_account: bool) -> None:
        self._start, self._root = start, start if start.is_dir() else start.parent
        self._facts = FolderFacts(self._root)
        self._account = _readable(start.name) if names_account else ""
        self._found: dict[str, MailFolder] = {}
        holder = self._root.resolve()
        self._above: tuple[str, ...] = ()
        while holder.suffix == ".sbd":
            holder, self._above = holder.parent, (self._name(holder), *self._above)
        self._above = (_readable(holder.name), *self._above)

    def folders(self) -> list[MailFolder]:
        if self._start.is_dir():
            self._walk()
        else:
            self._add_mbox(self._start, alone=True)
        return [self._found[path] for path in sorted(self._found)]

    def _walk(self) -> None:
        for directory, children, names in os.walk(self._root, onerror=_raise):
            here = Path(directory)
            in_maildir = here != self._root and here.name in ("cur", "new") and (here.parent / "cur").is_dir()
            children[:] = sorted(
                child
                for child in children
                if not (_LEFTOVERS.fullmatch(child) or (child == "tmp" and "cur" in children))
                and (child[0] != "." or (here / child / "cur").is_dir())
            )
            visible = (here / name for name in sorted(names) if name[0] != "." and not _LEFTOVERS.fullmatch(name))
            files = [file for file in visible if file.is_file()]
            if in_maildir:
                messages = [Part(file) for file in files if not _TRASHED.search(file.name)]
                if messages or here.parent != self._root:
                    self._folder(here.parent, self._path(here.parent) or "Inbox").messages_found += messages
                continue
            if messages := [Part(file) for file in files if file.suffix.lower() == ".eml"]:
                self._folder(here, self._path(here) or _readable(here.resolve().name)).messages_found += messages
            for file in files:
                if file.suffix.lower() != ".eml":
                    self._add_mbox(file, alone=False)

    def _add_mbox(self, file: Path, alone: bool) -> None:
        # Apple Mail exports a folder as `Name.mbox/mbox`.
        place = file.parent if file.name == "mbox" and file.parent != self._root else file
        has_index = file.with_name(f"{file.name}.msf").exists()
        if not is_mbox(file):
            if file.stat().st_size == 0 and has_index:
                self._folder(file, self._path(place))
        # A folder that was once imported from Takeout still has the labels, but is a folder now.
        elif (alone or file.suffix == ".mbox") and not has_index and is_takeout(file):
            for label, parts in parts_by_label(file).items():
                self._folder(file, _readable(label)).messages_found += parts
        else:
            self._folder(file, self._path(place)).mboxes.append(file)

    def _folder(self, place: Path, path: str) -> MailFolder:
        if path not in self._found:
            cache = place if self._facts.is_imap else None
            self._found[path] = MailFolder(path, self._account, self._above, self._facts.special_use(place), cache)
        return self._found[path]

    def _path(self, place: Path) -> str:
        steps = [place, *place.parents][: len(place.relative_to(self._root).parts)]
        return "/".join(map(self._name, reversed(steps)))

    def _name(self, place: Path) -> str:
        # Maildir++ spells A/B as `.A.B`, and Thunderbird keeps children in `Name.sbd`.
        if place.name[0] == ".":
            return _readable(_from_imap(place.name[1:], is_sure=True).replace(".", "/"))
        name = self._facts.true_name(place.with_name(place.name.removesuffix(".sbd"))).removesuffix(".mbox")
        return _readable(_from_imap(name, self._facts.is_imap))


def _from_imap(name: str, is_sure: bool) -> str:
    """RFC 3501, 5.1.3. Any tool may have copied a server's spelling to disk, but `R&D-Team` is not written in it."""

    def decoded(escape: re.Match[str]) -> str:
        with suppress(UnicodeError):
            letters = f"+{escape[1].replace(',', '/')}-".encode().decode("utf-7")
            if escape[1] and letters.isprintable() and not letters.isascii():
                return letters
        return "&" if is_sure and not escape[1] else escape[0]

    return _IMAP_UTF7.sub(decoded, name)


def _readable(name: str) -> str:
    # macOS stores accents decomposed.
    return unicodedata.normalize("NFC", name.encode(errors="surrogateescape").decode(errors="replace"))


def _raise(error: OSError) -> None:
    # A directory that cannot be listed must not look empty: its mail would be forgotten.
    raise error
