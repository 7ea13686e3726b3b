from tests.support.mail import compose, message_id
from tests.support.thunderbird import IMAP
from tests.support.waiting import wait_for

GREETINGS = "Gr&APwA3w-e"  # Grüße, as IMAP spells it


def test_learns_and_files_over_imap_without_marking_anything_read(install, dovecot):
    cards = [compose("oma@post.example", f"Karte {n}", "Schöne Grüße vom Meer.") for n in range(4)]
    asked = compose("opa@anders.example", "Post", "Auch von mir schöne Grüße vom Meer.")
    dovecot.deliver("INBOX", [asked])
    dovecot.deliver(GREETINGS, cards)
    dovecot.deliver("Bills", [compose("pay@shop.example", f"Bill {n}", "Amount due.") for n in range(3)])
    dovecot.deliver("Everything", [*cards, asked])
    dovecot.deliver("Verschickt", [compose()])
    thunderbird, user = install({"Kept": [compose("far@away.example", to="other@else.example")]})
    thunderbird.add_imap(dovecot.port, offline_download=False)
    with thunderbird:
        for path in ("Inbox", "Grüße", "Bills", "Everything", "Verschickt"):
            thunderbird.sync(IMAP, path)
        user.wait_until_learned({"Grüße": 4, "Bills": 3, "Kept": 1})
        assert dovecot.count(GREETINGS, "UNSEEN") == 4
        assert dovecot.count("Bills", "UNSEEN") == 3

        user.open_picker("Inbox", message_id(asked), IMAP)
        rows = [(row["path"], row["account"]) for row in user.suggestions()]
        user.screen.screenshot("picker-imap")
        assert rows == [("Grüße", ""), ("Bills", ""), ("Kept", "Local Folders")]
        user.close_picker("Return")
        wait_for(lambda: (dovecot.count(GREETINGS), dovecot.count("INBOX")) == (5, 0))
        user.wait_until_learned({"Grüße": 5, "Bills": 3, "Kept": 1})

        user.screen.press("ctrl+z")
        wait_for(lambda: (dovecot.count(GREETINGS), dovecot.count("INBOX")) == (4, 1))
        thunderbird.sync(IMAP, "Grüße")
        user.wait_until_learned({"Grüße": 4, "Bills": 3, "Kept": 1})

        # Filed by hand, a message has not been read for the picker.
        thunderbird.sync(IMAP, "Inbox")
        thunderbird.show("Inbox", message_id(asked), IMAP)
        thunderbird.chrome(
            "tabmail.currentAbout3Pane.commandController.doCommand('cmd_moveMessage', folderAt(...args));",
            IMAP,
            "Grüße",
        )
        user.wait_until_learned({"Grüße": 5, "Bills": 3, "Kept": 1})

        # Renamed, the folder lists as empty until it is opened. What was learned must stay.
        thunderbird.chrome("folderAt(args[0], 'Bills').rename('Paid', null);", IMAP)
        user.wait_until_learned({"Grüße": 5, "Paid": 3, "Kept": 1})
        assert thunderbird.errors() == []


def test_downloads_stay_within_the_allowance_and_the_rest_is_known_by_address(install, dovecot):
    dovecot.deliver("Bills", [compose("pay@shop.example", f"Bill {n}") for n in range(3)])
    dovecot.deliver("Films", [compose("cam@studio.example", "Rushes", ("x" * 99 + "\n") * 25_000)])
    thunderbird, user = install({"Inbox": []})
    thunderbird.add_imap(dovecot.port, offline_download=False)
    set_used = """await messenger.storage.local.set(window.JSON.parse(JSON.stringify(
        {downloads: {day: args[0] ? new Date().toDateString() : "", today: {account2: 500e6}, backlog: {}}})));"""
    used = "return (await messenger.storage.local.get('downloads')).downloads.today.account2;"
    with thunderbird:
        user.wait_until_learned({})
        thunderbird.page("tab", set_used, True)
    with thunderbird:
        user.open_dashboard()
        thunderbird.sync(IMAP, "Bills")
        user.wait_to_see("Known by their addresses only so far: 3.")
        user.wait_until_learned({})
        thunderbird.page("tab", set_used, False)
    with thunderbird:
        user.open_dashboard()
        thunderbird.sync(IMAP, "Films")
        user.wait_until_learned({"Bills": 3})
        user.wait_to_see("unreadable: 1.")
        assert 0 < thunderbird.page("tab", used) < 10_000
