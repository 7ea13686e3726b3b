"""Trash, Junk and views on disk are not read, however they are spelt."""

import json
from email.header import Header

import pytest

from mailmind.demo.profile import write_mbox_tree
from tests.support.mail import compose
from tests.support.programs import mailmind, mailmind_json


def learned(root):
    """The folders that `train` makes of it."""
    mailmind("train", root)
    asked = root.with_name("asked.eml")
    asked.write_bytes(compose())
    return sorted(folder["path"] for folder in mailmind_json("suggest", "--limit", 20, asked)[0]["folders"])


def one_message_in_each(*paths):
    return {path: [compose()] for path in paths}


def test_unflagged_folders_are_known_by_their_names_in_any_language(tmp_path):
    listed = ["Bulk", "Bin", "Junk Mail", "Trash-1", "Gelöscht", "Spamverdacht", "Corbeille", "Éléments supprimés"]
    others = ["Papelera", "Корзина", "ごみ箱", "Ongewenste e-mail", "Posta indesiderata", "Kosz", "已删除邮件"]
    views = ["Starred", "Snoozed", "Calendar", "Sync Issues", "Sync Issues/Conflicts", "Virtual/All"]
    own = ["Bins and recycling", "Clients/Bulk", "Junkers", "Spammers Ltd"]
    write_mbox_tree(tmp_path / "mail", one_message_in_each(*listed, *others, *views, *own))
    assert learned(tmp_path / "mail") == own


def test_the_user_sees_and_changes_a_role(tmp_path):
    write_mbox_tree(tmp_path / "mail", one_message_in_each("Bulk", "Dustheap/Old", "Work"))
    mailmind("settings", "--role", "Bulk", "filing")
    mailmind("settings", "--role", "Dustheap", "trash")
    roles = {folder["folder"]: folder["role"] for folder in mailmind_json("folders", tmp_path / "mail")}
    assert roles == {"Bulk": "filing", "Dustheap/Old": "trash", "Work": "filing"}
    assert learned(tmp_path / "mail") == ["Bulk", "Work"]


def test_a_servers_spelling_on_disk_gives_the_real_name_and_role(tmp_path):
    on_disk = one_message_in_each("Gel&APY-schte Elemente", "&BBoEPgRABDcEOAQ9BDA-", "Gr&APwA3w-e", "R&-D")
    write_mbox_tree(tmp_path / "profile/ImapMail/imap.example", on_disk)
    assert learned(tmp_path / "profile") == ["Grüße", "R&D"]


def test_a_folder_of_any_name_that_thunderbird_uses_as_trash_is_not_read(tmp_path):
    write_mbox_tree(tmp_path / "profile/Mail/Local Folders", one_message_in_each("Dustheap", "Work"))
    noted = {r"C:\Users\Jo\profile\Mail\Local Folders\Dustheap.msf": {"flags": 0x104}}
    (tmp_path / "profile/folderCache.json").write_text(json.dumps(noted))
    assert learned(tmp_path / "profile") == ["Work"]


def test_maildirs_with_dotted_names(tmp_path):
    for name in ("INBOX.Trash", "[Gmail].All Mail", "[Gmail].Corbeille", "INBOX.Junk.Old", "Work", "amazon.de"):
        (tmp_path / "mail" / name / "cur").mkdir(parents=True)
        (tmp_path / "mail" / name / "cur/1:2,S").write_bytes(compose())
    assert learned(tmp_path / "mail") == ["Work", "amazon.de"]


@pytest.mark.parametrize(
    ("trash", "states"),
    [
        ("Corbeille", "Ouvert,Archivé,Catégorie : Mises à jour,Favoris"),
        ("Papelera", "Abierto,Archivado,Categoría: Promociones,Destacados"),
    ],
)
def test_a_takeout_in_another_language(tmp_path, trash, states):
    labels = [Header(text, "utf-8").encode() for text in (f"{states},Factures", f"{trash},Voyages")]
    write_mbox_tree(tmp_path / "mail", {"All.mbox": [compose(X_Gmail_Labels=label) for label in labels]})
    assert learned(tmp_path / "mail") == ["Factures"]


def test_an_imap_folder_with_no_index_is_learned_with_a_warning(tmp_path):
    write_mbox_tree(tmp_path / "profile/ImapMail/imap.example", one_message_in_each("Work"))
    assert "moved or deleted" in mailmind("train", tmp_path / "profile").stderr
