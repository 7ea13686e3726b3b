"""Conversations, mixed selections, going to a folder, and the log's undo. All keys are really pressed."""

import time

from tests.support.mail import ME, message_id
from tests.support.office import BERGER, DENIZ, YILMAZ, answer, letter, strange
from tests.support.thunderbird import IMAP, LOCAL
from tests.support.waiting import wait_for

SHOWN_FOLDER = "return tabmail.currentAbout3Pane?.gFolder?.URI.split('/').at(-1);"


def test_one_key_files_a_sure_message_and_says_where_and_one_brings_it_back(office):
    invoice, user = letter("Clients/Yilmaz/Invoices"), office.user
    office.deliver("INBOX", invoice)
    office.show(invoice)
    wait_for(lambda: user.button_label() == "→ Yilmaz/Invoices")
    user.screen.press("alt+shift+1")
    wait_for(lambda: user.toolbar_button() == ["Filed in Yilmaz/Invoices", "✓"])
    office.expect((invoice, "Clients/Yilmaz/Invoices"))
    assert office.dovecot.count("Clients/Yilmaz/Invoices", "UNSEEN") == 1
    user.screen.press("alt+shift+z")
    wait_for(lambda: user.toolbar_button() == ["Brought back: 1", "✓"])
    office.expect((invoice, "INBOX"))


def conversation(office):
    """The last message is shown. The subject changes on the way."""
    first = letter(YILMAZ)
    reply = answer(first)
    aside, last = answer(reply, DENIZ, ME, "Another thought"), answer(reply, DENIZ, ME)
    office.deliver("Sent", reply)
    office.deliver("INBOX", first, aside, last)
    office.show(last)
    return first, reply, aside, last


def test_two_keys_file_a_conversation_with_a_copy_of_the_reply(office):
    unrelated, user = letter(YILMAZ), office.user
    office.deliver("INBOX", unrelated)
    first, reply, aside, last = conversation(office)
    trashed = len(office.thunderbird.subjects("Trash", LOCAL))
    user.pick()
    user.wait_to_see("Take along 3 more", page="popup")
    user.close_picker("ctrl+Return")
    office.expect((first, YILMAZ), (reply, YILMAZ, "Sent"), (aside, YILMAZ), (last, YILMAZ), (unrelated, "INBOX"))

    user.screen.press("alt+shift+z")
    office.expect((first, "INBOX"), (reply, "Sent"), (aside, "INBOX"), (last, "INBOX"))
    assert len(office.thunderbird.subjects("Trash", LOCAL)) == trashed + 1


def test_by_mouse_and_by_the_settings_the_reply_is_moved_and_all_is_read_but_what_is_filed_stays(office):
    user = office.user
    user.open_dashboard("settings")
    for name in ("move_sent", "mark_read"):
        user.click("tab", f"[name={name}]")
        wait_for(lambda: user.ask("settings")[name])  # noqa: B023 - called at once
    first, reply, aside, last = conversation(office)
    office.deliver("Fees", filed := answer(first, "clerk@chambers.example", ME, "Fee note"))
    unread = office.dovecot.count(YILMAZ, "UNSEEN")
    user.open_picker("Inbox", message_id(last), IMAP)
    user.click("popup", "#conversation")
    user.click("popup", "#suggestion-0")
    office.expect((filed, "Fees"), *((raw, YILMAZ) for raw in (first, reply, aside, last)))
    wait_for(lambda: office.dovecot.count(YILMAZ, "UNSEEN") == unread)

    user.open_dashboard("log")
    user.wait_to_see("Conversation · 4 messages", ".move")
    user.click("tab", ".move button")
    user.wait_to_see("Undone", ".move")
    office.expect((first, "INBOX"), (reply, "Sent"), (aside, "INBOX"), (last, "INBOX"))
    wait_for(lambda: office.dovecot.count("INBOX", "UNSEEN") == 3)


def test_enter_alone_leaves_the_conversation_and_one_message_gets_no_line_about_it(office):
    alone, user = letter(BERGER), office.user
    office.deliver("INBOX", alone)
    first, reply, aside, last = conversation(office)
    user.pick()
    user.wait_to_see("Take along", page="popup")
    user.close_picker("Return")
    office.expect((last, YILMAZ), (first, "INBOX"), (aside, "INBOX"), (reply, "Sent"))
    office.show(alone)
    user.pick()
    time.sleep(1)
    assert user.sees("popup", "#options") == ""


def test_two_keys_file_each_sure_message_of_a_selection_but_not_before_that_was_shown(office):
    raws = lease, other_lease, will, odd = letter(YILMAZ), letter(YILMAZ), letter(BERGER), strange()
    user = office.user
    office.deliver("INBOX", *raws)
    office.select(*raws)
    with office.thunderbird.frozen_host():
        user.screen.press("alt+shift+s")
        wait_for(lambda: office.thunderbird.page("popup", "return document.hasFocus();"))
        user.screen.press("Return")
    user.wait_to_see("Each to its own folder", page="popup")
    shown = user.sees("popup", "[aria-selected=true]")
    for words in ("3 of 4", f"{YILMAZ} (2)", f"{BERGER} (1)", "left here (1)"):
        assert words in shown
    time.sleep(1)
    assert office.places(*raws) == [["INBOX"]] * 4
    user.close_picker()

    user.pick()
    user.close_picker("Return")
    office.expect((lease, YILMAZ), (other_lease, YILMAZ), (will, BERGER), (odd, "INBOX"))
    user.screen.press("alt+shift+z")
    office.expect(*((raw, "INBOX") for raw in raws))


def test_a_folder_is_gone_to_with_or_without_a_selection_and_review_has_a_shortcut(office):
    will, user, thunderbird = letter(BERGER), office.user, office.thunderbird
    office.deliver("INBOX", will)
    office.show(will)
    user.search("alt+shift+o", "berger inv\n")
    wait_for(lambda: thunderbird.chrome(SHOWN_FOLDER) == "Invoices")
    user.wait_for_picker_to_close()
    user.search("alt+shift+s", "work inbox\n")
    wait_for(lambda: thunderbird.chrome(SHOWN_FOLDER) == "INBOX")
    assert office.places(will) == [["INBOX"]]

    user.wait_for_picker_to_close()
    user.screen.press("alt+shift+r")
    wait_for(lambda: user.screen.windows("^MailMind"))
    user.screen.focus("^MailMind")
    user.wait_to_see("Messages: 1. Unread")
    user.screen.screenshot("review-window")
    user.screen.press("Down", "space", "Return")
    office.expect((will, BERGER))
    user.screen.press("ctrl+z")
    office.expect((will, "INBOX"))
    user.screen.press("alt+shift+r")
    time.sleep(1)
    assert len(user.screen.windows("^MailMind")) == 1
    user.screen.press("ctrl+w")
    wait_for(lambda: not user.screen.windows("^MailMind"))
    user.screen.focus("Thunderbird$")


def test_a_typo_is_forgiven_and_a_new_case_goes_under_its_client(office):
    first, second, user = strange(), strange(), office.user
    office.deliver("INBOX", first, second)
    office.show(first)
    user.search("alt+shift+s", "bregre")
    assert not user.preselected()
    user.close_picker()
    user.search("alt+shift+s", "breger invoices\n")
    office.expect((first, "Clients/Berger/Invoices"))

    office.show(second)
    user.search("alt+shift+s", "Yilmaz/2026-002")
    assert user.suggestions()[0]["path"] == "Create “Clients/Yilmaz/2026-002”"
    user.screen.press("Down", "Return")
    office.expect((second, "Clients/Yilmaz/2026-002"))


def test_the_log_undoes_after_a_restart_what_was_filed_while_the_host_was_frozen(office):
    odd, user, thunderbird = strange(), office.user, office.thunderbird
    office.deliver("INBOX", odd)
    office.show(odd)
    with thunderbird.frozen_host():
        user.search("alt+shift+s", "never opened\n")
        office.expect((odd, "Never opened"))
        thunderbird.restart()
    user.open_dashboard("log")
    user.wait_to_see("Never opened", ".move")
    user.click("tab", ".move button")
    user.wait_to_see("Undone", ".move")
    office.expect((odd, "INBOX"))


def test_retraining_says_when_it_is_done(office):
    user = office.user
    user.open_dashboard("overview")
    # The list above the button comes late, and moves it.
    user.wait_to_see("Check what is filed")
    user.wait_to_see("Messages learned")
    user.click("tab", "#retrain")
    user.wait_to_see("Retraining is done")
    wait_for(lambda: user.notifications() == ["Retraining is done."])
