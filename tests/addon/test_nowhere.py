"""Mail that belongs in no folder, in real Thunderbird with Dovecot."""

import time

import pytest

from tests.support.households import alert, letter, order, statement
from tests.support.mail import ME, compose, message_id, now
from tests.support.thunderbird import IMAP
from tests.support.waiting import wait_for


@pytest.fixture
def household(install, dovecot):
    """Starts Thunderbird on these IMAP folders, and waits until all is learned and fitted."""
    thunderbird, user = install({}, ME)
    thunderbird.add_imap(dovecot.port)

    def start(filed, **unfiled):
        for path, raws in (filed | unfiled).items():
            dovecot.deliver(path, raws)
        running.append(thunderbird.__enter__())
        for path in filed | unfiled:
            thunderbird.sync(IMAP, path)
        user.wait_to_see(f"Messages learned: {sum(map(len, (filed | unfiled).values()))}.")
        user.ask("retrain")
        wait_for(lambda: not any(folder["provisional"] for folder in user.ask("status")["folders"]))
        user.wait_until_learned({path: len(raws) for path, raws in filed.items()})
        return thunderbird, user

    running = []
    yield start
    for thunderbird in running:
        errors = thunderbird.errors()
        thunderbird.__exit__()
        assert errors == []


def holds(dovecot, folder, raw):
    return message_id(raw) in dovecot.messages(folder).values()


def test_someone_with_one_folder_is_not_told_to_file_a_mothers_letter_there(household, dovecot):
    from_mum, parcel = letter(0.1), order(0.2)
    inbox = [*(letter(3 * n + 2) for n in range(40)), parcel, from_mum]
    thunderbird, user = household({"Shopping": [order(3 * n + 1) for n in range(40)]}, INBOX=inbox)

    user.open_dashboard("review")
    user.wait_to_see("Messages: 42.")
    user.wait_to_see("Messages: 1 ·", "[aria-label='Shopping']")
    user.wait_to_see("Messages: 41", ".proposed[aria-label='Edna Holt']")
    user.screen.screenshot("nowhere-review")
    user.open_dashboard("overview")
    user.wait_to_see("You did file 100% of those there.")
    user.screen.screenshot("nowhere-overview")

    thunderbird.show("Inbox", message_id(from_mum), IMAP)
    user.screen.press("alt+shift+1")
    user.wait_for_picker()
    user.wait_to_see("You usually leave mail like this", page="popup")
    row, new_folder = user.suggestions()
    assert new_folder["path"] == "Create “Edna Holt”"
    assert (row["path"], int(row["confidence"].strip("<%")) < 10) == ("Shopping", True)
    user.screen.screenshot("nowhere-picker")
    user.close_picker()
    assert user.button_label() == "Suggest folder"

    thunderbird.show("Inbox", message_id(parcel), IMAP)
    wait_for(lambda: user.button_label() == "→ Shopping")
    user.screen.press("alt+shift+1")
    wait_for(lambda: holds(dovecot, "Shopping", parcel))
    assert holds(dovecot, "INBOX", from_mum)


def test_a_banks_alerts_stay_while_its_statements_are_filed_until_one_is_brought_back(household, dovecot):
    statements, alerts = [statement(2 * n + 1) for n in range(100)], [alert(2 * n + 2) for n in range(100)]
    thunderbird, user = household({"Statements": statements}, INBOX=alerts)
    row = f".folder-row[data-key='{IMAP}://Statements']"
    user.open_dashboard("folders")
    user.click("tab", f"{row} summary")
    user.wait_to_see("you filed 100% here", row)
    user.click("tab", f"{row} .automatic")
    user.wait_to_see("Automatic", f"{row} .state")

    fraud, first, second = alert(), statement(), statement()
    dovecot.deliver("INBOX", [fraud, first])
    wait_for(lambda: holds(dovecot, "Statements", first))
    wait_for(lambda: user.arrivals_handled() == 2)
    assert holds(dovecot, "INBOX", fraud)

    thunderbird.sync(IMAP, "Statements")
    user.open_dashboard("log")
    user.click("tab", ".move button")
    wait_for(lambda: holds(dovecot, "INBOX", first))
    dovecot.deliver("INBOX", [second])
    # Thunderbird may miss mail that comes while it is syncing after the undo.
    wait_for(lambda: thunderbird.sync(IMAP, "Inbox") or user.arrivals_handled() == 3)
    user.open_dashboard("folders")
    user.click("tab", f"{row} summary")
    user.wait_to_see("Since your undo", row)
    user.screen.screenshot("nowhere-folders")
    assert (len(user.ask("moves")["moves"]), holds(dovecot, "INBOX", second)) == (1, True)


def test_the_picker_archives_what_the_user_usually_archives_where_thunderbird_would(household, dovecot):
    def newsletter(days=0):
        return compose("news@gadgets.example", f"Gadget weekly {days}", "Our offers this week.", Date=now(days))

    first, second = newsletter(), newsletter()
    filed = {"Shopping": [order(3 * n + 1) for n in range(30)]}
    thunderbird, user = household(filed, Archives=[newsletter(7 * n + 3) for n in range(12)], INBOX=[first, second])
    user.open_picker("Inbox", message_id(first), IMAP)
    user.wait_to_see("You usually archive mail like this", page="popup")
    assert [row["path"] for row in user.suggestions()] == ["Shopping", "Archive"]
    user.screen.screenshot("nowhere-archive")
    user.screen.press("Up")
    user.close_picker("Return")
    wait_for(lambda: not holds(dovecot, "INBOX", first))
    assert holds(dovecot, f"Archives/{time.gmtime().tm_year}", first)

    thunderbird.chrome("MailServices.accounts.getIdentity('id2').archiveEnabled = false;")
    user.open_picker("Inbox", message_id(second), IMAP)
    user.screen.press("Up", "Return")
    user.wait_to_see("Turn on message archives", page="popup")
    assert holds(dovecot, "INBOX", second)
