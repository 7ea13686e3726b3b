"""Someone with a large Inbox and no folder. The tests share one Thunderbird, and each takes its own groups."""

from collections import Counter

import pytest

from tests.support.households import letters_home, piled_up_inbox
from tests.support.mail import ME, message_id
from tests.support.thunderbird import Thunderbird
from tests.support.user import User
from tests.support.waiting import wait_for

MAIL = piled_up_inbox(900)
SIZES = Counter(about for about, _ in MAIL)


@pytest.fixture(scope="module")
def household(tmp_path_factory, screen):
    mailbox = {"Inbox": [raw for _, raw in MAIL], "Sent": letters_home()}
    thunderbird = Thunderbird(tmp_path_factory.mktemp("household"), screen, mailbox, ME)
    thunderbird.mark_all_read("Inbox")
    thunderbird.install()
    user = User(thunderbird)
    with thunderbird:
        user.wait_to_see(f"Messages learned: {sum(map(len, mailbox.values()))}.")
        wait_for(lambda: not user.sees("tab", "#progress"))
        user.click("tab", "#starts > :first-child .primary")
        user.wait_to_see("Harbour Bank", "#groups")
        yield user


@pytest.fixture
def user(household):
    household.open_dashboard("review")
    household.wait_to_see("Unread and starred", "#count")
    yield household
    assert household.thunderbird.errors() == []


def go_to(user, name):
    user.click("tab", f".proposed[aria-label='{name}'] .path")


def test_one_key_creates_a_folder_for_a_shop_with_all_its_addresses_and_the_log_undoes_it(user):
    user.screen.screenshot("review-proposals")
    go_to(user, "Parcel Barn")
    user.screen.press("Return")
    user.wait_to_see(f"Moved to Parcel Barn: {SIZES['Parcel Barn']}")
    assert user.thunderbird.count("Parcel Barn") == SIZES["Parcel Barn"]
    user.open_dashboard("overview")
    user.wait_to_see("at your word", "#saved")
    user.open_dashboard("log")
    user.click("tab", ".move button")
    user.wait_to_see("Undone", ".move")
    assert user.thunderbird.count("Parcel Barn") == 0


def test_a_group_is_renamed_merged_split_and_archived(user):
    thunderbird = user.thunderbird
    go_to(user, "Harbour Bank")
    user.screen.press("r")
    user.wait_to_see("name or path", "dialog")
    user.screen.type("Money/Bank\n")
    wait_for(lambda: user.focused().startswith("Money/Bank"))
    user.screen.press("Return")
    wait_for(lambda: thunderbird.count("Money/Bank") == SIZES["Harbour Bank"])
    user.wait_to_see("Moved to Money/Bank")

    go_to(user, "Brightline Energy")
    user.screen.press("c")
    user.wait_to_see("File elsewhere", "dialog")
    user.screen.type("bank\n")
    wait_for(lambda: thunderbird.count("Money/Bank") == SIZES["Harbour Bank"] + SIZES["Brightline Energy"])

    go_to(user, "Quayside Books")
    user.screen.press("s")
    wait_for(lambda: "proposed Quayside Books" not in user.review_groups())
    left = thunderbird.count("Inbox")
    user.screen.press("a")
    user.wait_to_see("Archived")
    assert 5 <= left - thunderbird.count("Inbox") < SIZES["Quayside Books"]


def test_a_declined_group_is_not_proposed_again_and_the_picker_offers_one_that_was_not(user):
    go_to(user, "Choir")
    user.screen.press("Delete")
    wait_for(lambda: user.ask("settings")["declined"])
    user.open_dashboard("review")
    user.wait_to_see("Unread and starred", "#count")
    assert {"proposed Choir", "proposed Family", "proposed Roof repair"} & user.review_groups().keys() == {
        "proposed Family",
        "proposed Roof repair",
    }

    user.open_picker("Inbox", message_id(next(raw for about, raw in MAIL if about == "Green Crate")))
    assert user.suggestions()[-1]["path"] == "Create “Green Crate”"
    user.close_picker()


def test_a_range_is_ticked_and_a_filter_narrows_what_is_filed(user):
    thunderbird = user.thunderbird
    user.click("tab", ".unknown .message .subject")
    user.screen.press("shift+Down", "shift+Down")
    wait_for(
        lambda: thunderbird.page("tab", "return document.querySelectorAll('.unknown .message :checked').length;") == 3
    )
    user.click("tab", "#with-unread")
    user.screen.press("shift+Tab", "shift+Tab", "shift+Tab", "End")
    wait_for(lambda: f"Messages: {SIZES['Family']}" not in user.sees("tab", "[aria-label=Family] .size"))
    go_to(user, "Family")
    user.screen.press("Return")
    user.wait_to_see("Moved to Family")
    assert SIZES["Family"] / 2 < thunderbird.count("Family") < SIZES["Family"]
