"""Who wrote to whom: the index from an address to its messages."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from sqlite3 import Connection
from typing import NamedTuple

from mailmind.mail.address import without_tag
from mailmind.mail.features import Features
from mailmind.people.correspondence import correspondents
from mailmind.store.database import Database
from mailmind.store.records import unpack_record
from mailmind.store.sql import LIST, as_list, read_note, write_note
from mailmind.store.teaching import FILED

# Anyone can write the user's address into From. A message is the user's own if it is in Sent, or if they have put it
# away and it has never passed through a server.
_IS_OWN = """EXISTS (SELECT 1 FROM filings JOIN folders ON folders.id = folder WHERE filings.message = {table}.message
    AND (role = 'sent' OR (role != 'inbox' AND NOT was_delivered)))"""
_COUNTS = f"(NOT sent OR {_IS_OWN.format(table='exchanges')})"
_NEWEST = f"""SELECT date, key, name, record FROM exchanges JOIN messages ON id = message
    WHERE address = ? AND sent = ? AND {_COUNTS} ORDER BY date DESC LIMIT ?"""
_FILED_IN = f"""SELECT key, path FROM exchanges CROSS JOIN filings USING (message) JOIN folders ON folders.id = folder
    WHERE address = ? AND sent = 0 AND teaches = {FILED} ORDER BY date DESC LIMIT ?"""


class Tally(NamedTuple):
    address: str
    name: str
    received: int
    sent: int

    @property
    def importance(self) -> int:
        """Writing to someone says more than hearing from them."""
        return 3 * self.sent + min(self.received, 2 + 5 * self.sent)


class Place(NamedTuple):
    key: int
    """The number of the message's key."""
    date: int
    folder: str
    is_sent: bool


class Newest(NamedTuple):
    """Of one person's mail in one direction."""

    messages: list[tuple[str, Features]]
    """Each with the name that it gives the person."""
    total: int


class Exchanged(NamedTuple):
    received: Newest
    sent: Newest
    folders: list[str]
    """The path for each of their newest messages that the user has filed."""
    is_contact: bool


class _Exchange(NamedTuple):
    address: str
    sent: bool
    date: int
    message: int
    name: str
    was_delivered: bool


class _Mention(NamedTuple):
    term: int
    message: int
    was_delivered: bool


class Exchanges:
    def __init__(self, database: Database) -> None:
        self._database = database

    def me(self) -> frozenset[str]:
        with self._database.reading() as db:
            return _me(db)

    def set_me(self, me: frozenset[str]) -> None:
        """The user's own addresses decide which way each message went."""
        if me != self.me():
            with self._database.writing() as db:
                write_note(db, "me", sorted(me))
                db.execute("DELETE FROM exchanges")
                db.execute("DELETE FROM mentions")
                records = db.execute("SELECT id, record FROM messages")
                while batch := records.fetchmany(5000):
                    add_exchanges(db, ((id_, unpack_record(record)) for id_, record in batch))

    def tallies(self) -> list[Tally]:
        query = f"SELECT address, max(name), sum(NOT sent), sum(sent) FROM exchanges WHERE {_COUNTS} GROUP BY address"
        with self._database.reading() as db:
            return list(map(Tally._make, db.execute(query)))

    def knows(self, addresses: Sequence[str]) -> bool:
        with self._database.reading() as db:
            return any(_count(db, addresses, sent) for sent in (False, True))

    def with_each(self, people: Sequence[Sequence[str]], limit: int) -> list[Exchanged]:
        """A person is a list of addresses."""
        with self._database.reading() as db:
            listed = db.execute(f"SELECT address FROM contacts WHERE address IN {LIST}", [as_list(chain(*people))])
            contacts = {address for (address,) in listed}
            return [
                Exchanged(
                    _newest(db, addresses, False, limit),
                    _newest(db, addresses, True, limit),
                    [path for _, path in _filed_in(db, addresses, limit)[:limit]],
                    not contacts.isdisjoint(addresses),
                )
                for addresses in people
            ]

    def filed_in(self, addresses: Sequence[str], limit: int) -> list[tuple[str, str]]:
        """The key and path of the folder, for the newest messages from these addresses that the user has filed."""
        with self._database.reading() as db:
            return _filed_in(db, addresses, limit)

    def sample(self, limit: int, role: str | None = None) -> list[Features]:
        """Keys are hashes, so the lowest are a fair sample whatever the order of learning."""
        query = """SELECT record FROM messages WHERE id IN (SELECT id FROM messages ORDER BY key LIMIT ?1)"""
        if role:
            query = """SELECT record FROM folders CROSS JOIN filings ON folder = folders.id
                CROSS JOIN messages ON messages.id = message WHERE role = ?2 ORDER BY messages.key LIMIT ?1"""
        with self._database.reading() as db:
            return [unpack_record(record) for (record,) in db.execute(query, [limit, role] if role else [limit])]

    def newest_in_inboxes(self, limit: int) -> list[list[Features]]:
        """For each Inbox, the messages that were learned last."""
        query = """SELECT record FROM messages WHERE id IN (
            SELECT message FROM filings WHERE folder = ? ORDER BY id DESC LIMIT ?)"""
        with self._database.reading() as db:
            inboxes = db.execute("SELECT id FROM folders WHERE role = 'inbox'").fetchall()
            return [[unpack_record(record) for (record,) in db.execute(query, [id_, limit])] for (id_,) in inboxes]

    def mentioned(self, terms: Collection[int]) -> dict[int, int]:
        """Those that the user's own messages have, each with the number of those."""
        query = f"""SELECT term, count(*) FROM mentions WHERE term IN {LIST} AND {_IS_OWN.format(table="mentions")}
            GROUP BY term"""
        with self._database.reading() as db:
            return dict(db.execute(query, [as_list(terms)]))

    def places(self, addresses: Sequence[str], with_sent: bool, limit: int) -> list[Place]:
        """Where the newest mail with these addresses is. A message that is in two folders has two places."""
        query = f"""SELECT messages.key, newest.date, folders.key, sent FROM (
                SELECT DISTINCT date, message, sent FROM exchanges
                WHERE address IN {LIST} AND sent <= ? AND {_COUNTS} ORDER BY date DESC LIMIT ?
            ) AS newest JOIN messages ON messages.id = newest.message JOIN filings USING (message)
            JOIN folders ON folders.id = folder ORDER BY newest.date DESC, messages.key"""
        with self._database.reading() as db:
            return list(map(Place._make, db.execute(query, [as_list(addresses), with_sent, limit])))

    def set_contacts(self, addresses: Iterable[str]) -> None:
        with self._database.writing() as db:
            wanted = as_list(addresses)
            db.execute(f"DELETE FROM contacts WHERE address NOT IN {LIST}", [wanted])
            db.execute(f"INSERT OR IGNORE INTO contacts SELECT * FROM {LIST}", [wanted])


def _count(db: Connection, addresses: Sequence[str], sent: bool) -> int:
    query = f"SELECT count(*) FROM exchanges WHERE address IN {LIST} AND sent = ? AND {_COUNTS}"
    return int(db.execute(query, [as_list(addresses), sent]).fetchone()[0])


def _newest(db: Connection, addresses: Sequence[str], sent: bool, limit: int) -> Newest:
    rows = [row for address in addresses for row in db.execute(_NEWEST, (address, int(sent), limit))]
    # A message to two of the person's addresses counts once.
    newest = sorted({row[1]: row for row in rows}.values(), reverse=True)[:limit]
    messages = [(name, unpack_record(record)) for _, _, name, record in newest]
    return Newest(messages, len(messages) if len(messages) < limit else _count(db, addresses, sent))


def _filed_in(db: Connection, addresses: Sequence[str], limit: int) -> list[tuple[str, str]]:
    return [row for address in addresses for row in db.execute(_FILED_IN, (address, limit))]


def add_exchanges(db: Connection, messages: Iterable[tuple[int, Features]]) -> None:
    exchanges, mentions = _rows(db, messages)
    db.executemany("INSERT OR IGNORE INTO exchanges VALUES (?, ?, ?, ?, ?, ?)", exchanges)
    db.executemany("INSERT OR IGNORE INTO mentions VALUES (?, ?, ?)", mentions)


def remove_exchanges(db: Connection, messages: Iterable[tuple[int, Features]]) -> None:
    exchanges, mentions = _rows(db, messages)
    condition = "address = ? AND sent = ? AND date = ? AND message = ?"
    db.executemany(
        f"DELETE FROM exchanges WHERE {condition}", [(e.address, e.sent, e.date, e.message) for e in exchanges]
    )
    db.executemany("DELETE FROM mentions WHERE term = ? AND message = ?", [(m.term, m.message) for m in mentions])


def _rows(db: Connection, messages: Iterable[tuple[int, Features]]) -> tuple[list[_Exchange], list[_Mention]]:
    me, exchanges, mentions = _me(db), [], []
    for id_, features in messages:
        was_delivered = features.delivery is not None
        for address, name, sent in correspondents(features, me):
            exchanges.append(_Exchange(address, sent, features.date or 0, id_, name, was_delivered))
        if features.mentions and without_tag(features.sender) in me:
            mentions += [_Mention(term, id_, was_delivered) for term in features.mentions]
    return exchanges, mentions


def _me(db: Connection) -> frozenset[str]:
    return frozenset(read_note(db, "me") or ())
