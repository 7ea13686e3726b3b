import json

from tests.support.mail import message_id
from tests.support.office import BERGER, YILMAZ, letter, strange
from tests.support.thunderbird import IMAP
from tests.support.waiting import wait_for


def test_a_rule_from_the_picker_shows_its_past_files_new_mail_and_is_counted_until_seen(office):
    first, user = strange("clerk@court.example"), office.user
    office.deliver(BERGER, strange("judge@court.example"))
    office.deliver("INBOX", first)
    office.show(first)
    user.search("alt+shift+s", "2026-001")
    user.screen.press("alt+Return")
    user.wait_to_see(f"A rule for “{YILMAZ}”", page="popup")
    assert [(row["path"], row["reason"]) for row in user.suggestions()[:2]] == [
        ("Always: mail from clerk@court.example", "Such mail so far: 0 here, 0 elsewhere, 1 not filed."),
        (
            "Always: mail from anyone at court.example",
            f"Such mail so far: 0 here, 1 elsewhere, 1 not filed. Elsewhere is mostly “{BERGER}”.",
        ),
    ]
    user.screen.screenshot("picker-rule")
    user.close_picker("ctrl+Return")
    office.expect((first, YILMAZ))

    second, other = strange("clerk@court.example"), strange("judge@court.example")
    office.dovecot.deliver("INBOX", [other, second])
    office.expect((second, YILMAZ), (other, "INBOX"))
    wait_for(lambda: user.toolbar_button() == ["", "1"])
    office.show(other)
    user.pick()
    user.click("popup", "#unseen")
    user.wait_to_see("Automatic (Rule)", ".move.unseen")
    user.click("tab", ".move button")
    office.expect((second, "INBOX"))

    office.show(second)
    wait_for(lambda: user.toolbar_button() == ["", ""])
    user.pick()
    ruled, next_best, *_ = user.suggestions()
    assert (ruled["path"], ruled["confidence"], next_best["confidence"]) == (YILMAZ, "Rule", "")
    assert ruled["reason"] == "Your rule for mail from clerk@court.example"


def test_never_and_closing_take_a_folder_out_of_the_rows_but_typing_finds_it(office):
    lease, user = letter(YILMAZ), office.user
    office.deliver("INBOX", lease)

    def paths():
        return [row["path"] for row in user.suggestions()]

    for words in ("never deniz", "close"):
        user.open_picker("Inbox", message_id(lease), IMAP)
        assert user.preselected() == YILMAZ
        user.click("popup", "#rule")
        user.wait_to_see("A rule for", page="popup")
        user.screen.type(words)
        wait_for(lambda: len(paths()) == 1)
        user.screen.press("Return")
        wait_for(lambda: BERGER in paths())
        assert YILMAZ not in paths()
        user.screen.type("2026-001")
        wait_for(lambda: user.preselected() == YILMAZ)
        user.close_picker()
        wait_for(lambda: user.button_label() == "Suggest folder")

        user.open_dashboard("rules")
        user.click("tab", ".remove, .closed-folder button")
        wait_for(lambda: not user.sees("tab", ".row"))
    assert office.places(lease) == [["INBOX"]]


def test_a_rule_is_written_changed_and_exported_and_follows_its_folder(office, tmp_path):
    user, thunderbird = office.user, office.thunderbird
    office.dovecot.deliver("Appeal", [])
    thunderbird.discover(["Appeal"])
    wait_for(lambda: "Appeal" in [folder["path"] for folder in user.ask("status")["folders"]])
    user.open_dashboard("rules")
    user.click("tab", "#new")
    user.click("tab", "#rule-form .folder")
    user.screen.type("appeal\n")
    user.click("tab", "#rule-form .value")
    user.screen.type("uta")
    user.wait_to_see("Give one whole address", "#rule-form")
    user.screen.type("@Berger-Mills.example")
    user.wait_to_see(f"Elsewhere is mostly “{BERGER}”", "#rule-form")
    user.screen.press("Return")
    user.wait_to_see("Always: mail from uta@berger-mills.example", ".saved-rule")

    user.click("tab", ".edit")
    user.click("tab", "#rule-form .automatic")
    user.wait_to_see("Such mail so far", "#rule-form")
    wait_for(lambda: thunderbird.page("tab", "return !document.querySelector('.save').disabled;"))
    user.click("tab", ".save")
    user.wait_to_see("Automatic", ".saved-rule")

    thunderbird.chrome("folderAt(args[0], 'Appeal').rename('Revision', null);", IMAP)
    wait_for(lambda: [rule["folder"] for rule in user.ask("settings")["rules"]] == [f"{IMAP}://Revision"])
    thunderbird.answer_file_dialogs(backup := tmp_path / "backup.json")
    user.click("tab", "#export")
    wait_for(lambda: backup.exists() and backup.stat().st_size)
    assert [rule["value"] for rule in json.loads(backup.read_text())["settings"]["rules"]] == [
        "uta@berger-mills.example"
    ]
