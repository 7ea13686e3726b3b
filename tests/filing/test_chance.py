"""The probability is the chance that the user files the message there, and most mail is never filed."""

import random

import pytest

from tests.support.households import alert, letter, order, statement
from tests.support.mail import Mailbox, compose, now


def chance(mailbox, raw):
    return mailbox.best(raw).probability


def settled(**folders):
    mailbox = Mailbox()
    for path, raws in folders.items():
        mailbox.file(path, *raws)
    mailbox.assistant.settle()
    return mailbox


def statements(count=60, until=0):
    return [statement(until + 3 * number) for number in range(count, 0, -1)]


@pytest.mark.parametrize("orders", [3, 25, 150])
@pytest.mark.parametrize("left", [0, 100])
def test_one_folder_does_not_take_a_mothers_letter(orders, left):
    mailbox = settled(
        Shopping=[order(200 * n / orders) for n in range(orders, 0, -1)],
        Inbox=[letter(2 * n + 0.5) for n in range(left)],
    )
    ranking = mailbox.ranking(letter())
    assert (ranking.suggestions[0].folder.path, ranking.unsure) == ("Shopping", True)
    assert ranking.suggestions[0].probability < 0.25
    assert ranking.usually == ("left" if left else None)
    assert chance(mailbox, order()) >= (0.7 if orders > 3 else 0.5)


@pytest.mark.parametrize(
    ("place", "habit"), [("Inbox", "left"), ("Archives", "archived"), ("Archives/2026", "archived")]
)
def test_a_senders_mail_that_was_passed_over_is_told_from_its_mail_that_was_filed(place, habit):
    mailbox = settled(Statements=statements(), **{place: [alert(1.7 * n + 4) for n in range(100)]})
    ranking = mailbox.ranking(alert())
    assert (ranking.suggestions[0].probability < 0.1, ranking.usually) == (True, habit)
    assert (chance(mailbox, statement()) >= 0.9, mailbox.ranking(statement()).usually) == (True, None)


def test_a_reason_counts_the_mail_that_was_passed_over():
    def from_bank(days=0):
        return compose("post@bank.example", f"Letter{days}", Date=now(days))

    mailbox = settled(Bank=[from_bank(2 * n + 1) for n in range(20)], Inbox=[from_bank(4 * n + 2) for n in range(5)])
    assert mailbox.best(from_bank()).reason == "20 of 25 messages from post@bank.example are here"


def test_a_folder_that_has_taken_everything_does_not_claim_foreign_mail():
    choose = random.Random(0)

    def anything(letters, days=0):
        name, *words = ("".join(choose.choices(letters, k=4)) for _ in range(40))
        return compose(f"{name}@{name}.org", " ".join(words[:3]), " ".join(words), f"{name}@list.org", Date=now(days))

    mailbox = settled(Misc=[anything("abde", days) for days in range(200)], Bank=statements(3, until=150))
    assert chance(mailbox, anything("abde")) > 2 * chance(mailbox, anything("klmo"))
    assert chance(mailbox, anything("klmo")) < 0.2


def test_a_backlog_changes_no_probability():
    filed, asked = statements(until=200), statement()
    backlog = [*(statement(2 * n + 1) for n in range(90)), *(letter(n + 1) for n in range(150))]
    without = chance(settled(Statements=filed), asked)
    assert without >= 0.8
    assert chance(settled(Statements=filed, Inbox=backlog), asked) == pytest.approx(without, abs=1e-4)


def test_filing_todays_message_does_not_pass_over_the_backlog():
    backlog = [statement(2 * n + 1) for n in range(90)]
    mailbox = settled(Statements=[*statements(until=200), statement(), statement()], Inbox=backlog)
    assert min(chance(mailbox, raw) for raw in backlog[::10]) >= 0.7


def test_clearing_one_group_of_a_backlog_does_not_pass_over_the_others():
    orders, waiting = [order(4 * n) for n in range(100)], [statement(2 * n + 1) for n in range(90)]
    mailbox = settled(Statements=statements(until=200), Shopping=orders, Inbox=waiting)
    assert min(chance(mailbox, raw) for raw in waiting[::10]) >= 0.7


def test_mail_that_is_no_longer_filed_loses_its_chance_while_other_filing_goes_on():
    orders, left = [order(n) for n in range(380)], [statement(3 * n + 1) for n in range(60)]
    assert chance(settled(Statements=statements(until=200), Shopping=orders, Inbox=left), statement()) < 0.35


def test_a_message_is_no_evidence_about_itself():
    mailbox, old = settled(Statements=statements()), alert(50)
    before = chance(mailbox, old)
    mailbox.file("Inbox", old)
    assert chance(mailbox, old) == pytest.approx(before, rel=0.05)
    mailbox.file("Inbox", alert(51))
    assert chance(mailbox, old) < before / 2


def test_mail_that_is_filed_and_still_in_the_inbox_was_not_passed_over():
    """As with Gmail's labels. It counts as left only once the label is gone."""
    labelled, asked = statements(), statement()
    mailbox = settled(Inbox=labelled, Statements=labelled)
    assert chance(mailbox, asked) == pytest.approx(chance(settled(Statements=labelled), asked), abs=1e-4)
    mailbox.unfile("Statements", *(raw for n, raw in enumerate(labelled, 1) if n % 3))
    assert chance(mailbox, asked) < 0.7


def test_unfiled_mail_has_no_say_in_the_order():
    choose = random.Random(0)
    folders = {"Statements": statements(), "Shopping": [order(5 * n) for n in range(30)], "Mum": [letter(99)]}
    left = [choose.choice([alert, letter, order])(choose.uniform(1, 170)) for _ in range(200)]
    plain, crowded = settled(**folders), settled(**folders, Inbox=left)
    for raw in (alert(), letter(), order(), compose(Date=now())):
        assert list(crowded.probabilities(raw)) == list(plain.probabilities(raw))
        chances = list(crowded.probabilities(raw).values())
        assert (chances == sorted(chances, reverse=True), sum(chances) <= 1) == (True, True)


def test_deleting_what_was_claimed_lowers_the_chance_and_filing_it_does_not():
    def after_ten(deleted):
        mailbox = settled(Statements=statements(until=30))
        for days in range(20, 10, -1):
            raw = statement(days)
            mailbox.file("Inbox", raw)
            if not deleted:
                mailbox.file("Statements", raw)
            mailbox.unfile("Inbox", raw)
        mailbox.assistant.settle()
        return chance(mailbox, statement())

    assert (after_ten(deleted=True) < 0.35, after_ten(deleted=False) > 0.9) == (True, True)


def test_a_move_by_another_client_is_no_deletion():
    """Thunderbird then reports the message as deleted, and finds it in its folder later."""
    mailbox, raws = settled(Statements=statements(until=30)), [statement(days) for days in range(20, 10, -1)]
    mailbox.file("Inbox", *raws)
    mailbox.unfile("Inbox", *raws)
    mailbox.assistant.settle()
    mailbox.file("Statements", *raws)
    mailbox.assistant.settle()
    assert chance(mailbox, statement()) > 0.9
