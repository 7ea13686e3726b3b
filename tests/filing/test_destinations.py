import pytest

from mailmind.filing.folder import Folder
from mailmind.filing.roles import find_roles

FLAGGED = [Folder("1", "Dustheap", special_use=("trash",)), Folder("2", "Archives", special_use=("archives",))]


def is_destination(path, **details):
    folder = Folder("key", path, **details)
    return find_roles([*FLAGGED, folder]).get(folder) == "filing"


@pytest.mark.parametrize("use", ["inbox", "sent", "drafts", "trash", "junk", "templates", "outbox", "archives"])
def test_a_special_folder_of_any_name_is_no_destination(use):
    assert not is_destination("Éléments", special_use=(use,))


def test_a_virtual_folder_is_no_destination():
    assert not is_destination("Unread", virtual=True)


@pytest.mark.parametrize(
    "path",
    [
        "INBOX",
        "Sent Items",
        "Entwürfe",
        "INBOX/Trash",
        "Dustheap/Old",
        "Spam/Kept",
        "[Gmail]/Starred",
        "[Gmail]/Important",
        "[Google Mail]/Alle Nachrichten",
        "Archives/2024/2024-03",
    ],
)
def test_special_by_name_or_place(path):
    assert not is_destination(path)


@pytest.mark.parametrize("path", ["Inbox/Clients", "Projects/Templates", "Archives/Clients", "2024", "Sentinel"])
def test_the_users_own_folders_are_destinations(path):
    assert is_destination(path)


def test_one_accounts_trash_says_nothing_of_anothers_folder():
    assert is_destination("Dustheap/Day", account="other")
