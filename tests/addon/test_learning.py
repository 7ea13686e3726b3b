import base64
import json
import sqlite3
from contextlib import closing

from mailmind.demo.sample import OWNER
from tests.support.mail import compose, message_id
from tests.support.programs import PROGRAMS
from tests.support.stores import files_with
from tests.support.thunderbird import LOCAL
from tests.support.waiting import wait_for


def test_retrain_lists_everything_or_one_folder(install):
    thunderbird, user = install({"Inbox": [], "A": [compose() for _ in range(2)], "B": [compose() for _ in range(5)]})
    with thunderbird:
        user.wait_until_learned({"A": 2, "B": 5})
        user.open_dashboard()

        def lose_both():
            """The store gives up on mail behind the add-on's back, so that retraining has something to mend."""
            (file,) = thunderbird.home.glob(".local/share/mailmind/stores/*/mail.sqlite")
            with closing(sqlite3.connect(file)) as database, database:
                database.execute("UPDATE messages SET provisional = 1, failures = 3")
            assert user.learned() == {}

        lose_both()
        user.click("tab", "#retrain")
        user.wait_until_learned({"A": 2, "B": 5})

        lose_both()
        user.open_dashboard("folders")
        for part in ("summary", ".retrain"):
            user.click("tab", f".folder-row[data-key='{LOCAL}://B'] {part}")
        user.wait_until_learned({"B": 5})

        lose_both()
        thunderbird.chrome("""tabmail.switchToTab(0);
            const pane = tabmail.currentAbout3Pane, folder = folderAt("account1", "A");
            pane.displayFolder(folder);
            const menu = pane.document.getElementById("folderPaneContext");
            const shown = new Promise(done => menu.addEventListener("popupshown", done, {once: true}));
            pane.folderPane.getRowForFolder(folder).querySelector(".name")
                .dispatchEvent(new pane.MouseEvent("contextmenu", {bubbles: true, button: 2}));
            await shown;
            const item = menu.querySelector("[label='Retrain from this folder']"), submenu = item.parentNode;
            const opened = new Promise(done => submenu.addEventListener("popupshown", done, {once: true}));
            submenu.parentNode.openMenu(true);
            await opened;
            submenu.activateItem(item);""")
        user.wait_until_learned({"A": 2})
        assert thunderbird.errors() == []


def test_new_renamed_and_deleted_folders_are_followed(install):
    asked = compose("cy@east.example", "Quote")
    mailbox = {"Inbox": [asked], "Trash": [], "Old/Child": [compose("cy@east.example")], "Other": [compose()]}
    thunderbird, user = install(mailbox)

    def suggested():
        user.open_picker("Inbox", message_id(asked))
        paths = [row["path"] for row in user.suggestions()]
        user.close_picker()
        return paths

    with thunderbird:
        user.wait_until_learned({"Old/Child": 1, "Other": 1})
        thunderbird.chrome("folderAt(args[0], 'Old').rename('Neu & Schön', null);", LOCAL)
        user.wait_until_learned({"Neu & Schön/Child": 1, "Other": 1})
        assert suggested()[0] == "Neu & Schön/Child"

        thunderbird.chrome("""const folder = folderAt("account1", "Neu & Schön");
            folder.parent.createSubfolder("Quotes", null);
            MailServices.copy.copyFolder(folder, folderAt("account1", "Trash"), true, null, null);""")
        user.wait_until_learned({"Other": 1})
        assert sorted(suggested()) == ["Other", "Quotes"]
        assert thunderbird.errors() == []


def test_the_decrypted_subject_in_thunderbirds_list_is_never_sent(install):
    armour = "-----BEGIN PGP MESSAGE-----\n\nhQEMA0\n-----END PGP MESSAGE-----"
    secret = compose("spy@dark.example", "...", armour, to=OWNER)
    thunderbird, user = install({"Inbox": [secret], "Vault": [compose()]})
    traffic = thunderbird.home / "traffic"
    thunderbird.replace_host(f'tee "{traffic}" | "{PROGRAMS}/mailmind-host"')
    with thunderbird:
        user.wait_until_learned({"Vault": 1})
        # This is what Thunderbird does when it has decrypted a message with protected headers.
        thunderbird.chrome("[...folderAt('account1', 'Inbox').messages][0].subject = 'zanzibar';")
        user.open_picker("Inbox", message_id(secret))
        user.screen.type("vault\n")
        user.wait_until_learned({"Vault": 2})
        assert "zanzibar" in thunderbird.subjects("Vault")
    assert b"spy@dark.example" in traffic.read_bytes()
    assert b"zanzibar" not in traffic.read_bytes()


def test_the_network_is_chosen_on_the_dashboard(install, sample, filed):
    thunderbird, user = install(sample)
    with thunderbird:
        user.wait_until_learned(filed)
        user.open_dashboard("settings")
        user.wait_to_see("Local Folders")
        user.click("tab", "#advanced summary")
        wait_for(lambda: user.sees("tab", "#network"))
        user.click("tab", "input[name=two_layers]")
        (file,) = thunderbird.home.glob(".local/share/mailmind/stores/*/settings.json")
        wait_for(lambda: json.loads(file.read_text())["network"]["two_layers"])
        user.open_picker("Inbox", "inbox.0@sample.example")
        assert user.suggestions()[0]["path"] == "Projects/Library Roof"


def test_a_message_of_which_only_the_headers_were_fetched_is_not_learned_as_whole(install):
    partial = compose(subject="Partial", text="To read the rest, download it.")
    thunderbird, user = install({"Kept": [partial, compose()]})
    mbox = thunderbird.profile / "Mail/Local Folders/Kept"
    mbox.write_bytes(mbox.read_bytes().replace(b"X-Mozilla-Status: 0000", b"X-Mozilla-Status: 0400", 1))
    with thunderbird:
        user.wait_to_see("Known by their addresses only so far: 1.")
        user.wait_until_learned({"Kept": 1})
        thunderbird.chrome("[...folderAt(...args).messages][0].andFlags(~0x400);", "account1", "Kept")
        user.ask("retrain")
        user.wait_until_learned({"Kept": 2})


def test_text_behind_a_large_photo_is_learned(install):
    photo = base64.encodebytes(bytes(9_000_000)).decode()
    parts = f"--b\nContent-Type: image/jpeg\nContent-Transfer-Encoding: base64\n\n{photo}\n--b\n\nwalrus\n--b--"
    thunderbird, user = install({"Kept": [compose(text=parts, Content_Type="multipart/mixed; boundary=b")]})
    with thunderbird:
        user.wait_until_learned({"Kept": 1})
    assert files_with("walrus", user.store())
