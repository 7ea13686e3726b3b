from collections import Counter

from tests.support.households import order, statement
from tests.support.mail import ME, compose, message_id, now
from tests.support.thunderbird import IMAP
from tests.support.waiting import wait_for

UNREAD_AND_STARRED = """const inbox = folderAt("account1", "Inbox");
    const [unread, starred] = args.map(id => inbox.msgDatabase.getMsgHdrForMessageID(id));
    inbox.markMessagesRead([unread], false);
    inbox.markMessagesFlagged([starred], true);"""


def test_only_sure_and_read_mail_is_ticked_a_correction_teaches_and_each_batch_can_be_undone(install, sample, filed):
    billing = "Brightline Energy <billing@brightline.example>"
    invoices = [compose(billing, f"Invoice {n}", "Your invoice is attached.", Date=now()) for n in range(5)]
    kayaks = [compose("zed@new.example", "Kayaks for hire", f"Paddle {n}.", Date=now()) for n in range(3)]
    sample["Inbox"] += invoices + kayaks
    thunderbird, user = install(sample)
    thunderbird.mark_all_read("Inbox")
    with thunderbird:
        user.wait_until_learned(filed)
        thunderbird.chrome(UNREAD_AND_STARRED, *map(message_id, invoices[:2]))
        before = Counter(thunderbird.subjects("Inbox"))
        user.open_dashboard("review")
        user.wait_to_see("Messages: 15. Unread")
        user.wait_to_see("Expect", "#mistakes")
        groups = user.review_groups()
        assert groups["unknown No good guess"].count("Kayaks for hire") == 3

        user.click("tab", ".sure[aria-label='Finance/Invoices'] .message:last-child .subject")
        user.wait_to_see("invoice", "#preview .text")
        wait_for(lambda: user.sees("tab", ".message:focus .reason"))
        user.screen.press("Return")
        wait_for(lambda: {"Invoice 2", "Invoice 3", "Invoice 4"} <= set(thunderbird.subjects("Finance/Invoices")))
        assert {"Invoice 0", "Invoice 1"} <= set(thunderbird.subjects("Inbox"))

        user.click("tab", ".unknown .message .subject")
        user.screen.press("Return", "c")
        user.wait_to_see("File elsewhere")
        user.screen.type("choir\n")
        wait_for(lambda: "Kayaks for hire" in thunderbird.subjects("Choir"))
        # One of the other two is under the cursor, and stays there.
        wait_for(lambda: user.review_groups()["unknown No good guess"].count("Kayaks for hire") == 1)
        assert "Kayaks for hire" in user.focused()

        user.screen.press("ctrl+z", "ctrl+z")
        wait_for(lambda: Counter(thunderbird.subjects("Inbox")) == before)
        user.wait_until_learned(filed)
        assert thunderbird.chrome("return folderAt('account1', 'Inbox').getNumUnread(false);") == 1
        assert thunderbird.errors() == []


def test_a_stray_message_and_a_second_folder_for_the_same_mail_are_pointed_out(install):
    stray = statement(3)
    folders = {"Bank": [statement(9 * n + 4) for n in range(25)], "Shopping": [stray, *map(order, range(5, 40))]}
    thunderbird, user = install(folders | {"Shoping": list(map(order, range(50, 54)))})
    with thunderbird:
        user.wait_until_learned({"Bank": 25, "Shopping": 36, "Shoping": 4})
        user.open_dashboard("review")
        user.follow_link("check")
        user.wait_to_see("“Shoping” and “Shopping”")
        assert "→ Bank" in user.sees("tab", ".stray")
        user.screen.screenshot("check")
        assert thunderbird.count("Bank") == 25
        user.screen.press("Return")
        wait_for(lambda: thunderbird.count("Bank") == 26)
        assert thunderbird.errors() == []


def test_automatic_filing_over_imap(install, dovecot):
    def bill(**headers):
        return compose("pay@shop.example", "Your bill", "The amount is due.", **headers)

    def note(**headers):
        return compose("kim@club.example", "Mooring", "The berth is free.", **headers)

    history = [(bill(Date=now(days)), note(Date=now(days - 0.5))) for days in range(70, 0, -1)]
    old = bill()
    dovecot.deliver("INBOX", [old])
    dovecot.deliver("Bills", [raw for raw, _ in history])
    dovecot.deliver("Boats", [raw for _, raw in history])
    dovecot.deliver("Rare", [compose()])
    thunderbird, user = install({}, ME)
    thunderbird.add_imap(dovecot.port)

    def inbox():
        return set(dovecot.messages("INBOX").values())

    def arrives_and_is_filed():
        raw = bill(Date=now())
        dovecot.deliver("INBOX", [raw])
        wait_for(lambda: message_id(raw) in dovecot.messages("Bills").values() and message_id(raw) not in inbox())
        thunderbird.sync(IMAP, "Bills")
        return message_id(raw)

    with thunderbird:
        for path in ("Inbox", "Bills", "Boats", "Rare"):
            thunderbird.sync(IMAP, path)
        user.wait_until_learned({"Bills": 70, "Boats": 70, "Rare": 1})
        user.open_dashboard("folders")
        bills, rare = (f".folder-row[data-key='{IMAP}://{name}']" for name in ("Bills", "Rare"))
        user.click("tab", f"{rare} summary")
        user.wait_to_see("Not for now", rare)
        assert thunderbird.page("tab", "return document.querySelector(args[0]).disabled;", f"{rare} .automatic")
        user.click("tab", f"{bills} summary")
        user.wait_to_see("you filed 100% here", bills)
        user.click("tab", f"{bills} .automatic")
        user.wait_to_see("Automatic", f"{bills} .state")

        staying = [note(Date=now()), compose("new@odd.example", "Hello", Date=now())]
        dovecot.deliver("INBOX", staying)
        first, second = arrives_and_is_filed(), arrives_and_is_filed()
        assert inbox() == set(map(message_id, [old, *staying]))
        user.wait_until_learned({"Bills": 72, "Boats": 70, "Rare": 1})
        assert user.ask("describe_folder", folder=f"{IMAP}://Bills")["messages"] == 70

        user.open_dashboard("log")
        user.wait_to_see("Your bill", ".move:nth-child(2)")
        user.screen.screenshot("log")
        user.click("tab", ".move button")
        wait_for(lambda: second in inbox())
        # Another client brings back the other, so that Thunderbird takes it for new mail.
        dovecot.move("Bills", next(uid for uid, its in dovecot.messages("Bills").items() if its == first), "INBOX")
        for path in ("Bills", "Inbox"):
            thunderbird.sync(IMAP, path)
        user.ask("retrain")
        user.wait_until_learned({"Bills": 70, "Boats": 70, "Rare": 1})
        assert {first, second} <= inbox()
        # Two misses in about sixty take the record under 98%.
        wait_for(lambda: [move["state"] for move in user.ask("moves")["moves"]] == ["undone"] * 2)
        assert f"{IMAP}://Bills" not in user.ask("track_record")["thresholds"]
        assert dovecot.count("INBOX", "SEEN") == dovecot.count("Bills", "SEEN") == 0
        assert thunderbird.errors() == []
