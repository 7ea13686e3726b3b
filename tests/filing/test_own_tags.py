import time
from dataclasses import replace

import pytest

from mailmind.filing.folder import Folder
from mailmind.mail.keywords import split_off_tags
from mailmind.mail.message import parse_message
from mailmind.store import own_tags as tag_store
from mailmind.store.records import Mail, features_of
from mailmind.store.sql import key_number
from tests.support.mail import Mailbox, message_id
from tests.support.tags import about, history

TO_DO = "$label4"
LABELS = {"invoice": "Invoice", "travel": "Travel", TO_DO: "To Do"}


class Tagger:
    def __init__(self, count):
        self.assistant = Mailbox().assistant
        self.tags = self.assistant.own_tags
        self.assistant.folders.set_folders([Folder("Inbox", "Inbox")])
        self.tags.set_labels(LABELS)
        self.receive(*history(count))

    def receive(self, *mail):
        self.assistant.learning.learn("Inbox", [Mail(message_id(raw), raw, tags=tags) for tags, raw in mail])
        self.tags.settle()

    def change(self, raw, *tags):
        self.tags.note({key_number(message_id(raw)): tags}, is_change=True)
        self.tags.settle()

    def suggested(self, raw):
        message = parse_message(raw)
        return {tag.label: tag for tag in self.tags.suggest([message], [features_of(message)], 10)[0]}

    def likely(self, raw):
        return {label for label, tag in self.suggested(raw).items() if tag.probability > 0.5}

    def turn_on(self, tag):
        self.tags.replay_if_stale()
        self.assistant.settings.change(lambda old: replace(old, automatic_tags={tag: int(time.time()) - 9000}))

    def automatic(self, raw):
        return self.tags.automatic(message_id(raw), features_of(parse_message(raw)))


@pytest.fixture
def no_slips(monkeypatch):
    """Every change is as if it had stood for a while."""
    monkeypatch.setattr(tag_store, "_SLIP_SECONDS", -1)


def test_a_message_gets_one_tag_several_or_none_by_what_it_says():
    tagger = Tagger(36)
    for topics in (["invoice"], ["travel"], ["invoice", "travel"], []):
        assert tagger.likely(about(*topics)) == set(map(str.capitalize, topics))
    reason = tagger.suggested(about("invoice", "travel"))["Travel"].reason
    assert any(word in reason for word in ("itinerary", "flight", "hotel", "booked", "boarding", "have it")), reason


def test_a_deleted_tag_is_no_longer_suggested_and_a_renamed_one_has_its_new_name():
    tagger = Tagger(18)
    tagger.tags.set_labels({"invoice": "Bills"})
    tagger.tags.settle()
    assert list(tagger.suggested(about("travel"))) == ["Bills"]


@pytest.mark.usefixtures("no_slips")
@pytest.mark.parametrize(("tag", "is_learned"), [(TO_DO, True), ("travel", False)])
def test_a_to_do_that_was_taken_off_still_teaches_and_a_single_mistake_does_not(tag, is_learned):
    tagger = Tagger(0)
    tagger.receive(*(((), about(days=9 + n)) for n in range(8)))
    done = [about("invoice", days=1 + n) for n in range(4 if is_learned else 1)]
    tagger.receive(*(((), raw) for raw in done))
    for raw in done:
        tagger.change(raw, tag)
        tagger.change(raw)
    assert tagger.likely(about("invoice")) == ({LABELS[tag]} if is_learned else set())


def test_a_tag_that_is_taken_off_at_once_was_a_slip():
    tagger, raw = Tagger(0), about("invoice", days=1)
    tagger.receive(((), raw))
    tagger.change(raw, TO_DO)
    assert "To Do" in tagger.suggested(about("invoice"))
    tagger.change(raw)
    assert tagger.suggested(about("invoice")) == {}


def test_what_mailmind_has_added_teaches_nothing():
    tagger, chat = Tagger(18), [about(days=0.5 + n / 100) for n in range(9)]
    tagger.tags.note_added("travel", map(message_id, chat), is_there=True)
    tagger.receive(*((("travel",), raw) for raw in chat))
    assert tagger.likely(about()) == set()
    (travel,) = (tag for tag in tagger.tags.report() if tag.key == "travel")
    assert (travel.messages, travel.added) == (6, 9)


def test_a_short_record_sets_nothing_even_if_the_tag_is_turned_on():
    tagger = Tagger(18)
    tagger.turn_on("invoice")
    assert tagger.likely(about("invoice")) == {"Invoice"}
    assert tagger.automatic(about("invoice")) == []


@pytest.mark.usefixtures("no_slips")
def test_only_a_tag_that_is_on_is_set_on_new_mail_and_each_removal_counts_against_it():
    tagger = Tagger(90)
    tagger.turn_on("invoice")
    assert [tagger.automatic(raw) for raw in (about("travel"), about(), about("invoice", days=30))] == [[], [], []]
    records = []
    for raw in (about("invoice", days=n / 1000) for n in range(6)):
        if tagger.automatic(raw) == ["invoice"]:
            records.append(tagger.tags.thresholds()["invoice"].right)
            tagger.tags.note_added("invoice", [message_id(raw)], is_there=True)
            tagger.tags.note({key_number(message_id(raw)): ()}, is_change=True)
            assert tagger.automatic(raw) == []
    assert records[0] == 1 > records[1]
    assert "invoice" not in tagger.tags.thresholds()


@pytest.mark.parametrize(
    ("header", "tags"),
    [
        (b"X-Mozilla-Keys: $label1 nonjunk mailmind_0123abcd taxes      \r\n", ("$label1", "taxes")),
        (b"x-keywords: Tax return,\r\n $Forwarded, \\Seen, $Label2\r\n", ("Tax return", "$label2")),
        (b"X-Mozilla-Keys:              \r\n", ()),
    ],
)
def test_tags_are_read_as_mail_programs_write_them_and_are_no_part_of_the_message(header, tags):
    head, body = b"From: ann@north.example\r\n", b"\r\nX-Keywords: quoted\r\n"
    assert split_off_tags(head + header + body) == (head + body, tags)
