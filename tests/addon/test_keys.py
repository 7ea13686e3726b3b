"""A key or click acts on what the user meant, and on nothing else."""

import time

from mailmind.demo.profile import add_preferences
from tests.support import typist
from tests.support.mail import ME, compose, message_id
from tests.support.thunderbird import IMAP, LOCAL
from tests.support.waiting import wait_for

DORMER, DORMER_SUBJECT, ROOF = "inbox.0@sample.example", "The dormer again", "Projects/Library Roof"
PICKERS = """return [...WebExtensionPolicy.getActiveExtensions().find(({id}) => id.startsWith("mailmind"))
    .extension.views].filter(view => view.uri.spec.includes("picker")).length;"""


def test_letters_straight_after_the_shortcut_harm_no_mail(install):
    mailbox = typist.mailbox(30)
    thunderbird, user = install(mailbox, ME)
    with thunderbird:
        user.wait_to_see("Messages learned: 33.")
        fast = typist.Typist(user, mailbox["Inbox"])
        fast.give_family_a_number_key()
        trials = [fast.trial(text, 0) for text in ("anna", "jak", "2025-031", "6", "sam", "fabian")]
        assert [(trial.harm, trial.is_still_selected) for trial in trials] == [(set(), True)] * 6
        assert all(trial.missed for trial in trials)
        assert not any(person["confirmed"] for person in user.ask("people")["people"])

        # What is left of the word must not choose a folder unseen.
        meant = fast.start("anna\n", 0, 300)
        user.wait_to_see("Your first keys", page="popup")
        user.screen.screenshot("picker-slips")
        assert not user.preselected()
        time.sleep(1)
        wait_for(lambda: thunderbird.page("popup", "return document.hasFocus();"))
        user.screen.press("ctrl+a", "BackSpace")
        user.screen.type("anna")
        wait_for(lambda: user.preselected() == "Clients/Anna")
        user.screen.press("Return")
        wait_for(lambda: [state["folder"][-4:] for state in fast.states()[meant]] == ["Anna"])
        assert thunderbird.errors() == []


def test_they_harm_none_on_imap_where_junk_is_moved_away(install, dovecot):
    mailbox = typist.mailbox(20)
    dovecot.deliver("INBOX", mailbox["Inbox"], "($label4)")
    for path in ("Junk", "Archives"):
        dovecot.deliver(path, [])
    thunderbird, user = install({"Clients/Anna": [compose()]}, ME)
    thunderbird.add_imap(dovecot.port, moveOnSpam=True, spamActionTargetAccount="imap://me@127.0.0.1")
    add_preferences(thunderbird.profile, {"mail.spam.manualMark": True})
    with thunderbird:
        thunderbird.sync(IMAP, "Inbox")
        user.wait_to_see("Messages learned: 21.")
        fast = typist.Typist(user, mailbox["Inbox"], IMAP)
        trials = [fast.trial(text, 0) for text in ("anna", "jo", "2025-031")]
        assert [trial.harm for trial in trials] == [set()] * 3
        wait_for(lambda: dovecot.count("INBOX", "UNDELETED KEYWORD $label4 UNKEYWORD Junk") == 20)
        assert dovecot.count("Junk") == 0


def test_a_key_after_escape_is_meant_for_thunderbird(install):
    mailbox = typist.mailbox(4)
    thunderbird, user = install(mailbox, ME)
    with thunderbird:
        user.wait_to_see("Messages learned: 7.")
        thunderbird.show("Inbox", message_id(mailbox["Inbox"][0]))
        thunderbird.select(message_id(mailbox["Inbox"][0]))
        user.pick()
        user.close_picker()
        user.screen.press("a")
        wait_for(lambda: len(thunderbird.subjects("Inbox")) == 3)
        time.sleep(1)
        assert len(thunderbird.subjects("Inbox")) == 3


def test_the_shortcut_straight_after_a_filing_does_not_take_that_for_a_stray_key(install, dovecot):
    def bill(number):
        return compose("pay@shop.example", f"Bill {number}", "Amount due.")

    # Bills that are older than the filed ones would count as passed over, and the button might name no folder.
    dovecot.deliver("Bills", map(bill, range(8)))
    inbox = list(map(bill, range(8, 14)))
    dovecot.deliver("INBOX", inbox)
    thunderbird, user = install({"Other": [compose()]})
    thunderbird.add_imap(dovecot.port)
    with thunderbird:
        for path in ("Inbox", "Bills"):
            thunderbird.sync(IMAP, path)
        user.wait_until_learned({"Bills": 8, "Other": 1})
        thunderbird.show("Inbox", message_id(inbox[5]), IMAP)
        wait_for(lambda: user.button_label() == "→ Bills")
        user.screen.press("alt+shift+1", "alt+shift+s")
        user.wait_for_picker()
        time.sleep(3)
        assert (dovecot.count("Bills"), dovecot.count("INBOX")) == (9, 5)


def test_after_a_click_on_the_footer_letters_still_search(install):
    mailbox = typist.mailbox(4)
    thunderbird, user = install(mailbox, ME)
    with thunderbird:
        user.wait_to_see("Messages learned: 7.")
        user.open_picker("Inbox", message_id(mailbox["Inbox"][0]))
        user.click("popup", "footer")
        user.screen.type("anna")
        wait_for(lambda: user.preselected() == "Clients/Anna")
        assert len(thunderbird.subjects("Inbox")) == 4


def test_both_shortcuts_file_with_the_message_pane_hidden(install, sample, filed):
    thunderbird, user = install(sample)
    with thunderbird:
        user.wait_until_learned(filed)
        thunderbird.show("Inbox", DORMER)
        user.screen.press("F8")
        thunderbird.select(DORMER)
        user.pick()
        user.close_picker("Return")
        wait_for(lambda: DORMER_SUBJECT in thunderbird.subjects(ROOF))
        thunderbird.select("inbox.2@sample.example")
        user.screen.press("alt+shift+1")
        wait_for(lambda: "Ihr Bescheid ist da" in thunderbird.subjects("Finance/Steuer"))


def test_the_shortcut_works_with_hidden_buttons_and_files_nothing_at_once_while_composing(install, sample, filed):
    hide = """const sheets = Cc["@mozilla.org/content/style-sheet-service;1"].getService(Ci.nsIStyleSheetService);
        const css = encodeURIComponent(`${args[0]} { display: none !important }`);
        sheets.loadAndRegisterSheet(Services.io.newURI(`data:text/css,${css}`), sheets.USER_SHEET);"""
    thunderbird, user = install(sample)
    with thunderbird:
        user.wait_until_learned(filed)
        thunderbird.show("Inbox", DORMER)
        thunderbird.chrome(hide, "#header-view-toolbar")
        user.pick()
        user.close_picker()

        thunderbird.chrome(hide, "unified-toolbar")
        user.screen.press("alt+shift+s")
        wait_for(lambda: user.screen.windows("Suggest folder") or thunderbird.has_page("popup"))
        wait_for(lambda: user.screen.windows("Suggest folder"))
        user.screen.focus("Suggest folder")
        time.sleep(1)
        user.screen.type("roof\n")
        wait_for(lambda: DORMER_SUBJECT in thunderbird.subjects(ROOF))
        wait_for(lambda: not user.screen.windows("Suggest folder"))

        user.screen.focus("Thunderbird$")
        user.screen.press("ctrl+n")
        wait_for(lambda: user.screen.windows("^Write"))
        user.screen.focus("^Write")
        pickers = thunderbird.chrome(PICKERS)
        user.screen.press("alt+shift+1", "alt+shift+z", "alt+shift+o")
        time.sleep(2)
        assert (thunderbird.chrome(PICKERS), user.screen.windows("Suggest folder")) == (pickers, [])
        assert len(thunderbird.subjects("Inbox")) == 6


def test_a_selection_across_folders_can_go_to_one_of_them(install):
    in_inbox, in_case = compose(subject="Reply"), compose(subject="Brief")
    thunderbird, user = install({"Inbox": [in_inbox], "Case": [in_case], "Case notes": [compose()]})
    with thunderbird:
        user.wait_until_learned({"Case": 1, "Case notes": 1})
        thunderbird.chrome("""
            const {VirtualFolderHelper} = ChromeUtils.importESModule("resource:///modules/VirtualFolderWrapper.sys.mjs");
            const folders = ["Inbox", "Case"].map(name => folderAt("account1", name));
            const search = VirtualFolderHelper.createNewVirtualFolder("All", folders[0].parent, folders, "ALL", false);
            tabmail.switchToTab(0);
            await sleep(300);
            tabmail.currentAbout3Pane.displayFolder(search.virtualFolder);""")
        thunderbird.select(message_id(in_case), message_id(in_inbox))
        user.pick()
        user.screen.type("case\n")
        wait_for(lambda: not thunderbird.subjects("Inbox"))
        assert sorted(thunderbird.subjects("Case")) == ["Brief", "Reply"]


def test_a_deleted_folder_is_not_found_by_typing(install):
    letter = compose(subject="Letter")
    thunderbird, user = install({"Inbox": [letter], "Miller": [compose()], "Clients/Miller Ltd": [], "Trash": []})
    with thunderbird:
        user.wait_until_learned({"Miller": 1})
        thunderbird.chrome("""MailServices.copy.copyFolder(
            folderAt("account1", "Miller"), folderAt("account1", "Trash"), true, null, null);""")
        user.wait_until_learned({})
        user.open_picker("Inbox", message_id(letter))
        user.screen.type("miller\n")
        wait_for(lambda: not thunderbird.subjects("Inbox"))
        assert thunderbird.subjects("Clients/Miller Ltd") == ["Letter"]


def test_enter_does_not_file_by_a_doubtful_guess(install, sample, filed):
    stranger = compose("zed@new.example", "Paddling", "Kayaks for hire.")
    another = compose("yan@odd.example", "Tuba", "Brass lessons.")
    sample["Inbox"] += [stranger, another]
    thunderbird, user = install(sample)
    with thunderbird:
        user.wait_until_learned(filed)
        thunderbird.show("Inbox", DORMER)
        for selection in ([message_id(stranger)], [message_id(stranger), message_id(another)]):
            thunderbird.select(*selection)
            user.pick()
            user.screen.screenshot(f"picker-doubtful-{len(selection)}")
            assert user.centre("popup", "#note")[1] < user.centre("popup", "#suggestion-0")[1]
            assert not user.preselected()
            user.screen.press("Return")
            user.close_picker()
        assert len(thunderbird.subjects("Inbox")) == 9


def test_an_arrow_just_before_the_shortcut_chooses_the_message(install):
    mailbox = typist.mailbox(8)
    thunderbird, user = install(mailbox, ME)
    with thunderbird:
        user.wait_to_see("Messages learned: 11.")
        thunderbird.show("Inbox", message_id(mailbox["Inbox"][7]))
        thunderbird.select(message_id(mailbox["Inbox"][7]))
        user.screen.press("Down", "Down", "alt+shift+s")
        user.wait_for_picker()
        time.sleep(0.5)
        user.screen.type("jakob\n")
        wait_for(lambda: "Hearing 5" in thunderbird.subjects("Clients/Jakob", LOCAL))
