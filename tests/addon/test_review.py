from collections import Counter

from mailmind.demo.sample import right_folders
from tests.support.mail import ME, compose, message_id, now
from tests.support.thunderbird import IMAP
from tests.support.waiting import wait_for

GROUPS = """return [...document.querySelectorAll(".group")].map(group =>
    [group.querySelector(".path").textContent, [...group.querySelectorAll(".subject")].map(s => s.textContent)]);"""


def test_a_folder_is_reviewed_by_groups_and_each_batch_can_be_undone(install, sample, filed):
    billing = "Brightline Energy <billing@brightline.example>"
    sample["Inbox"] += [compose(billing, f"Invoice {n}", "Your invoice is attached.", Date=now()) for n in range(3)]
    thunderbird, user = install(sample)
    with thunderbird:
        user.wait_until_learned(filed)
        before = Counter(thunderbird.subjects("Inbox"))
        user.open_dashboard("review")
        user.wait_to_see("Messages: 10. The surest")
        groups = dict(thunderbird.page("tab", GROUPS))
        assert all(subject.removeprefix("Re: ") in groups[path] for subject, path in right_folders().items())
        figures = thunderbird.page("tab", "return [...document.querySelectorAll('.size')].map(s => s.textContent);")
        assert [figure[-3:] for figure in figures] == sorted((figure[-3:] for figure in figures), reverse=True)

        skipped, redirected, *accepted = groups["Finance/Invoices"]
        user.click("tab", "[aria-label='Finance/Invoices'] .path")
        user.screen.press("Down", "space", "c")
        user.wait_to_see("File elsewhere")
        user.screen.type("choir\n")
        wait_for(lambda: redirected in thunderbird.subjects("Choir"))
        user.screen.press("Return")
        wait_for(lambda: set(accepted) <= set(thunderbird.subjects("Finance/Invoices")))
        assert before - Counter(thunderbird.subjects("Inbox")) == Counter([redirected, *accepted])
        assert skipped in thunderbird.subjects("Inbox")

        user.screen.press("ctrl+z")
        user.wait_to_see("Brought back: 2")
        user.click("tab", "#undo")
        user.wait_to_see("Brought back: 1")
        assert Counter(thunderbird.subjects("Inbox")) == before
        user.wait_until_learned(filed)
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
