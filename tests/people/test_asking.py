"""Whom People asks about, which classes are tagged, and where someone's mail is."""

from mailmind.assistant import asking, their_mail
from mailmind.assistant.backup import export_backup, import_backup
from mailmind.mail.message import parse_message
from mailmind.store.records import features_of
from tests.support.mail import Mailbox, compose
from tests.support.people import exchange


def asked(people, shown=(), limit=30):
    return [person.address for person in asking.most_telling(people, people.tallies(), shown, limit)]


def test_one_doubtful_person_of_a_large_firm_comes_before_a_busy_colleague(mailbox, people):
    exchange(mailbox, "pip@home.example", "The budget is attached.", "Thanks.", 20)
    for name in ("ada", "bo", "cy"):
        exchange(mailbox, f"{name}@mill.example", "At ten?", "Yes.")
    exchange(mailbox, "di@bank.example", "At ten?", "Yes.")
    assert people.by_importance()[0] == "pip@home.example"
    assert asked(people)[:2] == ["ada@mill.example", "di@bank.example"]
    people.confirm("ada@mill.example", "Business")
    assert (asked(people)[0], asked(people)[-1]) == ("di@bank.example", "ada@mill.example")


def test_pages_give_everyone_once_though_answers_change_the_order(mailbox, people):
    mailbox.file("Inbox", *(compose(f"p{n}@firm{n % 7}.example") for n in range(350)))
    shown = []
    while page := asked(people, shown, 100):
        shown += page
        people.confirm(page[0], "Business")
    assert sorted(shown) == sorted(people.by_importance())


def tag_of(mailbox, address):
    (tag,) = mailbox.assistant.tagging.tags_for([features_of(parse_message(compose(address)))])
    return tag and tag.label


def test_a_class_that_is_switched_off_gives_way_to_the_broader_one(mailbox, people):
    people.confirm("cora@home.example", "Manager")
    tags = []
    for id_, is_on in (("Manager", False), ("Colleague", False), ("Manager", True)):
        people.switch_tag(id_, is_on)
        tags.append(tag_of(mailbox, "cora@home.example"))
    assert tags == ["Colleague", None, "Manager"]


def test_a_family_with_no_tag_is_still_family_to_review(people):
    people.switch_tag("Family", False)
    assert (people.describe("edna@post.example").tag, *people.broad_classes(["edna@post.example"])) == (None, "Family")


def test_the_switch_for_automated_is_the_one_in_the_settings(mailbox, people):
    people.switch_tag("Automated", False)
    assert (mailbox.assistant.settings.value.tag_automated, tag_of(mailbox, "news@gadgets.example")) == (False, None)


def test_switches_go_along_with_a_backup(mailbox, people):
    people.switch_tag("Colleague", False)
    other = Mailbox().assistant
    import_backup(other, "backup", export_backup(mailbox.assistant))
    assert not other.people.is_tagged("Colleague")


def test_a_tag_that_mailmind_takes_off_does_not_count_as_removed_by_the_user(mailbox):
    tagging = mailbox.assistant.tagging
    tagging.note_applied(dict.fromkeys(("ours", "theirs"), tagging.tags()["Friend"].key))
    tagging.note_applied({"ours": "", "theirs": None})
    assert tagging.handled(["ours", "theirs"]) == {"ours": "", "theirs": "Friend"}


def test_a_persons_mail_is_found_in_every_folder_and_under_every_address(mailbox, people):
    mailbox.file("Letters", compose("edna@phone.example"))
    people.join("edna@post.example", "edna@phone.example")
    found = their_mail.mail_with(people, ["edna@post.example"], True, 4)
    assert [one.folder for one in found] == ["Letters", "Sent", "Sent", "Inbox"]
    assert len(their_mail.mail_with(people, ["edna@post.example"], False, 50)) == 4


def test_a_class_has_the_confirmed_and_the_guessed_but_no_impostor(mailbox, people):
    exchange(mailbox, "Edna Holt <mum.holt@gmail.example>", "New phone!\n\nLove, Mum", "")
    people.confirm("fitz@gmail.example", "Cousin")
    assert their_mail.members(people, "Family") == ["fitz@gmail.example", "edna@post.example"]
