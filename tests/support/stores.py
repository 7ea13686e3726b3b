"""Looking into a store from outside."""

import sqlite3
from contextlib import closing

from mailmind.mail.terms import (
    WORD_KINDS,
    Kind,
    as_terms,
    term,
)
from mailmind.mail.words import find_words

_QUERIES = {
    "folders": "SELECT key, path, role FROM folders",
    "messages": "SELECT key, provisional, record FROM messages",
    "filings": """SELECT folders.key, messages.key, copies, teaches
        FROM filings JOIN messages ON messages.id = message JOIN folders ON folders.id = folder""",
    "threads": "SELECT hash, key FROM threads LEFT JOIN messages ON id = message",
    "contacts": "SELECT address FROM contacts",
    "exchanges": "SELECT address, sent, date, key FROM exchanges LEFT JOIN messages ON id = message",
}


def contents(directory):
    """All that mirrors the mailbox, without the ids that depend on the order of learning."""
    with closing(sqlite3.connect(directory / "mail.sqlite")) as database:
        return {name: set(database.execute(query)) for name, query in _QUERIES.items()}


def files_with(word, directory):
    """Those that hold the word, plain or as any of its hashes."""
    words = find_words([word])
    hashed = [int(as_terms(kind, words.hashes)[0]) for kind in WORD_KINDS]
    hashed += [int(as_terms(Kind.OPENING, words.stems)[0]), term(Kind.TOPIC, word)]
    traces = [word.encode(), *(found.to_bytes(4, "little") for found in hashed)]
    files = (file for file in directory.rglob("*") if file.is_file())
    return [file.name for file in files for content in [file.read_bytes()] if any(t in content for t in traces)]
