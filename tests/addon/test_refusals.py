"""Where Thunderbird or a server will not do it, the user is told, and nothing else happens."""

import time

from tests.support.mail import compose, message_id
from tests.support.thunderbird import IMAP
from tests.support.waiting import wait_for


def test_a_name_with_the_servers_separator_sends_no_mail_astray(install, dotted_dovecot):
    server, letters = dotted_dovecot, [compose(subject=f"Letter {n}") for n in range(3)]
    server.deliver("INBOX", letters)
    server.deliver("Bills", [compose()])
    thunderbird, user = install({})
    thunderbird.add_imap(server.port)

    def create(letter, name):
        user.open_picker("Inbox", message_id(letter), IMAP)
        user.screen.type(name)
        wait_for(lambda: name in user.suggestions()[-1]["path"])
        user.screen.press("Up", "Return")

    with thunderbird:
        for path in ("Inbox", "Bills"):
            thunderbird.sync(IMAP, path)
        user.wait_until_learned({"Bills": 1})
        create(letters[0], "amazon.de")
        user.wait_to_see("full stop", "#problem", "popup")
        user.screen.screenshot("picker-refused")
        user.close_picker()
        thunderbird.chrome("folderAt(args[0], 'Inbox').parent.createSubfolder('Later', null);", IMAP)
        thunderbird.sync(IMAP, "Later")
        time.sleep(1)
        assert (server.count("INBOX"), server.count("Later")) == (3, 0)

        create(letters[1], "Bills/2027")
        wait_for(lambda: "Bills.2027" in server.folders() and server.count("Bills.2027") == 1)


def test_mail_in_a_read_only_folder_is_not_copied_in_silence(install, dovecot):
    notice = compose(subject="Notice")
    dovecot.deliver("Shared", [notice])
    dovecot.deliver("Bills", [compose()])
    dovecot.client.setacl("Shared", "owner", "lrs")
    thunderbird, user = install({})
    thunderbird.add_imap(dovecot.port)
    with thunderbird:
        for path in ("Shared", "Bills"):
            thunderbird.sync(IMAP, path)
        user.wait_until_learned({"Bills": 1})
        user.open_picker("Shared", message_id(notice), IMAP)
        user.screen.type("bills\n")
        user.wait_to_see("Shift+Enter", "#problem", "popup")
        assert dovecot.count("Bills") == 1
        user.close_picker("shift+Return")
        wait_for(lambda: dovecot.count("Bills") == 2)


def test_a_local_folder_with_a_slash_in_its_name_is_explained(install):
    letter = compose(subject="Letter")
    thunderbird, user = install({"Inbox": [letter], "Bills": [compose()]})
    with thunderbird:
        thunderbird.chrome("folderAt('account1', 'Inbox').parent.createSubfolder('12 O 345/24', null);")
        user.wait_until_learned({"Bills": 1})
        user.open_picker("Inbox", message_id(letter))
        user.screen.type("12 O 345\n")
        user.wait_to_see("Rename", "#problem", "popup")
        assert thunderbird.subjects("Inbox") == ["Letter"]
        assert not user.sees("tab", "#problem")
