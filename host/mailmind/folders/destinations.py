"""The folders that may be suggested, and whose they are."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from mailmind.arrays import Flags
from mailmind.folders.evidence.names import FolderNames
from mailmind.folders.evidence.relatives import Relatives
from mailmind.folders.folder import Folder


class Destinations:
    def __init__(
        self,
        folders: Mapping[int, Folder],
        own_addresses: Mapping[str, Sequence[str]],
        me: frozenset[str],
        archives: Collection[int] = (),
    ) -> None:
        """`archives` are the ids of Archives and its years, which are not among `folders`."""
        self.archives = np.array(list(archives), int)
        self.folders = folders
        self.own_addresses = own_addresses
        self.me = me
        self.ids = {folder.key: id_ for id_, folder in folders.items()}
        paths = {id_: folder.path for id_, folder in folders.items()}
        self.names, self.relatives = FolderNames(paths), Relatives(paths)
        self.exists = np.zeros(max(folders, default=0) + 1, bool)
        self.exists[list(folders)] = True

    def other_than(self, key: str | None) -> Flags:
        """A flag for each folder id."""
        allowed = self.exists.copy()
        if key in self.ids:
            allowed[self.ids[key]] = False
        return allowed
