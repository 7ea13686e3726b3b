"""The People page. All tests share one Thunderbird, and each changes only people of its own."""

import pytest

from mailmind.demo.profile import add_preferences
from tests.support.mail import ME, acquaintances, compose, message_id
from tests.support.people import office
from tests.support.thunderbird import LOCAL, Thunderbird
from tests.support.user import User
from tests.support.waiting import wait_for

FITZ = "Fitz <fitz@gmail.example>"
FILED, REMOVED, TAGGED_BY_HAND = (compose(FITZ, subject, "Beers, mate?") for subject in ("Filed", "Removed", "Mine"))
FROM_EDNA = compose("Edna Holt <edna+phone@post.example>", "Postcard")
FROM_CORA = compose("cora@home.example", "Forecast")
FROM_LEX, ALSO_FROM_LEX = (compose("amberly@counsel.example", subject) for subject in ("Terms", "Hearing"))
KEPT = [FILED, REMOVED, TAGGED_BY_HAND, FROM_EDNA, FROM_CORA, FROM_LEX, ALSO_FROM_LEX]
CHANGE_TAG = """const folder = folderAt(args[0], "Kept"), header = folder.msgDatabase.getMsgHdrForMessageID(args[1]);
    folder[args[2]]([header], MailServices.tags.getKeyForTag(args[3]));"""


@pytest.fixture(scope="module")
def shared_user(tmp_path_factory, screen):
    mail = {path: raws + office()[path] for path, raws in acquaintances().items()} | {"Kept": KEPT}
    mail["Inbox"] += [compose(f"{name}@mill.example", text="Enclosed is our invoice.") for name in ("ada", "bo")]
    thunderbird = Thunderbird(tmp_path_factory.mktemp("people"), screen, mail, ME)
    add_preferences(thunderbird.profile, {"alerts.useSystemBackend": False})
    thunderbird.install()
    with thunderbird:
        user = User(thunderbird)
        user.wait_to_see(f"Messages learned: {sum(map(len, mail.values()))}.")
        user.wait_until_learned({"Kept": len(KEPT)})
        assert user.ask("tagFolder", folderId=f"{LOCAL}://Kept") == len(KEPT)
        yield user


@pytest.fixture
def user(shared_user):
    shared_user.open_dashboard("people")
    shared_user.wait_to_see("Correspondents:")
    yield shared_user
    assert (shared_user.sees("tab", "#problem"), shared_user.thunderbird.errors()) == ("", [])


def row(address):
    return f"[data-address='{address}']"


def go_to(user, selector):
    user.click("tab", f"{selector} .name")
    wait_for(lambda: user.thunderbird.page("tab", "return document.activeElement.matches(args[0]);", selector))


def tags(user, raw):
    return user.thunderbird.tags("Kept", message_id(raw))


def change_tag(user, raw, change, label):
    user.thunderbird.chrome(CHANGE_TAG, LOCAL, message_id(raw), change, label)


def test_a_class_made_for_one_person_is_proposed_for_the_rest_of_the_firm(user):
    go_to(user, row("ada@mill.example"))
    user.screen.type("cClient")
    user.wait_to_see("New class “Client”", "dialog")
    user.screen.screenshot("people-new-class")
    user.screen.press("Down", "Return")
    user.wait_to_see("You confirmed “Client” at mill.example", row("bo@mill.example"))
    assert user.sees("tab", f"{row('bo@mill.example')} .sides") == "Client"


def test_a_correction_offers_to_retag_all_but_what_the_user_has_untagged(user):
    change_tag(user, REMOVED, "removeKeywordsFromMessages", "Friend")
    change_tag(user, TAGGED_BY_HAND, "addKeywordsToMessages", "Important")
    go_to(user, row("fitz@gmail.example"))
    user.screen.type("ccousin\n")
    user.wait_to_see("Give their older mail the tag “Cousin” too?")
    user.screen.screenshot("people-retag")
    assert tags(user, FILED) == ["Friend"]
    user.screen.press("r")
    user.wait_to_see("Messages re-tagged: 2")
    assert [tags(user, raw) for raw in (FILED, REMOVED, TAGGED_BY_HAND)] == [["Cousin"], [], ["Cousin", "Important"]]


def test_a_correction_by_a_tag_makes_the_same_offer_in_a_notification(user):
    change_tag(user, FROM_LEX, "addKeywordsToMessages", "Family")
    wait_for(lambda: any("Click here to re-tag" in words for words in user.notifications()))
    assert tags(user, ALSO_FROM_LEX) == ["Business"]
    user.thunderbird.chrome("""Services.wm.getMostRecentWindow("alert:alert").onAlertClick();""")
    wait_for(lambda: tags(user, ALSO_FROM_LEX) == ["Family"])


def test_a_class_is_switched_off_and_its_tag_taken_off_older_mail(user):
    user.click("tab", "#class-panel summary")
    go_to(user, "[data-class=Colleague]")
    user.screen.press("t")
    user.wait_to_see("no tag", row("cora@home.example"))
    user.wait_to_see("Older mail still has this tag.")
    user.screen.screenshot("people-classes")
    user.screen.press("r")
    user.wait_to_see("Messages cleared: 1")
    assert (tags(user, FROM_CORA), tags(user, FROM_EDNA)) == ([], ["Family"])


def test_one_key_shows_a_persons_mail_from_all_folders(user):
    go_to(user, row("edna@post.example"))
    user.screen.press("m")
    user.wait_to_see("Postcard", "dialog")
    user.screen.screenshot("people-mail")
    script = """return [...document.querySelectorAll("dialog .reason")].map(line => line.textContent.split("· ")[1]);"""
    assert sorted(user.thunderbird.page("tab", script)) == ["Inbox"] * 3 + ["Kept"] + ["Sent"] * 2
    user.screen.type("postc")
    wait_for(lambda: "Note" not in user.sees("tab", "dialog"))
    user.screen.press("Return")
    wait_for(lambda: "Postcard" in user.thunderbird.chrome("return tabmail.currentTabInfo.title;"))


def test_one_key_shows_the_mail_of_a_class(user):
    user.click("tab", "#class-panel summary")
    go_to(user, "[data-class=Automated]")
    user.screen.press("m")
    user.wait_to_see("Issue 2", "dialog")
    assert user.thunderbird.page("tab", "return document.querySelectorAll('dialog li').length;") == 3
    user.screen.press("Escape")


def test_the_manager_is_chosen_from_the_likeliest_colleagues(user):
    go_to(user, ".question:first-child")
    user.screen.press("Return")
    user.wait_to_see("mara@home.example", "dialog [aria-selected=true]")
    user.screen.screenshot("people-manager")
    user.screen.press("Return")
    user.wait_to_see("Your manager", "#people .person:first-child")
    assert "Who is your manager?" not in user.sees("tab", "#office")
