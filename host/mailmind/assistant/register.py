"""Knows which folders there are, which of them may be read, and which were renamed behind MailMind's back."""

import threading
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from mailmind.filing.folder import Folder, account_in, renamed_key
from mailmind.filing.landmarks import Landmark, Landmarks, matching_accounts, with_parents
from mailmind.filing.roles import READ, Role, can_be_changed, find_roles
from mailmind.store.settings import Settings
from mailmind.store.typed import TypedFile


@dataclass(frozen=True)
class Entry:
    key: str
    role: Role
    can_change_role: bool
    excluded_by: str | None
    """The entry of the settings that excludes it."""
    may_be: str | None
    """The key of an excluded folder. This one is not read until the user has said whether it is that one."""
    is_new: bool
    """It is not read until it has been compared with the landmarks."""
    has_landmark: bool
    marked_messages: int | None

    @property
    def is_read_if_known(self) -> bool:
        return self.role in READ and not self.excluded_by


class Register:
    def __init__(self, settings: TypedFile[Settings], landmarks: TypedFile[Landmarks]) -> None:
        self._settings, self._landmarks = settings, landmarks
        self._folders: dict[str, Folder] = {}
        self._unlisted: Collection[str] = ()
        # The user's choices and the list of folders arrive on different threads.
        self._changing = threading.RLock()

    @classmethod
    def empty(cls) -> "Register":
        return cls(TypedFile(None, "", Settings), TypedFile(None, "", Landmarks))

    def follow(
        self,
        folders: Sequence[Folder],
        renamed: Mapping[str, str] = {},
        unlisted_accounts: Collection[str] = (),
        learned: Collection[str] = (),
    ) -> dict[str, str]:
        """These are all folders now, and those with the keys `learned` were read before. Returns all renames."""
        with self._changing:
            self._folders, self._unlisted = {folder.key: folder for folder in folders}, unlisted_accounts
            if self._landmarks.value.known is None:
                self._begin(learned)
            self._rename(renamed)
            self._note_absences()
            return {**renamed, **self._let_twins_take_over()}

    def follow_accounts(self, addresses: Mapping[str, list[str]]) -> None:
        """An account that was removed and set up again gets back what was chosen for it."""
        with self._changing:
            earlier = self._landmarks.value.accounts
            gone = {account: its for account, its in earlier.items() if account not in addresses and its}
            new = {account: its for account, its in addresses.items() if not earlier.get(account)}
            self._rename(matching_accounts(gone, new))
            self._landmarks.change(lambda old: replace(old, accounts=old.accounts | dict(addresses)))

    def identify(self, key: str, marks: Collection[int]) -> dict[str, str]:
        """Compares a folder's messages with the landmarks. Returns the renames that this shows."""
        with self._changing:
            landmarks, is_new = self._landmarks.value, self._is_new(key)
            if key not in self._folders or self._excluded_by(key) or not marks:
                return {}
            likeness = landmarks.likeness(key, marks, is_new)
            if likeness and (likeness.is_twin or self._excluded_by(likeness.key)):
                landmarks = replace(landmarks, likenesses=landmarks.likenesses | {key: likeness})
            if not (is_new and landmarks.unexplained(key, self._is_excluded)):
                landmarks = landmarks.knowing([key])
            self._landmarks.change(lambda _: landmarks)
            return self._let_twins_take_over()

    def in_memory(self) -> "Register":
        """A copy that stores nothing."""
        return Register(self._settings.in_memory(), self._landmarks.in_memory())

    def start_landmark(self, folder: Folder) -> bool:
        """For a choice that is made while no folders are listed. Returns whether the folder has a landmark."""
        with self._changing:
            self._folders.setdefault(folder.key, folder)
            if is_needed := self._needs_landmark(folder.key):
                self._landmarks.change(lambda old: replace(old, by_key={folder.key: Landmark()} | old.by_key))
            return is_needed

    def mark(self, key: str, added: Iterable[int], removed: Iterable[int] = (), messages: int | None = None) -> None:
        def marked(landmark: Landmark) -> Landmark:
            counted = landmark if messages is None else replace(landmark, messages=messages)
            return counted.with_marks(added, removed)

        with self._changing:
            self._landmarks.change(lambda old: old.changing(key, marked))

    def answer(self, keys: Iterable[str]) -> None:
        """The user has excluded or included these folders, which answers any question about them."""
        with self._changing:
            for key in keys:
                if may_be := self._may_be(key):
                    self._landmarks.change(lambda old: _answered(old, key, may_be))  # noqa: B023 - called at once
                    # The command line answers while no folders are listed, and others may still be in doubt.
                    if self._folders and may_be not in self.questions().values():
                        self._give_up(may_be)

    def readable(self) -> dict[Folder, Role]:
        with self._changing:
            held = {*self.questions(), *filter(self._is_excluded, self._folders)}
            return {folder: role for folder, role in self.roles().items() if role in READ and folder.key not in held}

    def roles(self) -> dict[Folder, Role]:
        return find_roles(list(self._folders.values()), self._settings.value.role_of)

    def questions(self) -> dict[str, str]:
        """By the key of each folder that is held back, that of the excluded folder which it may be."""
        with self._changing:
            asked = {key: self._may_be(key) for key in self._folders if not self._is_excluded(key)}
        return {key: may_be for key, may_be in asked.items() if may_be}

    def entries(self) -> list[Entry]:
        with self._changing:
            roles = self.roles()
            landmarks, questions, known = self._landmarks.value.by_key, self.questions(), self._known()
        return [
            Entry(
                key=folder.key,
                role=role,
                can_change_role=can_be_changed(folder),
                excluded_by=self._excluded_by(folder.key),
                may_be=questions.get(folder.key) if role in READ else None,
                is_new=folder.key not in known,
                has_landmark=folder.key in landmarks,
                marked_messages=landmarks[folder.key].messages if folder.key in landmarks else None,
            )
            for folder, role in roles.items()
        ]

    def excluded_marks(self) -> list[int]:
        landmarks = self._landmarks.value.by_key.items()
        return [mark for key, landmark in landmarks if self._is_excluded(key) for mark in landmark.marks]

    def missing(self) -> list[str]:
        return [key for key, landmark in self._landmarks.value.by_key.items() if landmark.is_missing]

    def _begin(self, learned: Collection[str]) -> None:
        """A store of format 1 has exclusions but no landmarks, and one of its folders may have gone already."""
        excluded = [key for key in self._settings.value.excluded if learned and account_in(key)]
        by_key = dict.fromkeys(excluded, Landmark()) | self._landmarks.value.by_key
        self._landmarks.change(lambda old: replace(old, known=tuple(learned), by_key=by_key))

    def _rename(self, renames: Mapping[str, str]) -> None:
        # The settings first: if the host is killed between the two, an exclusion must have followed already.
        excluded = [new for old, new in renames.items() if self._is_excluded(old)]
        self._settings.change(lambda settings: settings.renamed(renames).excluding(excluded))
        self._landmarks.change(lambda landmarks: landmarks.renamed(renames))

    def _note_absences(self) -> None:
        landmarks, roles = self._landmarks.value, {folder.key: role for folder, role in self.roles().items()}
        present = {key for key, folder in self._folders.items() if not folder.virtual}
        known = [key for key in landmarks.known or () if key in present or account_in(key) in self._unlisted]
        # On the command line, the next training may be on other mail altogether.
        is_other_mailbox = 2 * len(known) < len(landmarks.known or ()) and not any(map(account_in, present))

        by_key = {}
        for key in filter(self._needs_landmark, dict.fromkeys([*landmarks.by_key, *sorted(present)])):
            landmark = landmarks.by_key.get(key, Landmark())
            if key in present:
                by_key[key] = replace(landmark, is_missing=False, is_given_up=roles[key] == "trash")
            elif account_in(key) in self._unlisted:
                by_key[key] = landmark
            # A folder that never held mail, and is still listed, is only a parent.
            elif landmark.messages is not None or key not in self._folders:
                by_key[key] = replace(landmark, is_missing=True, is_given_up=landmark.is_given_up or is_other_mailbox)
        # The Inbox is never another folder, and with no landmark no folder is.
        plain = [key for key in self._folders if not by_key or roles[key] == "inbox" or self._is_excluded(key)]
        likenesses = {key: like for key, like in landmarks.likenesses.items() if key in present and like.key in by_key}
        changed = replace(landmarks, known=tuple(known), by_key=by_key, likenesses=likenesses).knowing(plain)
        self._landmarks.change(lambda _: changed)

    def _let_twins_take_over(self) -> dict[str, str]:
        landmarks, renames = self._landmarks.value, {}
        for key, like in landmarks.likenesses.items():
            if like.is_twin and landmarks.by_key[like.key].is_missing:
                old, new = with_parents(like.key, key, self._is_gone, self._may_be_new_parent)
                renames[old] = new
        if renames:
            # A subfolder that has left an excluded parent is named itself, so that the settings see it leave.
            renames |= {key: new for key in landmarks.by_key if (new := renamed_key(key, renames)) in self._folders}
            renames = {old: new for old, new in renames.items() if old != new}
            self._rename(renames)
            self._landmarks.change(lambda old: old.knowing(renames.values()))
            self._note_absences()
        return renames

    def _give_up(self, key: str) -> None:
        self._landmarks.change(lambda old: old.changing(key, lambda its: replace(its, is_given_up=its.is_missing)))

    def _may_be(self, key: str) -> str | None:
        landmarks = self._landmarks.value
        if (likeness := landmarks.likenesses.get(key)) and self._is_excluded(likeness.key):
            return likeness.key
        unexplained = landmarks.unexplained(key, self._is_excluded)
        is_virtual = key in self._folders and self._folders[key].virtual
        return unexplained if unexplained and not is_virtual and self._is_new(key) else None

    def _needs_landmark(self, key: str) -> bool:
        settings = self._settings.value
        # An excluded account is not gone through, since no rename takes a folder out of it.
        is_excluded = self._is_excluded(key) and account_in(key) not in settings.excluded
        return is_excluded or settings.has_choice_about(key)

    def _excluded_by(self, key: str) -> str | None:
        if key in self._folders:
            return self._settings.value.exclusion_of(self._folders[key])
        # On disk, the key of a folder that has gone may begin with its account.
        path = "" if account_in(key) else key.partition("/")[2]
        return self._settings.value.exclusion_of(Folder(key, path, account_in(key)))

    def _is_excluded(self, key: str) -> bool:
        return self._excluded_by(key) is not None

    def _known(self) -> set[str]:
        return set(self._landmarks.value.known or ())

    def _is_new(self, key: str) -> bool:
        return key not in (self._landmarks.value.known or ())

    def _is_gone(self, key: str) -> bool:
        is_folder = bool(key) and not key.endswith(":/")
        return is_folder and not any(f"{other}/".startswith(f"{key}/") for other in self._holding_mail())

    def _may_be_new_parent(self, key: str) -> bool:
        is_folder = bool(key) and not key.endswith(":/")
        known_below = [other for other in self._known() if f"{other}/".startswith(f"{key}/")]
        return is_folder and all(other in self._landmarks.value.likenesses for other in known_below)

    def _holding_mail(self) -> list[str]:
        return [key for key, folder in self._folders.items() if not folder.virtual]


def _answered(landmarks: Landmarks, key: str, may_be: str) -> Landmarks:
    others = {other: like for other, like in landmarks.likenesses.items() if other != key}
    ruled_out = landmarks.changing(may_be, lambda its: replace(its, ruled_out=(*its.ruled_out, key)))
    return replace(ruled_out, likenesses=others).knowing([key])
