import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from mailmind.assistant import Assistant
from mailmind.choosing import mail_from_disk
from mailmind.errors import Code, MailMindError
from mailmind.filing.folder import Folder
from mailmind.mail.message import parse_message
from mailmind.ranking.network.design import Design
from mailmind.store.records import Mail
from tests.support.mail import Mailbox, compose
from tests.support.programs import Host, as_messages, posix_only, roughly
from tests.support.stores import files_with

ASKED = compose("kim@club.example", "Mooring")


@pytest.fixture
def directory(tmp_path):
    mailbox = Mailbox(tmp_path / "store")
    mailbox.file("Boats", *(compose("kim@club.example", f"Mooring {n}") for n in range(3)))
    mailbox.file("Other", compose())
    mailbox.assistant.settle()
    mailbox.assistant.close()
    return tmp_path / "store"


def suggestions(directory):
    with closing(Assistant(directory)) as assistant:
        assistant.settle()
        return described(assistant)


def described(assistant):
    return [
        [s.folder.path, s.probability, s.reason]
        for s in assistant.suggesting.suggest(parse_message(ASKED), 5).suggestions
    ]


def refusal(directory):
    with pytest.raises(MailMindError) as caught:
        Assistant(directory)
    return caught.value


@posix_only
def test_files_are_private(directory):
    with closing(Assistant(directory)):
        modes = {path.name: path.stat().st_mode & 0o077 for path in [directory, *directory.iterdir()]}
    assert {"mail.sqlite", "mail.sqlite-wal", "folders.snapshot", "settings.json"} <= modes.keys()
    assert not any(modes.values())


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-999], lambda data: data[:5000] + b"\xaa" * 99 + data[5099:]]
)
def test_a_damaged_snapshot_is_rebuilt_from_the_records(directory, damage):
    before = suggestions(directory)
    snapshot = directory / "folders.snapshot"
    snapshot.write_bytes(damage(snapshot.read_bytes()))
    assert suggestions(directory) == roughly(before)


@pytest.mark.parametrize("name", ["characters", "binary+two-layers+subnets"])
def test_a_snapshot_restores_the_model_without_being_written_again(directory, name):
    with closing(Assistant(directory)) as assistant:
        assistant.settings.change(lambda settings: replace(settings, network=Design.named(name)))
        assistant.settle()
        before = described(assistant)
    inode = (directory / "folders.snapshot").stat().st_ino
    assert suggestions(directory) == roughly(before)
    assert (directory / "folders.snapshot").stat().st_ino == inode


def test_another_stores_snapshot_is_not_used(directory):
    (directory / "mail.sqlite").unlink()
    mailbox = Mailbox(directory.with_name("second"))
    mailbox.file("Other", *(compose() for _ in range(3)))
    mailbox.file("Yachts", compose("kim@club.example"))
    mailbox.assistant.close()
    shutil.copy(directory.with_name("second") / "mail.sqlite", directory)
    assert suggestions(directory)[0][0] == "Yachts"


def test_a_newer_store_is_refused_untouched(directory):
    with closing(sqlite3.connect(directory / "mail.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    before = {file: file.read_bytes() for file in directory.iterdir()}
    assert refusal(directory).code == Code.STORE_TOO_NEW
    assert {file: file.read_bytes() for file in directory.iterdir()} == before


@pytest.mark.parametrize("name", ["settings.json", "people.json", "words.json"])
def test_a_typed_file_that_is_damaged_or_newer_is_named_and_not_overwritten(directory, name):
    for content, code in ((b"garbage", Code.BAD_SETTINGS), (b'{"format": 3}', Code.STORE_TOO_NEW)):
        (directory / name).write_bytes(content)
        error = refusal(directory)
        assert (error.code, name in str(error), (directory / name).read_bytes()) == (code, True, content)


def test_a_killed_host_loses_nothing_that_it_acknowledged():
    with Host() as host:
        host.greet("Boats", "Other")
        gone = compose("kim@club.example", "Mooring")
        host.teach("Other", [gone, compose()])
        host.ask("settle")
        host.teach("Boats", [compose("kim@club.example")])
        host.ask("forget", folder="Other", keys=[as_messages([gone])[0]["key"]])
        before = host.suggest(ASKED)
        host.process.kill()
    with Host() as host:
        host.greet()
        assert host.suggest(ASKED) == roughly(before)
    assert before[0]["path"] == "Boats"


def test_profiles_do_not_share_what_they_learn():
    with Host() as first, Host() as second:
        first.greet("Boats", profile="one")
        second.greet(profile="two")
        assert len(first.suggest(ASKED)) == 1
        assert second.suggest(ASKED) == []


def test_a_stand_in_is_replaced_wherever_the_message_has_gone_meanwhile():
    assistant = Assistant(None)
    assistant.folders.set_folders([Folder("A", "A"), Folder("B", "B")])
    stand_in = Mail("key", b"From: kim@club.example\n\n", provisional=True)
    assert assistant.learning.learn("A", [stand_in]).wanted == [0]
    assistant.learning.learn("B", [stand_in])
    assistant.learning.forget("A", ["key"])
    assistant.learning.learn(None, [Mail("key", compose("kim@club.example", "Mooring")), Mail("deleted", compose())])
    assert [(s.path, s.messages, s.provisional) for s in assistant.folders.status()] == [("A", 0, 0), ("B", 1, 0)]
    assert assistant.learning.learn("B", [stand_in]).wanted == []
    assert assistant.suggesting.suggest(parse_message(compose(subject="Mooring")), 1).suggestions[0].folder.path == "B"


def test_the_words_of_deleted_and_excluded_mail_leave_the_disk_while_the_store_is_open(directory):
    with closing(Assistant(directory)) as assistant:
        for folder, word in (("Other", "narwhal"), ("Boats", "axolotl")):
            assistant.learning.learn(folder, [Mail(word, compose(f"{word}@sea.example", word, word))])
        assistant.settle(rebuild=True)
        assert {"mail.sqlite", "folders.snapshot"} <= {*files_with("narwhal", directory)}
        assistant.learning.forget("Other", ["narwhal"])
        assistant.settle()
        assert files_with("narwhal", directory) == []
        assert files_with("axolotl", directory)
        assistant.settings.change(lambda settings: replace(settings, excluded=("Boats",)))
        assistant.folders.drop_excluded()
        assistant.settle()
        assert files_with("axolotl", directory) == []


def test_a_deleted_messages_sender_leaves_the_disk_if_the_store_is_closed_at_once(directory):
    with closing(Assistant(directory)) as assistant:
        assistant.learning.learn("Other", [Mail("key", compose("narwhal@sea.example"))])
        assistant.settle(rebuild=True)
        assistant.learning.forget("Other", ["key"])
    assert files_with("narwhal", directory) == []


def test_one_of_two_copies_can_leave_a_folder():
    mailbox, raw = Mailbox(), compose()
    mailbox.file("A", raw)
    mailbox.assistant.learning.keep_only("A", [mail_from_disk(raw).key] * 2)
    counts = []
    for _ in range(2):
        mailbox.unfile("A", raw)
        counts += [status.messages for status in mailbox.assistant.folders.status()]
    assert counts == [1, 0]


def test_a_renamed_folder_keeps_its_settings_and_an_unlisted_account_its_mail():
    assistant = Assistant(None)
    assistant.settings.change(lambda s: replace(s, automatic={"a/A": 1}, folder_classes={"a/A": "Friend"}))
    assistant.folders.set_folders([Folder("a/A", "A", "a")])
    assistant.learning.learn("a/A", [Mail("key", compose())])
    assistant.folders.set_folders([Folder("a/B", "B", "a")], {"a/A": "a/B"})
    assistant.folders.set_folders([], unlisted_accounts=["a"])
    assert [(s.key, s.messages) for s in assistant.folders.status()] == [("a/B", 1)]
    assert [*assistant.settings.value.automatic, *assistant.settings.value.folder_classes] == ["a/B", "a/B"]


def test_a_message_is_given_up_after_three_failures_until_retraining():
    assistant = Assistant(None)
    learning, stand_in = assistant.learning, Mail("key", b"From: kim@club.example\n\n", provisional=True)
    assistant.folders.set_folders([Folder("A", "A")])
    for _ in range(3):
        assert learning.learn("A", [stand_in]).wanted == [0]
        learning.skip(["key"], for_good=False)
    assert (learning.learn("A", [stand_in]).wanted, assistant.folders.status()[0].skipped) == ([], 1)
    learning.retry_skipped(["A"])
    assert learning.learn("A", [stand_in]).wanted == [0]


def test_mail_that_is_deleted_from_the_inbox_leaves_the_snapshot_which_new_mail_never_enters(directory):
    old = [Mail(f"old {n}", compose(subject="narwhal" if n == 0 else "Hello")) for n in range(600)]
    snapshot = directory / "folders.snapshot"
    with closing(Assistant(directory)) as assistant:
        learning = assistant.learning
        assistant.folders.set_folders([Folder(path, path) for path in ("Boats", "Other", "Inbox")])
        learning.learn("Inbox", [*old, Mail("new", compose(subject="axolotl"))])
        assistant.settle()
        assert "folders.snapshot" in files_with("narwhal", directory)
        written = snapshot.stat().st_mtime_ns
        learning.forget("Inbox", ["new"])
        assistant.settle()
        assert (files_with("axolotl", directory), snapshot.stat().st_mtime_ns) == ([], written)
        learning.forget("Inbox", ["old 0"])
        assistant.settle()
        assert files_with("narwhal", directory) == []
        before, written = described(assistant), snapshot.stat().st_mtime_ns
    assert (suggestions(directory), snapshot.stat().st_mtime_ns) == (roughly(before), written)


def test_an_sqlite_that_is_too_old_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    with pytest.raises(MailMindError, match=r"SQLite.*3\.34"):
        Assistant(tmp_path / "store")
