"""What MailMind made of each new message, and what the user then did with it. Nothing here holds a word or address."""

from collections.abc import Mapping, Sequence

from mailmind.mail.features import Features
from mailmind.ranking.chance.calibration import Claim, Outcome
from mailmind.store.database import Database
from mailmind.store.records import unpack_record
from mailmind.store.sql import as_list

_KEPT = 3000
# A message that MailMind moved shows nothing of what the user would have done.
_OUTCOMES = """SELECT claims.folder, cautious, adjustment, is_familiar, date, CASE
        WHEN messages.id IS NULL THEN 'gone'
        WHEN EXISTS (SELECT 1 FROM filings WHERE message = messages.id AND folder = claims.folder) THEN 'right'
        WHEN EXISTS (
            SELECT 1 FROM filings JOIN folders ON folders.id = filings.folder
            WHERE message = messages.id AND role != 'inbox'
        ) THEN 'elsewhere' ELSE 'inbox' END
    FROM claims LEFT JOIN messages USING (key)
    WHERE NOT EXISTS (SELECT 1 FROM moves WHERE moves.key = claims.key AND NOT was_undone) ORDER BY claims.id"""


class Claims:
    def __init__(self, database: Database) -> None:
        self._database = database

    def unclaimed(self, filing_ids: Sequence[int]) -> dict[int, Features]:
        """Those of the messages that have been read whole and have no claim yet, by their keys' numbers."""
        query = """SELECT messages.key, record FROM json_each(?) CROSS JOIN filings ON filings.id = value
            JOIN messages ON messages.id = message
            WHERE NOT provisional AND messages.key NOT IN (SELECT key FROM claims)"""
        with self._database.reading() as db:
            return {key: unpack_record(record) for key, record in db.execute(query, [as_list(filing_ids)])}

    def add(self, claims: Mapping[int, tuple[Claim, int | None]]) -> None:
        """Each with its message's date, by the number of its key, oldest first."""
        with self._database.writing() as db:
            rows = [(key, date, *claim) for key, (claim, date) in claims.items()]
            db.executemany("INSERT OR IGNORE INTO claims VALUES (NULL, ?, ?, ?, ?, ?, ?)", rows)
            db.execute("DELETE FROM claims WHERE id <= (SELECT max(id) FROM claims) - ?", [_KEPT])

    def outcomes(self) -> list[Outcome]:
        """Oldest first."""
        with self._database.reading() as db:
            return [Outcome(Claim(*claim), date or 0, fate) for *claim, date, fate in db.execute(_OUTCOMES)]
