"""A lawyer's invented mail on Dovecot, in a running Thunderbird. Tests share one, and each delivers its own mail."""

import itertools
import random
import string
import time
from contextlib import contextmanager
from email import message_from_bytes
from email.utils import formatdate

from mailmind.demo.profile import add_preferences
from tests.support.dovecot import Dovecot
from tests.support.mail import ME, compose, message_id, now
from tests.support.smtp import Smtp
from tests.support.thunderbird import IMAP, Thunderbird
from tests.support.user import User
from tests.support.waiting import wait_for

YILMAZ, BERGER = "Clients/Yilmaz/2026-001", "Clients/Berger/2026-007"
DENIZ = "Deniz Yilmaz <deniz@yilmaz-freight.example>"
_KINDS = {
    YILMAZ: (DENIZ, "Warehouse lease 2026-001", "The landlord has answered about the rent and the loading bay."),
    BERGER: ("Uta Berger <uta@berger-mills.example>", "Estate 2026-007", "The heirs have met about the will."),
    "Clients/Yilmaz/Invoices": ("accounts@freightpay.example", "Remittance advice", "We have paid your fee note."),
    "Clients/Berger/Invoices": ("ledger@millbank.example", "Transfer made", "A transfer has left the estate account."),
}
_FILED = 12
_NUMBERS = itertools.count()
_BELONGS_IN = {}
_SWITCHES = ("mark_read", "move_sent", "file_on_send", "file_answered")


def letter(folder, days=0):
    """Of the kind that is filed in this folder."""
    sender, subject, text = _KINDS[folder]
    raw = compose(sender, f"{subject}, no. {next(_NUMBERS)}", text, Date=now(days))
    _BELONGS_IN[message_id(raw)] = folder
    return raw


def strange(sender=None):
    """It has no word in common with any other."""
    choose = random.Random(next(_NUMBERS))
    name, firm, subject, text = ("".join(choose.choices(string.ascii_lowercase, k=8)) for _ in range(4))
    return compose(sender or f"{name}@{firm}.example", subject, text, Date=now())


def answer(raw, sender=ME, to=DENIZ, subject=None):
    earlier = message_from_bytes(raw)
    references = f"{earlier['References'] or ''} {earlier['Message-ID']}".strip()
    subject = subject or f"Re: {earlier['Subject'].removeprefix('Re: ')}"
    date = formatdate(time.time() + next(_NUMBERS) % 50)
    reply = compose(sender, subject, "The rent for the loading bay is agreed.", to, References=references, Date=date)
    _BELONGS_IN[message_id(reply)] = _BELONGS_IN.get(message_id(raw))
    return reply


@contextmanager
def open_office(home, screen):
    with Dovecot() as dovecot, Smtp() as smtp:
        for folder in _KINDS:
            dovecot.deliver(folder, [letter(folder, 3 + 2 * n) for n in range(_FILED)], r"(\Seen)")
        for folder in ("Sent", "Archives", "Fees", "Never opened"):
            dovecot.deliver(folder, [])
        thunderbird = Thunderbird(home, screen, {}, ME)
        thunderbird.install()
        thunderbird.add_imap(dovecot.port)
        thunderbird.add_smtp(smtp.port)
        # With no desktop there would be no notification, and a question about unsent mail would stop a restart.
        quiet = {"alerts.useSystemBackend": False, "offline.send.unsent_messages": 2}
        add_preferences(thunderbird.profile, quiet | {"mailnews.mark_message_read.auto": False})
        office = Office(User(thunderbird), dovecot, smtp)
        with thunderbird:
            for folder in ("Inbox", "Sent", "Archives", *_KINDS):
                thunderbird.sync(IMAP, folder)
            office.user.wait_until_learned(dict.fromkeys(_KINDS, _FILED))
            yield office


class Office:
    def __init__(self, user, dovecot, smtp):
        self.user, self.thunderbird, self.screen = user, user.thunderbird, user.screen
        self.dovecot, self.smtp = dovecot, smtp

    def deliver(self, folder, *raws):
        """Returns once MailMind has read them."""
        before = self._read_in(folder)
        self.dovecot.deliver(folder, raws)
        self.thunderbird.sync(IMAP, folder)
        wait_for(lambda: self._read_in(folder) >= before + len(raws))

    def show(self, raw, folder="Inbox"):
        self.thunderbird.show(folder, message_id(raw), IMAP)
        self.thunderbird.chrome("tabmail.currentAbout3Pane.threadTree.table.body.focus();")

    def select(self, *raws):
        self.show(raws[0])
        self.thunderbird.select(*map(message_id, raws))

    def places(self, *raws):
        """For each, the folders that have it on the server."""
        folders = {folder: self.dovecot.messages(f'"{folder}"').values() for folder in self.dovecot.selectable()}
        return [
            sorted(folder for folder, ids in folders.items() for id_ in ids if id_ == message_id(raw)) for raw in raws
        ]

    def expect(self, *pairs):
        """Each pair is a message, and all the folders that are to have it."""
        raws, wanted = [raw for raw, *_ in pairs], [sorted(folders) for _, *folders in pairs]
        try:
            wait_for(lambda: self.places(*raws) == wanted, 20)
        except TimeoutError:
            raise AssertionError(f"they are in {self.places(*raws)}, not in {wanted}") from None

    def tidy(self):
        """After a test. Letters that were left or deleted would make MailMind doubt the next test's."""
        errors = self.thunderbird.errors()
        if self.thunderbird.has_page("popup"):
            self.user.close_picker()
        self.user.dismiss_notifications()
        settings = self.user.ask("settings", **dict.fromkeys(_SWITCHES, False))
        for rule in settings["rules"]:
            del rule["automatic_since"]
            self.user.ask("changeRule", remove=rule)
        self.user.ask("settings", closed=dict.fromkeys(settings["closed"], False))
        left = self.dovecot.messages("INBOX")
        for uid, id_ in left.items():
            self.dovecot.move("INBOX", uid, _BELONGS_IN.get(id_))
        for folder in {*filter(None, map(_BELONGS_IN.get, left.values()))}:
            self.thunderbird.sync(IMAP, folder)
        wait_for(lambda: self.thunderbird.sync(IMAP, "Inbox") or not self._read_in("Inbox"))
        assert errors == []

    def _read_in(self, folder):
        found = [
            one for one in self.user.ask("status")["folders"] if one["key"].lower() == f"{IMAP}://{folder}".lower()
        ]
        return sum(one["messages"] - one["provisional"] for one in found)
