from collections import Counter
from dataclasses import replace

import pytest

from mailmind.assistant.conversations import name_of
from mailmind.choosing import mail_from_disk
from mailmind.demo.profile import write_mbox_tree
from mailmind.mail.message import parse_message
from tests.support.households import letters_home, order, piled_up_inbox, statement
from tests.support.mail import ME, Mailbox, compose, message_id
from tests.support.programs import mailmind, mailmind_json

MAIL = piled_up_inbox(1200)


def with_inbox(*raws, **folders):
    mailbox = Mailbox()
    for path, its in {"Inbox": raws, **folders}.items():
        mailbox.file(path.replace("_", "/"), *its)
    return mailbox


def proposed(mailbox):
    return {one.name: one for one in mailbox.assistant.proposing.propose(["Inbox"], 30)}


def test_the_command_names_a_households_groups_mixes_none_and_stores_nothing(tmp_path, data_home):
    write_mbox_tree(tmp_path / "mail", {"Inbox": [raw for _, raw in MAIL], "Sent": letters_home()})
    about = {message_id(raw): its for its, raw in MAIL}
    groups = mailmind_json("groups", tmp_path / "mail", "--me", ME)
    by_name = {group["name"]: Counter(map(about.get, group["messages"])) for group in groups}
    sizes = Counter(about.values())
    for name in ("Parcel Barn", "Harbour Bank", "Family", "Choir", "Roof repair", "Newsletters"):
        assert by_name[name] == {name: sizes[name]}
    assert [name for name, held in by_name.items() if None in held] == []
    assert len(mailmind_json("groups", tmp_path / "mail", "--limit", 3)) == 3
    assert not data_home.exists()


@pytest.mark.parametrize("count", [1, 4, 6])
def test_little_mail_or_mail_with_nothing_in_common_gives_no_group(tmp_path, count):
    write_mbox_tree(tmp_path / "mail", {"Any name": [raw for about, raw in MAIL if not about][:count]})
    assert "No group" in mailmind("groups", tmp_path / "mail").stdout


def test_mail_that_has_a_folder_gets_no_second_one_and_a_new_one_goes_beside_the_others():
    filed = {"Home_Bank": map(statement, range(20, 40)), "Home_Car": [compose()], "Home_Pets": [compose()]}
    mailbox = with_inbox(*map(statement, range(9)), *map(order, range(9)), **filed)
    assert [(one.name, one.parent) for one in proposed(mailbox).values()] == [("Parcel Barn", "Home")]


def test_a_declined_group_stays_declined_as_it_grows_also_for_the_picker():
    mailbox = with_inbox(*map(statement, range(9)), *map(order, range(9)))
    assert mailbox.assistant.proposing.new_folder_for(parse_message(order())).name == "Parcel Barn"
    declined = (proposed(mailbox)["Parcel Barn"].signature,)
    mailbox.assistant.settings.change(lambda settings: replace(settings, declined=declined))
    mailbox.file("Inbox", *map(order, range(9, 60)))
    assert list(proposed(mailbox)) == ["Harbour Bank"]
    assert mailbox.assistant.proposing.new_folder_for(parse_message(order())) is None


def test_a_name_from_mail_cannot_make_a_path():
    raws = [compose('"../Trash/x <b>" <a@gmail.example>', f"w{n}x{n}", "Same words here.") for n in range(9)]
    assert proposed(with_inbox(*raws, *map(statement, range(9)))).keys() == {"Trash x", "Harbour Bank"}


def test_a_stray_is_found_but_not_a_second_kind_of_mail_from_the_same_sender():
    stray = statement(50)
    loans = [
        compose("Harbour Bank <service@harbourbank.example>", "Your mortgage", "The rate is fixed.") for _ in "abc"
    ]
    mailbox = with_inbox(Bank=map(statement, range(40)), Shopping=[stray, *map(order, range(30))], House=loans)
    found = mailbox.assistant.checking.check()
    assert [(one.name, one.belongs_in) for one in found.misfiled] == [(name_of(mail_from_disk(stray).key), "Bank")]
    assert found.twins == []


@pytest.mark.parametrize(
    ("paths", "are_one"),
    [(("Bank", "Statements"), True), (("Bank 2025", "Bank 2026"), False), (("Ann_Bank", "Bo_Bank"), False)],
)
def test_folders_with_the_same_mail_are_one_unless_they_are_kept_apart_on_purpose(paths, are_one):
    mailbox = with_inbox(**{path: map(statement, range(9)) for path in paths})
    assert bool(mailbox.assistant.checking.check().twins) == are_one
