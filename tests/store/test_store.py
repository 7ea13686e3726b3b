import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from mailmind.assistant import Assistant
from mailmind.errors import Code, MailMindError
from mailmind.folders.folder import Folder
from mailmind.folders.network.design import Design
from mailmind.mail.features import Kind, extract_features, term
from mailmind.mail.message import parse_message
from mailmind.store.records import Mail, unpack_record
from tests.support.mail import Mailbox, compose
from tests.support.programs import Host, as_messages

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
        return assistant.suggest(parse_message(ASKED), 5).suggestions


def refusal(directory):
    with pytest.raises(MailMindError) as caught:
        Assistant(directory)
    return caught.value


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
    assert suggestions(directory) == before


@pytest.mark.parametrize("name", ["characters", "binary+two-layers+subnets"])
def test_a_snapshot_restores_the_model_without_being_written_again(directory, name):
    with closing(Assistant(directory)) as assistant:
        assistant.set_network_design(Design.named(name))
        assistant.settle()
        before = assistant.suggest(parse_message(ASKED), 5).suggestions
    inode = (directory / "folders.snapshot").stat().st_ino
    assert suggestions(directory) == before
    assert (directory / "folders.snapshot").stat().st_ino == inode


def test_another_stores_snapshot_is_not_used(directory):
    (directory / "mail.sqlite").unlink()
    mailbox = Mailbox(directory.with_name("second"))
    mailbox.file("Other", *(compose() for _ in range(3)))
    mailbox.file("Yachts", compose("kim@club.example"))
    mailbox.assistant.close()
    shutil.copy(directory.with_name("second") / "mail.sqlite", directory)
    assert suggestions(directory)[0].folder.path == "Yachts"


def test_a_newer_store_is_refused_untouched(directory):
    with closing(sqlite3.connect(directory / "mail.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    before = {file: file.read_bytes() for file in directory.iterdir()}
    assert refusal(directory).code == Code.STORE_TOO_NEW
    assert {file: file.read_bytes() for file in directory.iterdir()} == before


@pytest.mark.parametrize(("name", "code"), [("mail.sqlite", Code.STORE_FAILED), ("settings.json", Code.BAD_SETTINGS)])
def test_a_damaged_file_is_named_and_not_overwritten(directory, name, code):
    (directory / name).write_bytes(b"garbage" * 999)
    error = refusal(directory)
    assert error.code == code
    assert name in str(error)
    assert (directory / name).read_bytes() == b"garbage" * 999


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
        assert host.suggest(ASKED) == before
    assert before[0]["path"] == "Boats"


def test_profiles_do_not_share_what_they_learn():
    with Host() as first, Host() as second:
        first.greet("Boats", profile="one")
        second.greet(profile="two")
        assert len(first.suggest(ASKED)) == 1
        assert second.suggest(ASKED) == []


def test_a_stand_in_is_replaced_wherever_the_message_has_gone_meanwhile():
    assistant = Assistant(None)
    assistant.set_folders([Folder("A", "A"), Folder("B", "B")])
    stand_in = Mail("key", b"From: kim@club.example\n\n", provisional=True)
    assert assistant.learn("A", [stand_in]).wanted == [0]
    assistant.learn("B", [stand_in])
    assistant.forget("A", ["key"])
    assistant.learn(None, [Mail("key", compose("kim@club.example", "Mooring")), Mail("deleted", compose())])
    assert [(s.path, s.messages, s.provisional) for s in assistant.status()] == [("A", 0, 0), ("B", 1, 0)]
    assert assistant.learn("B", [stand_in]).wanted == []
    assert assistant.suggest(parse_message(compose(subject="Mooring")), 1).suggestions[0].folder.path == "B"


def test_a_forgotten_messages_words_leave_the_disk(directory):
    raw, trace = compose(subject="zanzibar"), term(Kind.TOPIC, "zanzibar").to_bytes(4, "little")
    for change, expected in (("learn", True), ("forget", False)):
        with closing(Assistant(directory)) as assistant:
            getattr(assistant, change)("Other", [Mail("key", raw)] if change == "learn" else ["key"])
        assert any(trace in file.read_bytes() for file in directory.iterdir()) == expected


def test_a_store_of_format_1_still_opens_whole(tmp_path):
    """The fixture is never regenerated. It also fails if the way that terms are hashed changes."""
    source = Path(__file__).with_name("format-1")
    shutil.copy(source / "settings.json", tmp_path)
    with closing(sqlite3.connect(tmp_path / "mail.sqlite")) as database:
        database.executescript((source / "mail.sql").read_text("utf-8"))
        (record,) = database.execute("SELECT record FROM messages WHERE key = 'letter'").fetchone()
    letter = parse_message((source / "letter.eml").read_bytes())
    assert unpack_record(record).terms.tolist() == extract_features([letter])[0].terms.tolist()
    with closing(Assistant(tmp_path)) as assistant:
        assert [(s.path, s.messages, s.provisional) for s in assistant.status()] == [("Bücher", 1, 0), ("Other", 1, 1)]
        assert assistant.network_design == Design("binary", two_layers=True)
        assert assistant.suggest(letter, 1).suggestions[0].folder.path == "Bücher"
