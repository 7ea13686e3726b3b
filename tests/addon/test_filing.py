import os
import re
import shutil
import sqlite3
from contextlib import closing

from mailmind.bundle import EXTENSION
from mailmind.demo.sample import OWNER
from mailmind.install.addon import add_to_profile
from mailmind.store.teaching import OUTDATED
from tests.support.mail import compose, message_id
from tests.support.stores import contents
from tests.support.thunderbird import Thunderbird
from tests.support.user import User
from tests.support.waiting import wait_for

DORMER, DORMER_SUBJECT, ROOF = "inbox.0@sample.example", "The dormer again", "Projects/Library Roof"


def test_install_learn_file_with_enter_undo_and_restart(tmp_path, screen, sample, filed):
    thunderbird = Thunderbird(tmp_path / "home", screen, sample, OWNER)
    user = User(thunderbird)
    user.install_in_used_profile()
    with thunderbird:
        user.turn_on()
        user.wait_until_learned(filed)
        user.wait_to_see("Messages learned: 91.")

        user.open_picker("Inbox", DORMER)
        rows = user.suggestions()
        assert rows[0]["path"] == ROOF
        assert all(row["reason"] for row in rows)
        confidences = [int(re.fullmatch(r"<?(\d+)%", row["confidence"])[1]) for row in rows]
        assert confidences == sorted(confidences, reverse=True)

        user.close_picker("Return")
        wait_for(lambda: DORMER_SUBJECT in thunderbird.subjects(ROOF))
        assert DORMER_SUBJECT not in thunderbird.subjects("Inbox")
        user.wait_until_learned(filed | {ROOF: 13})

        user.screen.press("ctrl+z")
        wait_for(lambda: DORMER_SUBJECT in thunderbird.subjects("Inbox"))
        assert DORMER_SUBJECT not in thunderbird.subjects(ROOF)
        user.wait_until_learned(filed)
        user.open_picker("Inbox", DORMER)
        before_restart = user.suggestions()
        user.close_picker()
        assert thunderbird.errors() == []

    # With the filed mail blanked, these suggestions can only come from what was stored.
    mbox = thunderbird.profile / "Mail/Local Folders/Projects.sbd/Library Roof"
    times = mbox.stat()
    mbox.write_bytes(re.sub(rb"[a-z]", b"x", mbox.read_bytes()))
    os.utime(mbox, ns=(times.st_atime_ns, times.st_mtime_ns))
    with thunderbird:
        user.open_picker("Inbox", DORMER)
        assert user.suggestions() == before_restart
        assert before_restart[0]["path"] == ROOF


def test_a_replaced_package_upgrades_the_addon_and_keeps_what_was_learned(install, sample, filed, tmp_path):
    thunderbird, user = install(sample)
    with thunderbird:
        user.wait_until_learned(filed)
    newer = shutil.copytree(EXTENSION, tmp_path / "newer")
    manifest, page = newer / "manifest.json", newer / "picker/picker.html"
    manifest.write_text(re.sub(r'"version": "[^"]*"', '"version": "99"', manifest.read_text()))
    page.write_text(page.read_text().replace("<body>", "<body><p id='new'>Newer</p>"))
    add_to_profile(thunderbird.profile, newer)
    with thunderbird:
        user.open_picker("Inbox", DORMER)
        assert user.sees("popup", "#new") == "Newer"
        assert user.suggestions()[0]["path"] == ROOF
    assert len(list(thunderbird.home.glob(".local/share/mailmind/stores/*"))) == 1


def test_mail_that_an_older_release_read_is_read_again(install, sample, filed):
    thunderbird, user = install(sample)
    with thunderbird:
        user.wait_until_learned(filed)
    before = contents(user.store())["messages"]
    with closing(sqlite3.connect(user.store() / "mail.sqlite")) as database, database:
        database.execute("UPDATE messages SET provisional = ?", [OUTDATED])
    with thunderbird:
        wait_for(lambda: contents(user.store())["messages"] == before)
        assert thunderbird.errors() == []


def test_keys_and_clicks_choose_a_row_and_filing_teaches_at_once(install, sample, filed):
    first, second = (compose("zed@new.example", subject, "Kayaks for hire.") for subject in ("Paddling", "More boats"))
    sample["Inbox"] += [first, second]
    thunderbird, user = install(sample)
    with thunderbird:
        user.wait_until_learned(filed)
        user.open_picker("Inbox", message_id(first))
        assert "No good guess" in user.sees("popup", "#note")
        user.screen.screenshot("picker-unsure")
        chosen = user.suggestions()[3]["path"]
        user.click("popup", "#suggestion-3")
        user.wait_for_picker_to_close()
        wait_for(lambda: "Paddling" in thunderbird.subjects(chosen))

        thunderbird.show("Inbox", message_id(second))
        user.screen.press("alt+shift+s")
        user.wait_for_picker()
        rows = user.suggestions()
        assert rows[0]["path"] == chosen
        user.screen.press("Down", "Down", "Up")
        user.close_picker("Return")
        wait_for(lambda: "More boats" in thunderbird.subjects(rows[1]["path"]))


def test_in_a_window_of_its_own_that_windows_message_is_filed(install, sample, filed):
    thunderbird, user = install(sample)
    with thunderbird:
        user.wait_until_learned(filed)
        thunderbird.show("Inbox", DORMER)
        thunderbird.open_in_window()
        thunderbird.show("Inbox", "inbox.6@sample.example")
        user.screen.focus(f"^{DORMER_SUBJECT}")
        user.screen.press("alt+shift+s")
        user.wait_for_picker()
        user.close_picker("Return")
        wait_for(lambda: DORMER_SUBJECT in thunderbird.subjects(ROOF))
        assert len(thunderbird.subjects("Inbox")) == 6


def test_never_suggests_the_current_a_special_or_a_virtual_folder(install):
    special = ["Inbox", "Sent", "Drafts", "Trash", "Trash/Old", "Junk", "Templates", "Unsent Messages"]
    mailbox = {path: [compose(subject=f"Plan {n}") for n in range(3)] for path in [*special, "Here"]}
    thunderbird, user = install(mailbox | {"Other": [compose("bob@south.example", "Else", "Unrelated.")]})
    with thunderbird:
        thunderbird.chrome("""
            const {VirtualFolderHelper} = ChromeUtils.importESModule("resource:///modules/VirtualFolderWrapper.sys.mjs");
            const here = folderAt("account1", "Here");
            VirtualFolderHelper.createNewVirtualFolder("Saved search", here.parent, [here], "ALL", false);""")
        user.ask("retrain")
        user.wait_until_learned({"Here": 3, "Other": 1})
        assert thunderbird.chrome("return folderAt(...args).name;", "account1", "Saved search")
        for path, expected in (("Inbox", ["Here", "Other"]), ("Here", ["Other"])):
            user.open_picker(path, message_id(mailbox[path][0]))
            assert [row["path"] for row in user.suggestions()] == expected
            user.close_picker()
