import random
import time
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailmind.choosing import mail_from_disk
from mailmind.mail.message import parse_message
from mailmind.ranking.track_record import Threshold, lower_bound, lowest_threshold
from mailmind.store.records import features_of
from tests.support.households import alert, order, statement
from tests.support.mail import ME, Mailbox, compose, now


@given(
    st.lists(
        st.tuples(st.sampled_from([0.4, 0.85, 0.9, 0.95]), st.integers(0, 40).map(bool)), min_size=30, max_size=150
    )
)
def test_a_threshold_has_reached_98_percent_on_all_outcomes_above_it(outcomes):
    if found := lowest_threshold(outcomes):
        above = [right for probability, right in outcomes if probability >= found.probability]
        assert (found.sample, found.right) == (len(above), sum(above) / len(above))
        assert (found.right >= 0.98, found.sample > 30, found.probability >= 0.5) == (True, True, True)


def test_the_threshold_stops_above_the_misses_and_a_lucky_sample_is_not_enough():
    assert lowest_threshold([(0.95, True)] * 40 + [(0.9, False), (0.85, True)]) == Threshold(0.95, 40, 1)
    assert lowest_threshold([(0.95, True)] * 30) is None
    assert lowest_threshold([(0.95, True)] * 49 + [(0.96, False)]) is None


def test_the_lower_bound_is_where_the_sample_would_be_a_one_in_twenty_chance():
    worst = lower_bound(196, 200)
    assert (0.98 - worst) / (worst * (1 - worst) / 200) ** 0.5 == pytest.approx(1.645)


def test_the_replay_cannot_see_the_answers():
    """Each message has a sender and a folder that nothing before it has, so only a look ahead could be right."""
    mailbox = Mailbox()
    for number in range(50):
        mailbox.file(f"F{number}", compose(f"p{number}@d{number}.example", f"Topic {number}"))
    mailbox.assistant.settle()
    report = mailbox.assistant.automatic.report()
    assert [(period.messages, period.right, period.sender_rule) for period in report.periods] == [(30, 0, 0)]
    assert report.thresholds == {}


class Household(Mailbox):
    """Automatic filing is on for every folder."""

    def __init__(self, **folders):
        super().__init__()
        for path, raws in ({"Inbox": []} | folders).items():
            self.file(path, *raws)
        self.assistant.settle()
        self.allow(*folders)

    def allow(self, *paths):
        since = dict.fromkeys(paths, int(time.time()) - 600)
        self.assistant.settings.change(lambda settings: replace(settings, automatic=since))

    def offered(self):
        return set(self.assistant.automatic.report().thresholds)

    def moved(self, raw, folder="Inbox", account=None):
        features = features_of(parse_message(raw))
        found = self.assistant.automatic.destination(mail_from_disk(raw).key, features, folder, account)
        return found and found[0].path

    def move_and_undo(self, raw, path):
        self.file("Inbox", raw)
        self.assistant.automatic.log_move(mail_from_disk(raw).key, "Inbox", path, 0.5)
        for source, target in (("Inbox", path), (path, "Inbox")):
            self.file(target, raw)
            self.unfile(source, raw)


def history(write, count=80):
    return [write(2 * number + 1) for number in range(count, 0, -1)]


def test_only_new_unfiled_mail_in_an_inbox_is_moved_and_only_where_allowed_and_measured():
    labelled = statement()
    mailbox = Household(Bank=[*history(statement), labelled], Shopping=history(order))
    assert not mailbox.moved(statement())
    assert mailbox.offered() == {"Bank", "Shopping"}
    assert mailbox.moved(statement()) == "Bank"
    assert not any([mailbox.moved(labelled), mailbox.moved(statement(1)), mailbox.moved(statement(), "Shopping")])
    mailbox.allow("Shopping")
    assert not mailbox.moved(statement())


@pytest.mark.parametrize("alerts", ["among the statements", "since the last statement", "none yet"])
def test_a_banks_alerts_are_not_moved_with_its_statements(alerts):
    days = {"among the statements": range(3, 160), "since the last statement": (0.1, 2), "none yet": ()}[alerts]
    left = [alert(random.Random(number).uniform(days[0], days[-1])) for number in range(100 * bool(days))]
    mailbox = Household(Bank=history(statement), Inbox=left)
    assert mailbox.offered() == {"Bank"}
    assert (mailbox.moved(statement()), mailbox.moved(alert())) == ("Bank", None)


def test_a_catch_all_folder_takes_no_stranger():
    choose = random.Random(0)
    words = ["".join(choose.choices("aeioubdklmnrst", k=6)) for _ in range(300)]

    def anything(sender, days=0):
        return compose(sender, " ".join(choose.sample(words, 3)), " ".join(choose.sample(words, 40)), Date=now(days))

    mailbox = Household(Misc=[anything(f"p{n % 15}@d{n % 15}.example", 300 - n) for n in range(300)])
    mailbox.offered()
    assert not any(mailbox.moved(anything(f"q{n}@d{n % 30}.example")) for n in range(40))


def test_mail_that_was_left_counts_against_the_record():
    left = [statement(16 * number + 4) for number in range(9)]
    assert Household(Bank=history(statement), Inbox=left).offered() == set()


def test_mail_that_was_deleted_counts_against_the_record():
    mailbox = Household(Bank=history(statement))
    assert mailbox.offered() == {"Bank"}
    for raw in (statement(0.5), statement(0.4), statement(0.3)):
        mailbox.file("Inbox", raw)
        mailbox.unfile("Inbox", raw)
    assert (mailbox.offered(), mailbox.moved(statement())) == (set(), None)


def test_one_undo_stops_that_kind_of_move_and_no_other_even_once_the_message_is_deleted():
    mailbox, undone = Household(Paperwork=history(statement, 150) + history(order, 150)), statement(0.001)
    mailbox.offered()
    assert mailbox.moved(undone) == "Paperwork"
    mailbox.move_and_undo(undone, "Paperwork")
    assert (mailbox.moved(statement()), mailbox.moved(order())) == (None, "Paperwork")
    mailbox.unfile("Inbox", undone)
    assert (mailbox.moved(statement()), mailbox.assistant.automatic.report().stopped) == (None, ["Paperwork"])
    mailbox.assistant.automatic.start_afresh(["Paperwork"])
    assert mailbox.assistant.automatic.report().stopped == []


def test_the_record_is_scored_with_the_account_penalty_that_moves_have():
    """Mail to a work address is filed at home for the first time, which the penalty makes a surprise."""

    def sure_of(addresses):
        mailbox = Mailbox()
        mailbox.assistant.folders.set_own_addresses(addresses)
        mailbox.create("Bank", "home")
        mailbox.create("Office", "work")
        mailbox.file("Office", *(order(days).replace(ME.encode(), b"me@firm.example") for days in range(90, 95)))
        mailbox.file("Bank", *history(statement, 30), statement().replace(ME.encode(), b"me@firm.example"))
        return mailbox.assistant.automatic.report().arrivals.right

    assert sure_of({"home": [ME], "work": ["me@firm.example"]}) == sure_of({"home": [ME]}) - 1


def test_mail_whose_sender_is_forged_is_not_moved():
    mailbox = Household(Bank=history(statement), Shopping=history(order))
    assert mailbox.offered() == {"Bank", "Shopping"}
    verdict = b"Authentication-Results: mx.home.example; dmarc=%s\n"
    assert mailbox.moved(verdict % b"pass" + statement()) == "Bank"
    assert not mailbox.moved(verdict % b"fail" + statement())
