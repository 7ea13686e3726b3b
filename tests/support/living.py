"""A mailbox that Thunderbird, a second IMAP client and bad luck all work on at once."""

import random
import time
from collections import Counter
from contextlib import ExitStack, suppress

import psutil

from tests.support.mail import ME, compose, message_id
from tests.support.programs import as_user, mailmind
from tests.support.stores import contents
from tests.support.thunderbird import IMAP, LOCAL, Thunderbird
from tests.support.traffic import spy_on
from tests.support.user import User
from tests.support.waiting import wait_for

_IDS = "return [...folderAt(...args).messages].map(m => [m.messageId, m.isRead]);"
_TRANSFER = """const [account, path, id, toAccount, toPath, isMove] = args, source = folderAt(account, path);
    await new Promise((resolve, reject) => MailServices.copy.copyMessages(
        source, [[...source.messages].find(m => m.messageId == id)], folderAt(toAccount, toPath), isMove,
        {onStartCopy() {}, onProgress() {}, setMessageKey() {}, getMessageId() {},
         onStopCopy: status => status ? reject(status) : resolve()}, win.msgWindow, true));"""
_DESTROY = """const folder = folderAt(args[0], args[1]);
    folder.deleteMessages([[...folder.messages].find(m => m.messageId == args[2])], null, true, false, null, false);"""
_ADD = """folderAt(args[0], args[1]).QueryInterface(Ci.nsIMsgLocalMailFolder).addMessage(args[2]);"""
_WEIGHTS = {"move": 5, "copy": 2, "trash": 2, "destroy": 2, "undo": 2, "rename": 1.5, "restart": 0.6, "kill": 1.5}
_WEIGHTS |= {"move_elsewhere": 3, "destroy_elsewhere": 1.5, "deliver": 2, "rename_elsewhere": 1.2}
_WEIGHTS |= {"exclude": 0.8, "include": 0.5, "deliver_secret": 1.5, "open_all": 0.6, "reinstall": 0.1}


class LivingMailbox:
    def __init__(self, home, screen, dovecot, seed):
        self.choose, self.dovecot, self.done = random.Random(seed), dovecot, Counter()
        self.places = [(IMAP, name) for name in ("Inbox", "Bills", "Boats", "Choir")] + [
            (LOCAL, "Kept"),
            (LOCAL, "Old"),
        ]
        self.expected = Counter()
        self.excluded = set()
        """Positions in `places`."""
        self.questions = 0
        self.secrets = {}
        """The place of each message that has only ever been in an excluded folder, by its Message-ID."""
        mail = {place: [self._new() for _ in range(8)] for place in self.places}
        for (account, path), raws in mail.items():
            if account == IMAP:
                dovecot.deliver(path, raws)
        local = {path: raws for (account, path), raws in mail.items() if account == LOCAL}
        self.thunderbird = Thunderbird(home, screen, local | {"Trash": []}, ME)
        self.thunderbird.add_imap(dovecot.port)
        self.thunderbird.dismisses_alerts = True
        self.user = User(self.thunderbird)
        self._install()
        self._running = ExitStack()

    def run(self, operations):
        """Every kind happens at least once. Fails unless the store ends as a fresh one would, and all mail is there."""
        kinds = [*_WEIGHTS, *self.choose.choices(list(_WEIGHTS), list(_WEIGHTS.values()), k=operations - len(_WEIGHTS))]
        self.choose.shuffle(kinds)
        with self._running:
            self._restart()
            self._open_all()
            self._exclude()
            for kind in kinds:
                getattr(self, f"_{kind}")()
                self.done[kind] += 1
            followed = self._settled_store()
            assert self.thunderbird.errors() == []
            self._check_the_mail()

            self._running.close()
            for file in self._store().iterdir():
                if file.name != "settings.json":
                    file.unlink()
            self._restart()
            afresh = self._settled_store()
        assert {
            name: (rows - afresh[name], afresh[name] - rows) for name, rows in followed.items() if rows != afresh[name]
        } == {}
        assert len(afresh["messages"]) > 10
        self._check_unread(self.secrets)

    def _install(self):
        mailmind("install", env=as_user(self.thunderbird.home))
        spy_on(self.thunderbird)

    def _new(self):
        raw = compose(f"p{self.choose.randrange(6)}@crowd.example", f"Item {self.choose.random()}")
        self.expected[message_id(raw)] += 1
        return raw

    def _store(self):
        return next(self.thunderbird.home.glob(".local/share/mailmind/stores/*"))

    def _ids(self, place):
        return [id_ for id_, _ in self.thunderbird.chrome(_IDS, *place)]

    def _sync(self, *places):
        """Until Thunderbird and the server agree, as they would a moment later."""

        def agree(path):
            self.thunderbird.sync(IMAP, path)
            return Counter(self._ids((IMAP, path))) == Counter(self.dovecot.messages(path).values())

        for account, path in places:
            if account == IMAP:
                wait_for(lambda path=path: agree(path))

    def _some_message(self, account=None):
        while True:
            place = self.choose.choice([place for place in self.places if account in (None, place[0])])
            self._sync(place)
            if ids := sorted(id_ for id_ in self._ids(place) if id_ not in self.secrets):
                return place, self.choose.choice(ids)

    def _other(self, place, account=None):
        return self.choose.choice([other for other in self.places if other != place and account in (None, other[0])])

    def _transfer(self, is_move, destination=None, account=None):
        place, id_ = self._some_message(account)
        destination = destination or self._other(place, account)
        self._sync(destination)
        counts = [self._ids(one).count(id_) for one in (place, destination)]
        self.thunderbird.chrome(_TRANSFER, *place, id_, *destination, is_move)
        self._until(id_, {place: counts[0] - is_move, destination: counts[1] + 1})
        self.expected[id_] += not is_move
        return id_, dict(zip((place, destination), counts, strict=True))

    def _until(self, id_, counts):
        wait_for(lambda: self._sync(*counts) or all(self._ids(p).count(id_) == count for p, count in counts.items()))

    def _move(self):
        self._transfer(True)

    def _copy(self):
        self._transfer(False)

    def _trash(self):
        self._transfer(True, (LOCAL, "Trash"))

    def _undo(self):
        id_, before = self._transfer(True, account=self.choose.choice([LOCAL, IMAP]))
        self.thunderbird.chrome("win.messenger.undo(win.msgWindow);")
        # Thunderbird's undo finds the moved message by its Message-ID, so it is sure only of a single copy.
        if list(before.values()) == [1, 0]:
            self._until(id_, before)
        else:
            time.sleep(1)
            self._sync(*before)
            self.expected[id_] += sum(self._ids(place).count(id_) - count for place, count in before.items())

    def _destroy(self):
        place, id_ = self._some_message()
        count = self._ids(place).count(id_)
        self.thunderbird.chrome(_DESTROY, *place, id_)
        self._until(id_, {place: count - 1})
        self.expected[id_] -= 1

    def _move_elsewhere(self, destroy=False):
        place, id_ = self._some_message(IMAP)
        uid = next(uid for uid, its in self.dovecot.messages(place[1]).items() if its == id_)
        self.dovecot.move(place[1], uid, None if destroy else self._other(place, IMAP)[1])
        self.expected[id_] -= destroy

    def _destroy_elsewhere(self):
        self._move_elsewhere(destroy=True)

    def _deliver(self):
        self.dovecot.deliver("INBOX", [self._new()])

    def _new_name(self, number):
        account, path = self.places[number]
        self.places[number] = account, f"{path.rstrip('0123456789')}{self.done.total()}"
        return account, path

    def _rename_elsewhere(self):
        number = self.choose.choice([n for n, (account, _) in enumerate(self.places) if n and account == IMAP])
        _, path = self._new_name(number)
        # Thunderbird would show the server's complaint about a connection that has the old name open.
        self.thunderbird.chrome("await sleep(700); folderAt(...args).server.closeCachedConnections();", IMAP, path)
        self.dovecot.rename(path, self.places[number][1])
        self.thunderbird.discover([self.places[number][1]], [path])
        self.thunderbird.chrome("await sleep(300);")

    def _rename(self):
        number = self.choose.randrange(1, len(self.places))
        account, path = self._new_name(number)
        # The server ends a session whose open folder is renamed.
        self.dovecot.client.select("INBOX", readonly=True)
        # Thunderbird would go on using a connection that has the old name open, and show the server's complaint.
        script = """const folder = folderAt(args[0], args[1]);
            await sleep(700);
            folder.server.closeCachedConnections();
            folder.rename(args[2], null);"""
        self.thunderbird.chrome(script, account, path, self.places[number][1])
        wait_for(lambda: self.thunderbird.chrome("return !!folderAt(...args);", *self.places[number]))

    def _key(self, number):
        return "{}://{}".format(*self.places[number])

    def _set_excluded(self, number, is_excluded):
        self.user.open_dashboard()
        wait_for(lambda: self.user.ask("settings", excluded={self._key(number): is_excluded}))

    def _exclude(self):
        if len(self.excluded) < 2:
            number = self.choose.choice([n for n in range(1, len(self.places)) if n not in self.excluded])
            self._set_excluded(number, True)
            self.excluded.add(number)
            self._deliver_secret(number)

    def _include(self):
        if len(self.excluded) > 1:
            number = self.choose.choice(sorted(self.excluded))
            self._open_all()
            its = [id_ for id_, place in self.secrets.items() if place == number]
            self._check_unread(its)
            self.secrets = {id_: place for id_, place in self.secrets.items() if place != number}
            self._set_excluded(number, False)
            self.excluded.remove(number)

    def _deliver_secret(self, number=None):
        number = number or self.choose.choice(sorted(self.excluded))
        (account, path), raw = self.places[number], self._new()
        self.secrets[message_id(raw)] = number
        if account == IMAP:
            self.dovecot.deliver(path, [raw])
        else:
            self.thunderbird.chrome(_ADD, account, path, raw.decode())

    def _open_all(self):
        """And answers truly where MailMind asks whether a folder is an excluded one."""
        self._sync(*self.places)
        self.user.open_dashboard()
        time.sleep(1.5)
        self._answer_questions()

    def _answer_questions(self):
        asked = {f["key"] for f in self.user.ask("folders")["folders"] if f["entry"] and f["entry"]["may_be"]}
        for number in range(len(self.places)):
            if self._key(number) in asked:
                self.questions += 1
                self._set_excluded(number, number in self.excluded)

    def _check_unread(self, message_ids):
        traffic = (self.thunderbird.home / "traffic").read_bytes()
        assert b"crowd.example" in traffic
        assert [id_ for id_ in message_ids if id_.encode() in traffic] == []

    def _reinstall(self):
        self.user.remove_addon()
        self._running.close()
        self._install()
        self._restart()
        self.user.turn_on()

    def _restart(self):
        self._running.close()
        self._running.enter_context(self.thunderbird)

    def _kill(self):
        for host in self.thunderbird.hosts():
            with suppress(psutil.NoSuchProcess):
                host.kill()

    def _settled_store(self):
        """Nothing is retrained: every folder is only opened once, as Thunderbird needs."""
        self._sync(*self.places)
        self.user.open_dashboard()
        counts = {place: len(self._ids(place)) for n, place in enumerate(self.places) if n not in self.excluded}

        def is_right():
            self._answer_questions()
            found = {(f["account"], f["path"]): f for f in (self.user.ask("status") or {"folders": []})["folders"]}
            read = {place: f["messages"] - f["provisional"] - f["skipped"] for place, f in found.items()}
            return read == counts and not self.user.sees("tab", "#problem")

        try:
            wait_for(is_right, 60)
        except TimeoutError:
            raise AssertionError(f"{self.user.ask('status')} is not {counts}") from None
        # Time for the rounds of comparison that are still due.
        time.sleep(2)
        return contents(self._store())

    def _check_the_mail(self):
        local = [place for place in [*self.places, (LOCAL, "Trash")] if place[0] == LOCAL]
        found = [pair for place in local for pair in self.thunderbird.chrome(_IDS, *place)]
        on_server = [path for account, path in self.places if account == IMAP]
        found += [(id_, False) for path in on_server for id_ in self.dovecot.messages(path).values()]
        assert Counter(id_ for id_, _ in found) == +self.expected
        assert not any(is_read for _, is_read in found)
        assert not any(self.dovecot.count(path, "SEEN UNDELETED") for path in on_server)
