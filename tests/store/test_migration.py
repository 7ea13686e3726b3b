"""The fixture was written by release 0.1.0, and is never regenerated."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from mailmind.assistant import Assistant
from mailmind.errors import Code, MailMindError
from mailmind.mail.features import extract_features
from mailmind.mail.message import parse_message
from mailmind.mail.terms import (
    Kind,
    kinds_of,
)
from mailmind.ranking.network.design import Design
from mailmind.store.lock import Lock
from mailmind.store.records import Mail
from tests.support import old_release
from tests.support.mail import Mailbox
from tests.support.programs import mailmind, mailmind_json

SOURCE = Path(__file__).with_name("format-1")
RAW = (SOURCE / "letter.eml").read_bytes()
LETTER = parse_message(RAW)


@pytest.fixture
def directory(tmp_path):
    for file in SOURCE.glob("*.json"):
        shutil.copy(file, tmp_path)
    with closing(sqlite3.connect(tmp_path / "mail.sqlite")) as database:
        database.executescript((SOURCE / "mail.sql").read_text("utf-8"))
    return tmp_path


def as_far_as_format_1_goes(features):
    terms = features.terms[kinds_of(features.terms) != Kind.NUMBER]
    return features._replace(terms=terms, reference=0, message_id=0, answers=())


def test_a_store_of_format_1_still_opens_whole(directory):
    """It also fails if the way that other terms than numbers are hashed changes."""
    with closing(Assistant(directory)) as assistant:
        stored, fresh = assistant.suggesting.features(Mail("letter", b"")), extract_features([LETTER])[0]
        np.testing.assert_equal(as_far_as_format_1_goes(stored), as_far_as_format_1_goes(fresh))
        statuses = assistant.folders.status()
        assert [(s.path, s.messages, s.provisional) for s in statuses] == [("Bücher", 1, 0), ("Inbox", 1, 1)]
        assert assistant.settings.value.network == Design("binary", two_layers=True)
        assert assistant.suggesting.suggest(LETTER, 1).suggestions[0].folder.path == "Bücher"
        assert assistant.people.describe(LETTER.sender).label == "Bookseller"
        assert assistant.tagging.tags()["Family"].key == (SOURCE / "family-tag").read_text().strip()
        assert {s.label: s.counts for s in assistant.words.look_up("folio")}["Bookseller"] == (9, 0)
        assert [(move.key, move.state) for move in assistant.automatic.moves(0, 9)] == [("waiting", "undone")]


def test_its_inbox_teaches_and_its_undo_stops_that_kind_of_move(directory):
    with closing(Assistant(directory)) as assistant:
        assert len(assistant._model.now.unfiled.filing_ids()) == 1
        assert assistant.automatic.report().stopped == ["a://B"]


def test_its_mail_is_read_again_once(directory):
    with closing(Assistant(directory)) as assistant:
        learning, stand_in = assistant.learning, Mail("letter", b"From: a@b.example\n\n", provisional=True)
        assert (assistant.folders.status()[0].outdated, learning.learn("a://B", [stand_in]).wanted) == (1, [0])
        assert assistant.suggesting.features(stand_in).sender == LETTER.sender
        learning.learn(None, [Mail("letter", RAW)])
        np.testing.assert_equal(assistant.suggesting.features(stand_in), extract_features([LETTER])[0])
    with closing(Assistant(directory)) as assistant:
        assert assistant.learning.learn("a://B", [stand_in]).wanted == []


def test_its_track_record_earns_no_threshold(directory):
    with closing(sqlite3.connect(directory / "mail.sqlite")) as database, database:
        perfect = str([[1772442000, 1, 1, 0.96, 1]] * 200)
        database.executemany("INSERT INTO notes VALUES (?, ?)", [("trials", perfect), ("replayed", "[1, 1]")])
    with closing(Assistant(directory)) as assistant:
        assert assistant.automatic.report().thresholds == {}


def test_it_is_left_alone_while_another_process_has_it(directory):
    lock = Lock(directory)
    assert lock.acquire(0)
    with pytest.raises(MailMindError) as caught:
        Assistant(directory, to_change=False)
    lock.release()
    with closing(sqlite3.connect(directory / "mail.sqlite")) as database:
        assert (caught.value.code, database.execute("PRAGMA user_version").fetchone()) == (Code.STORE_IN_USE, (1,))


def test_it_ends_with_the_tables_of_a_new_store(directory):
    def schema(store):
        with closing(sqlite3.connect(store / "mail.sqlite")) as database:
            return set(database.execute("SELECT sql FROM sqlite_schema"))

    Assistant(directory).close()
    Mailbox(directory / "new").assistant.close()
    assert schema(directory) == schema(directory / "new")


def test_its_export_is_imported_on_the_command_line():
    mailmind("import", old_release.EXPORT)
    assert mailmind_json("settings")[0]["excluded"] == ["account1://Health"]
    assert mailmind_json("people", "edna")[0]["label"] == "Mother"
    assert "Bookseller" in mailmind("words", "show", "folio").stdout
