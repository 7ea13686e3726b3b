from mailmind.demo.profile import add_preferences
from tests.support.line import StallingLine
from tests.support.mail import compose, message_id
from tests.support.programs import mailmind_json
from tests.support.thunderbird import IMAP
from tests.support.waiting import wait_for

GREETINGS = "Gr&APwA3w-e"  # Grüße, as IMAP spells it
DOWNLOAD = """const folder = folderAt(...args);
    if ([...folder.messages].every(header => header.flags & Ci.nsMsgMessageFlags.Offline)) return true;
    if (!folder.locked) folder.downloadAllForOffline(null, null);
    await sleep(200);"""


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


def test_an_undone_filing_counts_for_nothing(install, dovecot):
    def bill(subject):
        return compose("pay@shop.example", subject, "Amount due.")

    dovecot.deliver("Bills", [bill(f"Bill {n}") for n in range(8)])
    dovecot.deliver("Boats", [compose("kim@club.example", f"Berth {n}", "The berth is free.") for n in range(8)])
    asked = bill("Your March bill")
    dovecot.deliver("INBOX", [asked])
    thunderbird, user = install({})
    thunderbird.add_imap(dovecot.port)
    with thunderbird:
        for path in ("Inbox", "Bills", "Boats"):
            thunderbird.sync(IMAP, path)
        user.wait_until_learned({"Bills": 8, "Boats": 8})
        user.open_picker("Inbox", message_id(asked), IMAP)
        user.screen.type("boats\n")
        user.wait_until_learned({"Bills": 8, "Boats": 9})

        # Boats is never opened, so Thunderbird goes on listing the message there.
        user.screen.press("ctrl+z")
        wait_for(lambda: thunderbird.subjects("Inbox", IMAP))
        thunderbird.show("Inbox", message_id(asked), IMAP)
        wait_for(lambda: user.button_label() == "→ Bills")
        user.screen.press("alt+shift+1")
        wait_for(lambda: (dovecot.count("Bills"), dovecot.count("Boats")) == (9, 8))
        user.wait_until_learned({"Bills": 9, "Boats": 8})


def test_a_message_that_never_arrives_takes_no_other_with_it(install, dovecot):
    texts = ["Amount due."] * 10 + ["x " * 3000 + "never-arrives"] + ["Amount due."] * 10
    dovecot.deliver("Bills", [compose(text=text) for text in texts])
    thunderbird, user = install({})
    with StallingLine(dovecot.port, b"never-arrives") as line:
        thunderbird.add_imap(line.port, offline_download=False)
        # Thunderbird would wait for 100 seconds, twice.
        add_preferences(thunderbird.profile, {"mailnews.tcptimeout": 15})
        with thunderbird:
            thunderbird.sync(IMAP, "Bills")
            user.wait_until_learned({"Bills": 20}, 90)
            assert line.stalls


def test_the_command_line_learns_an_imap_profile_as_thunderbird_shows_it(install, dovecot, tmp_path):
    moved, deleted, kept = (compose(f"{name}@post.example", name, name) for name in ("walrus", "narwhal", "otter"))
    dovecot.deliver("Bills", [moved, deleted, kept])
    dovecot.deliver("Ticket #77", [compose()])
    dovecot.deliver("Gel&APY-schte Elemente", [compose()])
    thunderbird, _ = install({})
    thunderbird.add_imap(dovecot.port)

    def download(*paths):
        for path in paths:
            thunderbird.sync(IMAP, path)
            wait_for(lambda path=path: thunderbird.chrome(DOWNLOAD, IMAP, path))

    with thunderbird:
        download("Bills", "Ticket #77", "Gelöschte Elemente")
        dovecot.move("Bills", "1", '"Ticket #77"')
        dovecot.move("Bills", "2")
        download("Ticket #77")
        wait_for(lambda: thunderbird.sync(IMAP, "Bills") or thunderbird.subjects("Bills", IMAP) == ["otter"])
    assert b"narwhal" in (thunderbird.profile / "ImapMail/127.0.0.1/Bills").read_bytes()
    assert mailmind_json("train", thunderbird.profile)[0]["messages"] == 3
    (tmp_path / "asked.eml").write_bytes(moved)
    suggested = mailmind_json("suggest", tmp_path / "asked.eml")[0]["folders"]
    assert [folder["path"] for folder in suggested] == ["Ticket #77", "Bills"]
