import time

from mailmind.demo.profile import add_preferences
from tests.support.mail import compose, message_id
from tests.support.thunderbird import IMAP, LOCAL
from tests.support.waiting import wait_for

DORMER, DORMER_SUBJECT, ROOF = "inbox.0@sample.example", "The dormer again", "Projects/Library Roof"
SHOWN = "return tabmail.currentAboutMessage.gMessage?.mime2DecodedSubject;"


def test_shortcut_enter_next_message_and_the_shortcut_that_files_at_once(install, sample, filed):
    stranger = compose("zed@new.example", "Paddling", "Kayaks for hire.")
    sample["Inbox"].insert(0, stranger)
    thunderbird, user = install(sample)
    with thunderbird:
        user.wait_until_learned(filed)
        user.click("tab", "#try")
        user.wait_for_picker()
        assert user.suggestions()[0]["path"] == ROOF
        user.close_picker()

        thunderbird.chrome("tabmail.currentAbout3Pane.threadTree.table.body.focus();")
        user.pick()
        user.close_picker("Return")
        wait_for(lambda: DORMER_SUBJECT in thunderbird.subjects(ROOF))
        # The next message is shown, and the list has the keyboard again.
        wait_for(lambda: thunderbird.chrome(SHOWN) == "Load test on the east span")
        user.screen.press("Down")
        wait_for(lambda: thunderbird.chrome(SHOWN) == "Ihr Bescheid ist da")

        wait_for(lambda: user.button_label() == "→ Steuer")
        user.screen.press("alt+shift+1")
        wait_for(lambda: "Ihr Bescheid ist da" in thunderbird.subjects("Finance/Steuer"))

        thunderbird.show("Inbox", message_id(stranger))
        assert user.button_label() == "Suggest folder"
        user.screen.press("alt+shift+1")
        user.wait_for_picker()
        user.wait_to_see("No good guess", page="popup")
        assert "Paddling" in thunderbird.subjects("Inbox")
        assert thunderbird.errors() == []


def test_typing_finds_copies_and_creates(install, dovecot):
    inbox = [compose(subject=f"Letter {n}") for n in range(5)]
    folders = {"Clients/Müller": [compose()], "Clients/Mulberry": [], "Cases/4711": [], "Cases/14711": [], "Bills": []}
    dovecot.deliver("Bills", [])
    thunderbird, user = install({"Inbox": inbox, **folders})
    thunderbird.add_imap(dovecot.port)

    def typed(number, text):
        thunderbird.show("Inbox", message_id(inbox[number]))
        user.pick()
        user.screen.type(text)
        wait_for(lambda: thunderbird.page("popup", "return document.querySelector('#search').value;") == text)
        return [(row["path"], row["account"]) for row in user.suggestions()]

    with thunderbird:
        thunderbird.sync(IMAP, "Bills")
        user.wait_until_learned({"Clients/Müller": 1})
        for text in ("muller", "MUELLER", "cli mull"):
            assert typed(0, text)[0] == ("Clients/Müller", "")
            user.close_picker()
        assert typed(0, "bills") == [("Bills", "Local Folders"), ("Bills", "Work")]
        user.close_picker()

        # Enter follows the last digit with no pause, and the selection changes behind the popup.
        thunderbird.show("Inbox", message_id(inbox[0]))
        user.pick()
        # Any sooner, it would pass for the work of a stray key.
        time.sleep(0.5)
        thunderbird.show("Inbox", message_id(inbox[4]))
        user.screen.type("4711\n")
        wait_for(lambda: thunderbird.subjects("Cases/4711") == ["Letter 0"])
        user.wait_for_picker_to_close()

        typed(1, "mulb")
        user.close_picker("shift+Return")
        wait_for(lambda: thunderbird.subjects("Clients/Mulberry") == ["Letter 1"])
        assert "Letter 1" in thunderbird.subjects("Inbox")

        assert typed(2, "clients/Nord/2027") == [("Create “Clients/Nord/2027”", "")]
        user.screen.press("Return")
        assert thunderbird.page("popup", "return document.querySelector('[aria-selected=true]');") is None
        user.screen.press("Down")
        user.close_picker("Return")
        wait_for(lambda: thunderbird.chrome("return !!folderAt(...args);", LOCAL, "Clients/Nord/2027"))
        user.wait_until_learned({"Clients/Müller": 1, "Cases/4711": 1, "Clients/Mulberry": 1, "Clients/Nord/2027": 1})
        assert sorted(thunderbird.subjects("Inbox")) == ["Letter 1", "Letter 3", "Letter 4"]
        assert thunderbird.errors() == []


def test_rows_never_shift_and_an_early_enter_waits_for_a_good_guess(install, sample, filed):
    stranger = compose("zed@new.example", "Paddling", "Kayaks for hire.")
    sample["Inbox"].append(stranger)
    thunderbird, user = install(sample)
    places = """return [...document.querySelectorAll("li")].map(r => [r.textContent, r.getBoundingClientRect().y]);"""

    def with_slow_host(identifier, text):
        thunderbird.show("Inbox", identifier)
        (host,) = thunderbird.hosts()
        host.suspend()
        user.screen.press("alt+shift+s")
        wait_for(lambda: thunderbird.page("popup", "return document.hasFocus() && document.activeElement.id;"))
        user.screen.type(text)
        return host

    with thunderbird:
        user.wait_until_learned(filed)
        host = with_slow_host(DORMER, "pro")
        before = wait_for(lambda: user.sees("popup", "li:nth-child(3)") and thunderbird.page("popup", places))
        host.resume()
        user.ask("people")
        assert thunderbird.page("popup", places) == before
        user.close_picker()

        with_slow_host(message_id(stranger), "\n").resume()
        user.wait_to_see("No good guess", page="popup")
        user.close_picker()
        with_slow_host(DORMER, "\n").resume()
        wait_for(lambda: DORMER_SUBJECT in thunderbird.subjects(ROOF))
        assert "Paddling" in thunderbird.subjects("Inbox")


def bill(subject, **headers):
    return compose("pay@shop.example", subject, "Amount due.", **headers)


def with_bills(install, inbox):
    return install({"Inbox": inbox, "Bills": [bill(f"Bill {n}") for n in range(5)], "Other": [compose()]})


def test_a_selection_longer_than_a_page_is_filed_whole(install):
    inbox = [bill(f"Old {n}") for n in range(130)]
    thunderbird, user = with_bills(install, inbox)
    with thunderbird:
        user.wait_until_learned({"Bills": 5, "Other": 1})
        thunderbird.show("Inbox", message_id(inbox[0]))
        thunderbird.chrome("tabmail.currentAbout3Pane.threadTree.table.body.focus();")
        user.screen.press("ctrl+a")
        user.pick()
        user.wait_to_see("130 messages", page="popup")
        assert user.suggestions()[0]["path"] == "Bills"
        user.screen.screenshot("picker-many")
        user.screen.type("other\n")
        wait_for(lambda: len(thunderbird.subjects("Other")) == 131)
        assert thunderbird.errors() == []


def test_a_collapsed_thread_is_filed_whole(install):
    root = bill("Thread")
    thunderbird, user = with_bills(
        install, [root, *(bill("Re: Thread", References=f"<{message_id(root)}>") for _ in "ab")]
    )
    add_preferences(thunderbird.profile, {"mailnews.default_view_flags": 1})
    with thunderbird:
        user.wait_until_learned({"Bills": 5, "Other": 1})
        thunderbird.show("Inbox", message_id(root))
        thunderbird.chrome("tabmail.currentAbout3Pane.commandController.doCommand('cmd_collapseAllThreads');")
        user.pick()
        user.wait_to_see("3 messages", page="popup")
        user.screen.type("bills\n")
        wait_for(lambda: thunderbird.subjects("Bills").count("Thread") == 3)


def test_the_context_menu_and_a_tab_file_their_own_message_and_not_the_selected_one(install):
    selected, clicked, in_tab = inbox = [bill("Selected"), bill("Clicked"), bill("In a tab")]
    thunderbird, user = with_bills(install, inbox)
    row = """const pane = tabmail.currentAbout3Pane;
        const header = folderAt(...args).msgDatabase.getMsgHdrForMessageID(args[2]);
        const target = pane.threadTree.getRowAtIndex(pane.gDBView.findIndexOfMsgHdr(header, false));"""
    item = """const target = tabmail.currentAbout3Pane.document.querySelector("[label='Suggest folder…']");
        if (target?.parentNode.state != "open") return null;"""
    open_tab = """const folder = folderAt(args[0], args[1]);
        const messageURI = folder.getUriForMsg(folder.msgDatabase.getMsgHdrForMessageID(args[2]));
        tabmail.openTab("mailMessageTab", {messageURI});
        while (!tabmail.currentAboutMessage?.msgLoaded) await sleep(50);"""
    with thunderbird:
        user.wait_until_learned({"Bills": 5, "Other": 1})
        thunderbird.show("Inbox", message_id(selected))
        user.click_in_thunderbird(row, LOCAL, "Inbox", message_id(clicked), button=3)
        user.click_in_thunderbird(item)
        user.wait_for_picker()
        user.screen.type("other\n")
        wait_for(lambda: "Clicked" in thunderbird.subjects("Other"))

        thunderbird.chrome(open_tab, LOCAL, "Inbox", message_id(in_tab))
        user.pick()
        user.screen.type("other\n")
        wait_for(lambda: thunderbird.subjects("Inbox") == ["Selected"])
        assert thunderbird.errors() == []
