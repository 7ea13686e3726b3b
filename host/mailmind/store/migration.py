"""Brings a store of format 1, which release 0.1.0 wrote, to the present format."""

from sqlite3 import Connection

from mailmind.store.teaching import OUTDATED, TEACHES
from mailmind.store.undoing import note_undone

SINCE_FORMAT_1 = """
ALTER TABLE moves ADD COLUMN was_undone INTEGER NOT NULL DEFAULT 0;
ALTER TABLE exchanges ADD COLUMN was_delivered INTEGER NOT NULL DEFAULT 0;
ALTER TABLE mentions ADD COLUMN was_delivered INTEGER NOT NULL DEFAULT 0;
ALTER TABLE moves ADD COLUMN by_rule INTEGER NOT NULL DEFAULT 0;
CREATE TABLE threads (hash INTEGER, message INTEGER, PRIMARY KEY (hash, message)) WITHOUT ROWID;
CREATE TABLE log (id TEXT PRIMARY KEY, time REAL NOT NULL, job TEXT NOT NULL, brought_back INTEGER);
CREATE INDEX log_by_time ON log (time);
CREATE TABLE log_steps (
    entry TEXT NOT NULL, source TEXT NOT NULL, folder TEXT NOT NULL, is_copy INTEGER NOT NULL,
    traces TEXT NOT NULL, marked_read TEXT NOT NULL);
CREATE INDEX log_steps_by_entry ON log_steps (entry);
CREATE TABLE own_tags (
    key INTEGER, tag TEXT, state TEXT NOT NULL, changed REAL NOT NULL, PRIMARY KEY (key, tag)) WITHOUT ROWID;
CREATE TABLE missing_folders (id INTEGER PRIMARY KEY, key TEXT NOT NULL);
CREATE TABLE stops (folder INTEGER, term INTEGER, PRIMARY KEY (folder, term)) WITHOUT ROWID;
CREATE TABLE claims (
    id INTEGER PRIMARY KEY, key INTEGER NOT NULL UNIQUE, date INTEGER, folder INTEGER NOT NULL,
    cautious REAL NOT NULL, adjustment REAL NOT NULL, is_familiar INTEGER NOT NULL)"""


def migrate(db: Connection) -> None:
    """Within the caller's transaction. A new store is made as format 1 and takes the same way."""
    for statement in SINCE_FORMAT_1.split(";\n"):
        db.execute(statement)
    # Mail in the Inbox and in Archives teaches now.
    db.execute(f"""UPDATE filings SET teaches = (
        SELECT {TEACHES} FROM messages, folders WHERE messages.id = filings.message AND folders.id = filings.folder
    ) WHERE folder IN (SELECT id FROM folders WHERE role IN ('inbox', 'archive'))""")
    # The old records lack whole references, deliveries and replies. They serve until their mail has been read again.
    db.execute(f"UPDATE messages SET provisional = {OUTDATED}, failures = 0 WHERE NOT provisional")
    # This record knew only filed mail, so nothing is moved until it has been measured again.
    db.execute("DELETE FROM notes WHERE name IN ('trials', 'replayed')")
    note_undone(db, [id_ for (id_,) in db.execute("SELECT messages.id FROM moves JOIN messages USING (key)")])
