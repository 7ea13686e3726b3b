"""What the user types about people and words. The tests share one Thunderbird."""

import json

import pytest

from tests.support.mail import ME, acquaintances, compose
from tests.support.stores import contents
from tests.support.thunderbird import LOCAL
from tests.support.waiting import wait_for

PERSON = "return document.activeElement.dataset.address;"


@pytest.fixture(scope="module")
def shared_user(start_shared):
    """Someone whose mother writes from two addresses."""
    mail = acquaintances()
    mail["Inbox"].append(compose("Edna Holt <edna@phone.example>"))
    user = start_shared(mail | {"Landlord": [compose("rent@flat.example")]}, ME)
    user.wait_to_see("Messages learned: 25.")
    user.wait_until_learned({"Landlord": 1})
    return user


@pytest.fixture
def acquainted(shared_user):
    yield shared_user
    assert shared_user.thunderbird.errors() == []


def person(user, search):
    return user.ask("people", search=search)["people"][0]


def test_people_are_confirmed_joined_and_taken_back_by_keys(acquainted):
    user = acquainted
    user.open_dashboard("people")
    assert wait_for(lambda: user.thunderbird.page("tab", PERSON)) == "rent@flat.example"
    by_importance = """const order = document.querySelector("#order");
        order.value = "important"; order.dispatchEvent(new window.Event("change"));"""
    user.thunderbird.page("tab", by_importance)
    wait_for(lambda: user.thunderbird.page("tab", PERSON) == "amberly@counsel.example")
    user.screen.press("Return", "Down", "j")
    user.wait_to_see("edna@phone.example", "dialog")
    user.screen.press("Return")
    user.wait_to_see("edna@post.example, edna@phone.example")
    assert (person(user, "amberly")["label"], person(user, "amberly")["confirmed"]) == ("Business", True)
    user.screen.press("Up", "Up", "Delete")
    wait_for(lambda: not person(user, "amberly")["confirmed"])


def test_a_class_of_ones_own_is_added_once_and_given_to_a_folder(acquainted):
    user = acquainted
    user.open_dashboard("settings")
    user.wait_to_see("Local Folders")
    user.click("tab", "#new-class")
    user.screen.type("Landlord\n")
    wait_for(lambda: user.thunderbird.page("tab", "return document.querySelector('#class').value;") == "Landlord")
    user.screen.type("friend\n")
    user.wait_to_see("already", "#problem")
    user.ask("settings", folder_classes={f"{LOCAL}://Landlord": "Landlord"})
    assert person(user, "rent@")["tag"] == "Landlord"


def test_a_words_count_is_edited(acquainted):
    user = acquainted
    user.open_words()
    user.click("tab", "#word")
    user.screen.type("dude\n")
    user.wait_to_see("Friend", "tbody")
    user.click("tab", "tbody input")
    user.screen.press("ctrl+a", "7", "Tab")
    wait_for(lambda: {s["label"]: s["counts"] for s in user.ask("word", word="dude")["scores"]}["Friend"][0] == 7)


def test_a_backup_is_saved_and_imported(acquainted, tmp_path):
    user, backup = acquainted, tmp_path / "backup.json"
    user.ask("join", address="edna@post.example", other="edna@phone.example")
    # The system's file dialog is the one part that is stood in for.
    user.thunderbird.answer_file_dialogs(backup)
    user.open_dashboard("settings")
    user.click("tab", "#export")
    wait_for(lambda: backup.exists() and backup.stat().st_size)
    saved = json.loads(backup.read_text())
    assert saved["people"]["joined"] == {"edna@phone.example": "edna@post.example"}
    saved["people"]["confirmed"] = {"zoë@far.example": "Niece"}
    backup.write_text(json.dumps(saved, ensure_ascii=False), "utf-8")
    user.click("tab", "#import")
    user.wait_to_see("Imported")
    assert person(user, "zoë")["label"] == "Niece"


def test_a_new_contact_reaches_the_store(acquainted):
    acquainted.thunderbird.chrome("""
        const card = Cc["@mozilla.org/addressbook/cardproperty;1"].createInstance(Ci.nsIAbCard);
        card.primaryEmail = "fitz@gmail.example";
        MailServices.ab.getDirectory("jsaddrbook://abook.sqlite").addCard(card);""")
    wait_for(lambda: contents(acquainted.store())["contacts"] == {("fitz@gmail.example",)})
