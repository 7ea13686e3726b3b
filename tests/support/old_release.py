"""A store and an export that release 0.1.0 wrote in Thunderbird, on `MAILBOX`. They are never regenerated."""

import shutil
import sqlite3
from contextlib import closing

from tests.support.mail import compose
from tests.support.programs import ROOT

_WRITTEN = ROOT / "tests/store/format-1/thunderbird"
EXPORT = _WRITTEN / "export.json"


def _letter(number, sender, subject, text):
    return compose(
        sender, subject, text, Message_ID=f"<old{number}@test.example>", Date=f"{number} Mar 2026 09:00 +0000"
    )


MAILBOX = {
    "Inbox": [_letter(1, "edna@post.example", "Sunday", "Love, Mum"), _letter(2, "edna@phone.example", "Hi", "Hello")],
    "Bills": [_letter(n, "pay@shop.example", f"Bill {n}", "Amount due.") for n in (3, 4, 5)],
    "Bücher": [_letter(n, "folio@books.example", f"Band {n}", "Ihr Buch ist da.") for n in (6, 7)],
    "Health": [_letter(8, "axolotl@pond.example", "Results", "axolotl")],
}


def copy_store(home):
    store = home / ".local/share/mailmind/stores/profile-old"
    shutil.copytree(_WRITTEN, store, ignore=shutil.ignore_patterns("*.sql", EXPORT.name))
    with closing(sqlite3.connect(store / "mail.sqlite")) as database:
        database.executescript((_WRITTEN / "mail.sql").read_text("utf-8"))
    return store


def check_choices(ask):
    """All that its user had typed."""
    settings, people = ask("settings"), {person["address"]: person for person in ask("people")["people"]}
    assert (settings["excluded"], settings["untagged_accounts"]) == (["account1://Health"], ["account7"])
    assert (list(settings["folder_classes"]), settings["network"]["encoding"]) == (["account1://Bücher"], "binary")
    mother = people["edna@post.example"]
    assert (mother["label"], mother["other_addresses"]) == ("Mother", ["edna@phone.example"])
    assert "Bookseller" in [one["name"] for one in ask("classes")["classes"]]
    assert {score["label"]: score["counts"] for score in ask("word", word="folio")["scores"]}["Bookseller"] == [9, 0]
