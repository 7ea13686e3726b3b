from dataclasses import replace

import pytest

from mailmind.mail.letter import Letter
from mailmind.mail.message import parse_message
from mailmind.store.records import features_of
from tests.support.mail import Mailbox, compose
from tests.support.people import ROBIN, exchange


def test_each_is_guessed_with_evidence_and_gets_only_a_broad_tag(mailbox):
    people = mailbox.assistant.people
    found = [people.describe(address) for address in people.by_importance()]
    assert [(person.label, person.user_is, person.tag) for person in found] == [
        ("Business", "Business", "Business"),
        ("Colleague", "Colleague", "Colleague"),
        ("Mother", "Child", "Family"),
        ("Friend", "Friend", "Friend"),
        ("Automated", "", "Automated"),
    ]
    assert all(person.evidence and not person.confirmed for person in found)


@pytest.mark.parametrize(
    ("theirs", "mine", "label", "user_is"),
    [
        ("See you soon.\n\nLove, Dad", "See you.", "Father", "Child"),
        ("See you soon.", "See you.\n\nLove, Dad", "Child", "Father"),
        ("Hi Mom,\nI need a lift.\n\nYour daughter", "Yes.", "Daughter", "Mother"),
        ("Kommt ihr am Sonntag?\n\nDeine Oma", "Hallo Oma,\nwir kommen gern.", "Grandmother", "Grandchild"),
        ("Hallo Schatz, holst du die Kinder von der Kita ab?", "Ja.\nKuss", "Spouse", "Spouse"),
        ("Moin, Bock auf ein Bierchen in der Kneipe?", "Klar Digga, geil", "Friend", "Friend"),
        ("Sehr geehrte Frau Holt,\nanbei unser Angebot.", "Sehr geehrter Herr Roth,\ndanke.", "Business", "Business"),
    ],
)
def test_greetings_and_sign_offs_count_by_their_direction_in_both_languages(mailbox, theirs, mine, label, user_is):
    person = exchange(mailbox, "Sam <sam@far.example>", theirs, mine)
    assert (person.label, person.user_is) == (label, user_is)


@pytest.mark.parametrize(
    "text",
    [
        "How is your mom? Say hi to Dad",
        "Look:\n\n> Hi Mum,\n> Love, Dad",
        "Look:\n\n-----Original Message-----\nFrom: x\n\nHi Mum,\n\nLove, Dad",
        "Schau:\n\nAm 01.02.2026 um 10:00 schrieb Jo:\nHallo Mama,\nDein Papa",
    ],
)
def test_kin_words_about_others_make_no_relative(mailbox, text):
    assert exchange(mailbox, "Sam <sam@far.example>", text, "Thanks.").tag != "Family"


@pytest.mark.parametrize("reply", ["", "Who is this?"])
def test_a_stranger_who_calls_himself_mum_gets_no_tag(mailbox, reply):
    person = exchange(mailbox, "Edna Holt <mum.holt@gmail.example>", "Hi darling, new phone!\n\nLove, Mum", reply, 1)
    assert person.tag is None


def test_a_lawyer_on_a_private_address_is_no_friend(mailbox):
    theirs = "Thanks, see you in court. My client rejects the settlement."
    assert exchange(mailbox, "law@gmail.example", theirs, "Understood. The hearing stands.").tag != "Friend"


def test_a_partner_is_known_from_mail_to_others(mailbox):
    mailbox.file("Sent", compose(ROBIN, text="I am coming with my husband, Piet.", to="host@party.example"))
    assert exchange(mailbox, "Piet Holt <piet@gmail.example>", "Home at six.", "Bring milk.").label == "Husband"


def test_other_languages_get_the_structural_evidence(mailbox):
    assert exchange(mailbox, "li@home.example", "会议改到三点。", "好的。").tag == "Colleague"
    assert exchange(mailbox, "noreply@shop.example", "您的订单已发货。", "", 4).tag == "Automated"


def test_someone_on_a_discussion_list_is_not_a_program(mailbox):
    headers = {"List_Id": "<dev.list.example>", "List_Post": "<mailto:dev@list.example>", "Precedence": "list"}
    mailbox.file(
        "Inbox", *(compose("pat@far.example", f"Re: Bug {n}", to="dev@list.example", **headers) for n in range(9))
    )
    assert mailbox.assistant.people.describe("pat@far.example").tag is None


def test_the_address_book_and_folder_names_count(mailbox):
    people, raws = mailbox.assistant.people, [compose("sam@far.example", text="Ok.") for _ in range(3)]

    def share(group):
        return people.guess("sam@far.example")[1].shares.get(group)

    mailbox.file("Inbox", *raws)
    before = share("Automated"), share("Friend")
    people.set_address_book(["Sam@far.example"])
    assert share("Automated") < before[0] / 2
    people.set_address_book([])
    mailbox.file("Freunde", *raws)
    assert share("Friend") > 2 * before[1]


def test_a_confirmation_holds_for_all_joined_addresses_and_teaches_the_lexicon(mailbox):
    people, words = mailbox.assistant.people, mailbox.assistant.words
    people.change_classes("Landlord", "Business", None, "", None)
    text = "Please pay the Hausgeld. Boiler inspection, gutter cleaning and bin collection follow."
    exchange(mailbox, "owner@flat.example", text, "Paid.", 20)
    assert exchange(mailbox, "owner@house.example", text, "Paid.").label != "Landlord"
    people.confirm("owner@flat.example", "Landlord")
    mailbox.assistant.settle(rebuild=True)
    counts = {score.label: score.counts for score in words.look_up("Hausgeld")}
    assert [counts[label][0] for label in ("Landlord", "Business", "Friend")] == [20, 10, 0]

    people.join("new@flat.example", "owner@flat.example")
    joined = people.describe("Owner+x@flat.example")
    assert (joined.address, joined.tag, joined.confirmed, joined.received) == ("new@flat.example", "Landlord", True, 20)
    assert "owner@flat.example" not in people.by_importance()


def test_classes_are_renamed_removed_and_brought_back_without_touching_others(mailbox):
    people = mailbox.assistant.people
    people.confirm("edna@post.example", "Mother")
    before = {s.label: s.counts for s in mailbox.assistant.words.look_up("dude")}
    labels = []
    for change in ((None, None, "mother", "Mam", None), (None, None, None, "", "Mam"), ("Mam", None, None, "", None)):
        people.change_classes(*change)
        labels.append(people.describe("edna@post.example").tag)
    assert labels == ["Mam", "Parent", "Mam"]
    assert {s.label: s.counts for s in mailbox.assistant.words.look_up("dude")}["Friend"] == before["Friend"]


def test_any_class_may_be_removed(mailbox):
    people = mailbox.assistant.people
    for id_ in people.classes.ids[:-1]:
        people.change_classes(None, None, None, "", id_)
        for address in ("edna@post.example", "news@gadgets.example"):
            assert people.describe(address).label in people.classes.ids


def test_a_folders_senders_can_be_given_a_class(mailbox):
    mailbox.file("Cases/North", compose("judge@court.example"))
    mailbox.assistant.settings.change(lambda s: replace(s, folder_classes={"Cases": "Business"}))
    person = mailbox.assistant.people.describe("judge@court.example")
    assert (person.tag, person.evidence) == ("Business", ["You said so of the senders in Cases/North"])


def test_the_users_address_is_found_from_sent_mail():
    mailbox = Mailbox()
    mailbox.file("Sent", *(compose("old@job.example", to="pal@far.example") for _ in range(3)))
    mailbox.assistant.settle()
    assert mailbox.assistant.people.by_importance() == ["pal@far.example"]


def test_our_own_tag_is_no_correction_and_the_users_is(mailbox):
    tagging, features = mailbox.assistant.tagging, features_of(parse_message(compose("fitz@gmail.example")))
    (tag,) = tagging.tags_for([features])
    tagging.note_applied({"key": tag.key})
    assert not tagging.note_changed("key", features, [tag.key])
    assert tagging.note_changed("key", features, [tagging.tags()["Cousin"].key])
    assert not tagging.note_changed("key", features, [tagging.tags()["Family"].key])
    assert tagging.tags_for([features])[0].label == "Cousin"
    assert tag.key != Mailbox().assistant.tagging.tags()["Friend"].key


@pytest.mark.parametrize("footer", ["-- \nSam", "Sent from my phone", "This email is confidential.", "_" * 20])
def test_footers_are_not_the_writers_words(footer):
    assert Letter(parse_message(compose(text=f"Yes.\n\n{footer}\nMore"))).text.strip() == "Yes."


def test_with_no_sent_mail_nobody_counts_as_unanswered():
    mailbox = Mailbox()
    mailbox.file("Inbox", *(compose("pat@far.example", f"Idea {n}", f"Thought{n} and more{n}.") for n in range(9)))
    assert mailbox.assistant.people.describe("pat@far.example").label != "Automated"
