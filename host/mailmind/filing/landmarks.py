"""Recognises a folder by its mail, after a rename that nobody has reported.

Thunderbird names a folder by its path, so what another client renames arrives as one folder gone and a new one. Each
folder that the user has made a choice about therefore has a landmark: the marks of some of its messages. A mark is a
32-bit hash of a message's key. A new folder is compared with the landmarks before any of it is read.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from mailmind.filing.folder import account_in, renamed_key
from mailmind.formats import FORMAT, Format

# The smallest marks are a fair sample, and the same one wherever the mail goes.
MAX_MARKS = 500


def mark_of(key_number: int) -> int:
    """For mail on disk. It comes from what the store has, so an excluded folder is never opened for its marks."""
    return key_number % 2**32


@dataclass(frozen=True)
class Landmark:
    marks: tuple[int, ...] = ()
    """In order. Mail that leaves unannounced keeps its mark, since it may have left with its whole folder."""
    messages: int | None = None
    """How many the folder held when it was last gone through."""
    is_missing: bool = False
    is_given_up: bool = False
    """Its absence is explained, so only its marks still raise a question."""
    ruled_out: tuple[str, ...] = ()
    """Folders that the user has said are not this one."""

    def with_marks(self, added: Iterable[int], removed: Iterable[int] = ()) -> "Landmark":
        return replace(self, marks=tuple(sorted({*self.marks, *added} - {*removed})[:MAX_MARKS]))

    def overlap(self, marks: Collection[int]) -> tuple[int, bool]:
        """How many of a folder's marks are among these, and whether that is most of those that could be."""
        comparable = [mark for mark in marks if mark <= self.marks[-1]] if len(self.marks) == MAX_MARKS else marks
        shared = len(set(self.marks).intersection(comparable))
        return shared, shared > 0 and 2 * shared >= len(comparable)


@dataclass(frozen=True)
class Likeness:
    key: str
    """Of the landmark's folder."""
    is_twin: bool
    """The folder is new and has mostly that one's mail. It takes its place as soon as that one has gone."""


@dataclass(frozen=True)
class Landmarks:
    format: Format = FORMAT
    known: tuple[str, ...] | None = None
    """The folders that are no other folder in disguise. None until the first are listed."""
    by_key: dict[str, Landmark] = field(default_factory=dict)
    likenesses: dict[str, Likeness] = field(default_factory=dict)
    accounts: dict[str, list[str]] = field(default_factory=dict)
    """The addresses of each account, also of those that have gone. An account that is set up again has a new id."""

    def renamed(self, renames: Mapping[str, str]) -> "Landmarks":
        def now(key: str) -> str:
            return renamed_key(key, renames)

        # What is renamed comes last, and so replaces what was known under its new key.
        by_key = sorted(self.by_key.items(), key=lambda item: now(item[0]) != item[0])
        likenesses = {now(key): replace(like, key=now(like.key)) for key, like in self.likenesses.items()}
        return replace(
            self,
            known=self.known and tuple(dict.fromkeys(map(now, self.known))),
            by_key={now(key): replace(its, ruled_out=tuple(map(now, its.ruled_out))) for key, its in by_key},
            likenesses={key: like for key, like in likenesses.items() if like.key != key},
            accounts={account: addresses for account, addresses in self.accounts.items() if account not in renames},
        )

    def changing(self, key: str, change: Callable[[Landmark], Landmark]) -> "Landmarks":
        return replace(self, by_key=self.by_key | {key: change(self.by_key[key])}) if key in self.by_key else self

    def knowing(self, keys: Iterable[str]) -> "Landmarks":
        return replace(self, known=tuple(dict.fromkeys([*(self.known or ()), *keys])))

    def likeness(self, key: str, marks: Collection[int], is_new: bool) -> Likeness | None:
        """The landmark that a folder with these marks may have to answer for.

        A few shared messages mean nothing while the landmark's own folder is there: they are copies, or labels.
        """
        found = []
        for other, landmark in self.by_key.items():
            shared, is_most = landmark.overlap(marks)
            if other != key and key not in landmark.ruled_out and (is_most or (shared and landmark.is_missing)):
                found.append((is_most, shared, landmark.is_missing, other))
        if not found:
            return None
        is_most, _, _, other = max(found)
        return Likeness(other, is_twin=is_most and is_new)

    def unexplained(self, key: str, excludes: Callable[[str], bool]) -> str | None:
        """An excluded folder of the same account that has gone without a trace, and may be this new one."""
        gone = (
            other
            for other, landmark in self.by_key.items()
            if landmark.is_missing and not landmark.is_given_up and account_in(other) == account_in(key)
        )
        return next(filter(excludes, gone), None)


def with_parents(old: str, new: str, is_gone: Callable[[str], bool], is_new: Callable[[str], bool]) -> tuple[str, str]:
    """If A/Scans has become B/Scans, and A is gone and B is new, it was A that was renamed."""
    (old_parent, _, old_name), (new_parent, _, new_name) = old.rpartition("/"), new.rpartition("/")
    if old_name == new_name and is_gone(old_parent) and is_new(new_parent):
        return with_parents(old_parent, new_parent, is_gone, is_new)
    return old, new


def matching_accounts(there: Mapping[str, list[str]], here: Mapping[str, list[str]]) -> dict[str, str]:
    """Each account's id here, by its id there. Only Local Folders has no address."""
    matches = {}
    for account, addresses in there.items():
        same = [other for other, its in here.items() if set(its) & set(addresses) or not (its or addresses)]
        if account and len(same) == 1 and same[0] not in ("", account):
            matches[account] = same[0]
    return matches
