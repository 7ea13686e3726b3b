"""Folders that change while the register is not looking. Each message is only its mark."""

import itertools
from dataclasses import replace

from mailmind.assistant.register import Register
from mailmind.filing.folder import Folder
from mailmind.filing.landmarks import Landmarks
from mailmind.store.settings import Settings
from mailmind.store.typed import TypedFile


class UnseenServer:
    def __init__(self, **sizes):
        self._settings, self._marks = TypedFile(None, "", Settings), itertools.count()
        self.register, self.folders = Register(self._settings, TypedFile(None, "", Landmarks)), {}
        for path, size in sizes.items():
            self.fill(path, size)
        self.look()

    @property
    def settings(self):
        return self._settings.value

    def choose(self, **settings):
        self._settings.change(lambda old: replace(old, **settings))
        self.look()

    def fill(self, path, size):
        self.folders.setdefault(path, []).extend(itertools.islice(self._marks, size))

    def rename(self, old, new):
        """With its subfolders. A server refuses a name that is in use."""
        moved = {path: new + path.removeprefix(old) for path in self.folders if f"{path}/".startswith(f"{old}/")}
        if not set(moved.values()) & set(self.folders):
            self.folders = {moved.get(path, path): marks for path, marks in self.folders.items()}

    def look(self):
        """What the add-on does with each list of folders. Returns the paths of those that may be read."""
        self.register.follow([Folder(f"a://{path}", path, "a") for path in self.folders])
        for path, marks in self.folders.items():
            self.register.identify(f"a://{path}", marks)
        for path, marks in self.folders.items():
            self.register.mark(f"a://{path}", marks, messages=len(marks))
        return {folder.path for folder in self.register.readable()}
