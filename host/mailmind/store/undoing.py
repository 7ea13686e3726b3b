"""Notices that the user has undone an automatic move, and stops that kind of move."""

from collections.abc import Iterable
from sqlite3 import Connection

from mailmind.ranking.track_record import kind_of_mail
from mailmind.store.records import unpack_record
from mailmind.store.sql import LIST, as_list

# A message that has left is a mistake if it is back in the Inbox or filed elsewhere, and not if it was archived.
_NEWLY_UNDONE = f"""SELECT moves.key, moves.folder, record FROM messages CROSS JOIN moves USING (key)
    WHERE messages.id IN {LIST} AND has_left AND NOT was_undone AND EXISTS (
        SELECT 1 FROM filings JOIN folders ON folders.id = filings.folder
        WHERE message = messages.id AND role IN ('inbox', 'filing') AND filings.folder != moves.folder)"""


def note_undone(db: Connection, messages: Iterable[int]) -> None:
    """For messages that have just come to a folder or left one. The stop outlives the message."""
    for key, folder, record in db.execute(_NEWLY_UNDONE, [as_list(messages)]).fetchall():
        db.execute("UPDATE moves SET was_undone = 1 WHERE key = ?", [key])
        stops = [(folder, term) for term in kind_of_mail(unpack_record(record))]
        db.executemany("INSERT OR IGNORE INTO stops VALUES (?, ?)", stops)
