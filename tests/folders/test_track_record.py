import time
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from mailmind.assistant.filing import features_of
from mailmind.folders.track_record import Threshold, lowest_threshold
from mailmind.mail.message import parse_message
from mailmind.training import mail_from_disk
from tests.support.mail import Mailbox, compose, now


@given(
    st.lists(
        st.tuples(st.sampled_from([0.5, 0.85, 0.9, 0.95]), st.integers(0, 40).map(bool)), min_size=30, max_size=150
    )
)
def test_a_threshold_has_reached_98_percent_on_all_outcomes_above_it(outcomes):
    if found := lowest_threshold(outcomes):
        above = [right for probability, right in outcomes if probability >= found.probability]
        assert (found.sample, found.right) == (len(above), sum(above) / len(above))
        assert (found.right >= 0.98, found.sample >= 20, found.probability >= 0.8) == (True, True, True)


def test_the_threshold_stops_above_the_misses_and_needs_a_sample():
    assert lowest_threshold([(0.95, True)] * 30 + [(0.9, False), (0.85, True)]) == Threshold(0.95, 30, 1)
    assert lowest_threshold([(0.95, True)] * 19) is None


def test_the_replay_cannot_see_the_answers():
    """Each message has a sender and a folder that nothing before it has, so only a look ahead could be right."""
    mailbox = Mailbox()
    for number in range(70):
        mailbox.file(f"F{number}", compose(f"p{number}@d{number}.example", f"Topic {number}"))
    mailbox.assistant.settle()
    report = mailbox.assistant.automatic.report()
    assert [(period.messages, period.right, period.sender_rule) for period in report.periods] == [(30, 0, 0)]
    assert report.thresholds == {}


def test_only_new_unfiled_mail_in_an_inbox_is_moved_and_only_where_allowed():
    def bill(**headers):
        return compose("pay@shop.example", "Your bill", "The amount is due.", **headers)

    mailbox = Mailbox()
    for days in range(60, 0, -1):
        mailbox.file("Bills", bill(Date=now(days)))
        mailbox.file("Boats", compose("kim@club.example", "Mooring", Date=now(days - 0.5)))
    mailbox.create("Inbox")
    assistant, labelled = mailbox.assistant, bill(Date=now())
    mailbox.file("Bills", labelled)
    assistant.automatic.report()

    def moved(raw, folder="Inbox"):
        features = features_of(parse_message(raw))
        return bool(assistant.automatic.destination(mail_from_disk(raw).key, features, folder, None))

    assert not moved(bill(Date=now()))
    assistant.settings.change(lambda settings: replace(settings, automatic={"Bills": int(time.time()) - 600}))
    assert moved(bill(Date=now()))
    assert [moved(labelled), moved(bill(Date=now(1))), moved(bill(Date=now()), "Boats")] == [False] * 3
