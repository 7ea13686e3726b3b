import time
from dataclasses import replace

import pytest

from mailmind.assistant.backup import export_backup, import_backup
from mailmind.assistant.rules import Tryout
from mailmind.choosing import mail_from_disk
from mailmind.errors import MailMindError
from mailmind.filing.folder import Folder
from mailmind.filing.rules import Rule
from mailmind.mail.message import parse_message
from mailmind.store.records import features_of
from tests.support.mail import ME, Mailbox, compose, now

ANN = "ann@law.north.example"


class Ruled(Mailbox):
    """Ann's mail is in Boats."""

    def __init__(self, *rules):
        super().__init__()
        self.file("Boats", *(compose(ANN) for _ in range(5)))
        for number, path in enumerate(("Cases", "Cases/Old", "Lists", "Inbox")):
            self.file(path, compose(f"x@d{number}.example", "Else", "Unrelated."))
        for rule in rules:
            self.assistant.rules.change(None, rule)

    def paths(self, raw, **place):
        return list(self.probabilities(raw, **place))

    def moved(self, raw):
        found = self.assistant.automatic.destination(
            mail_from_disk(raw).key, features_of(parse_message(raw)), "Inbox", None
        )
        return found and found.folder.path

    def saved(self):
        return [(rule.value, rule.folder, rule.never) for rule in self.assistant.settings.value.rules]


@pytest.mark.parametrize(
    ("about", "typed", "matching", "other"),
    [
        (
            "sender",
            "Ann <Ann+x@Law.North.example>",
            compose("ann+y@law.north.example"),
            compose("bo@law.north.example"),
        ),
        ("sender", ANN, compose(ME, to=ANN), compose("bo@south.example", Cc=ANN)),
        ("domain", "@north.example", compose(ANN), compose("ann@farnorth.example")),
        ("domain", "law.north.example", compose(ANN), compose("ann@north.example")),
        ("list", "<Talk.Club.example>", compose(List_Id="Talk <talk.club.example>"), compose(List_Id="<club.example>")),
        ("reference", "Az. 5 C 19/25", compose(text="Our file is 5C 19/25."), compose(subject="5 C 119/25")),
    ],
)
def test_a_rule_decides_for_its_mail_and_no_other(about, typed, matching, other):
    mailbox = Ruled(Rule(about, typed, "Cases"))
    best = mailbox.best(matching)
    assert (best.folder.path, best.probability, best.reason[:9]) == ("Cases", 1, "Your rule")
    assert not mailbox.ranking(other).by_rule
    assert "Cases" not in mailbox.paths(matching, folder="Cases")


def test_the_narrower_rule_wins():
    mailbox = Ruled(
        Rule("domain", "north.example", "Lists"), Rule("sender", ANN, "Cases"), Rule("reference", "ABC-12", "Cases/Old")
    )
    raws = compose("bo@north.example"), compose(ANN), compose(ANN, "About ABC-12")
    assert [mailbox.paths(raw)[0] for raw in raws] == ["Lists", "Cases", "Cases/Old"]

    mailbox = Ruled(Rule("domain", "north.example", "Lists"), Rule("sender", ANN, "Lists", never=True))
    assert "Lists" not in mailbox.paths(compose(ANN))
    mailbox = Ruled(Rule("domain", "north.example", "Lists", never=True), Rule("sender", ANN, "Lists"))
    assert mailbox.paths(compose(ANN))[0] == "Lists"


def test_of_two_references_the_messages_own_decides_and_two_that_it_only_mentions_decide_nothing():
    mailbox = Ruled(Rule("reference", "ABC-12", "Cases"), Rule("reference", "ABC-13", "Lists"))
    assert mailbox.paths(compose(subject="ABC-13", text="See ABC-12."))[0] == "Lists"
    assert not mailbox.ranking(compose(subject="INV-99", text="For ABC-12 and ABC-13.")).by_rule


def test_a_closed_folder_is_not_suggested_and_nor_are_its_subfolders_even_by_a_rule():
    mailbox = Ruled(Rule("sender", ANN, "Cases/Old"))
    mailbox.assistant.settings.change(lambda settings: replace(settings, closed=("Cases",)))
    assert mailbox.paths(compose(ANN)) == ["Boats", "Lists"]


def test_a_new_rule_replaces_those_that_it_contradicts():
    mailbox = Ruled(
        Rule("sender", ANN, "Lists", never=True), Rule("sender", ANN, "Cases"), Rule("sender", ANN, "Boats")
    )
    assert mailbox.saved() == [(ANN, "Lists", True), (ANN, "Boats", False)]
    mailbox.assistant.rules.change(Rule("sender", ANN, "Boats"), None)
    assert mailbox.saved() == [(ANN, "Lists", True)]


@pytest.mark.parametrize(
    ("about", "typed", "folder"),
    [
        *(("sender", typed, "Cases") for typed in ("", "ann", "a@b.example, c@d.example")),
        *(("domain", typed, "Cases") for typed in ("com", "co.uk", "north example")),
        *(("reference", typed, "Cases") for typed in ("Smith", "ABC-12 and ABC-13")),
        ("list", "the club's list", "Cases"),
        ("sender", ANN, "Inbox"),
    ],
)
def test_an_unclear_rule_is_refused_and_the_one_that_it_would_replace_stays(about, typed, folder):
    mailbox = Ruled(old := Rule("sender", ANN, "Boats"))
    with pytest.raises(MailMindError, match=r"Give|Choose"):
        mailbox.assistant.rules.change(old, Rule(about, typed, folder))
    assert mailbox.saved() == [(ANN, "Boats", False)]


def test_a_tryout_counts_each_past_message_once():
    mailbox = Ruled()
    mailbox.file("Inbox", compose(ANN), compose("bo@north.example"), copied := compose(ANN))
    for path in ("Cases", "Boats"):
        mailbox.file(path, copied)
    assert mailbox.assistant.rules.try_out(Rule("domain", "law.north.example", "Cases")) == Tryout(1, 5, 1, "Boats")


def test_a_mail_providers_domain_is_not_offered():
    def offered(raw):
        return [(offer.about, offer.value) for offer in Ruled().assistant.rules.offers(parse_message(raw), "Cases")]

    assert offered(compose("fitz@gmail.com")) == [("sender", "fitz@gmail.com")]
    assert offered(compose(ANN, "Az. 5 C 19/25", List_Id="<talk.example>"))[1:] == [
        ("domain", "north.example"),
        ("list", "talk.example"),
        ("reference", "5 C 19/25"),
    ]


def test_only_an_automatic_rule_moves_mail_and_only_mail_that_is_new():
    assert not Ruled(Rule("sender", ANN, "Cases")).moved(compose(ANN, Date=now()))
    mailbox = Ruled(Rule("sender", ANN, "Cases", automatic_since=int(time.time()) - 600))
    assert [mailbox.moved(compose(ANN, Date=now(days))) for days in (0, 1)] == ["Cases", None]


def test_rules_follow_a_rename_and_an_import_adds_them_without_moving_mail():
    mailbox = Ruled(Rule("sender", ANN, "Cases/Old", automatic_since=1), Rule("domain", "club.example", "Lists"))
    paths = ("Boats", "Files", "Files/Old", "Lists")
    mailbox.assistant.folders.set_folders([Folder(path, path) for path in paths], {"Cases": "Files"})
    assert mailbox.paths(compose(ANN))[0] == "Files/Old"

    other = Ruled(Rule("domain", "club.example", "Boats"))
    import_backup(other.assistant, "backup", export_backup(mailbox.assistant))
    assert other.assistant.settings.value.rules == (
        Rule("domain", "club.example", "Boats"),
        Rule("sender", ANN, "Files/Old"),
    )
