"""Filing on send, through a real SMTP server."""

import time

import pytest

from tests.support.office import BERGER, YILMAZ, letter, strange
from tests.support.thunderbird import IMAP, LOCAL
from tests.support.waiting import wait_for
from tests.support.writer import Writer


@pytest.fixture
def writer(office):
    writer = Writer(office)
    yield writer
    writer.discard()


def reply_to_a_lease(office, writer, **settings):
    lease = letter(YILMAZ)
    office.user.ask("settings", **settings)
    office.deliver("INBOX", lease)
    writer.reply(lease)
    return lease


def test_a_reply_is_filed_with_no_key_once_that_is_turned_on_and_not_before(office, writer):
    lease = reply_to_a_lease(office, writer)
    writer.wait_for_label("File in 2026-001?")
    unfiled = writer.send()

    office.user.open_dashboard("settings")
    office.user.click("tab", "[name=file_on_send]")
    wait_for(lambda: office.user.ask("settings")["file_on_send"])
    writer.reply(lease)
    writer.wait_for_label("→ 2026-001")
    sent = writer.send()
    office.expect((sent, "Sent", YILMAZ), (unfiled, "Sent"), (lease, "INBOX"))

    office.screen.press("alt+shift+z")
    office.expect((sent, "Sent"))


def test_the_picker_changes_the_folder_and_takes_the_answered_message_along(office, writer):
    lease = reply_to_a_lease(office, writer, move_sent=True)
    office.user.pick()
    assert office.user.preselected() == YILMAZ
    office.user.click("popup", "#answered")
    office.screen.type("2026-007")
    wait_for(lambda: office.user.preselected() == BERGER)
    count = len(office.smtp.envelopes)
    # To the window behind the picker, this key means Send.
    office.user.close_picker("ctrl+Return")
    writer.wait_for_label("→ 2026-007")
    assert len(office.smtp.envelopes) == count
    sent = writer.send()
    office.expect((sent, BERGER), (lease, BERGER))

    office.screen.press("alt+shift+z")
    office.expect((sent, "Sent"), (lease, "INBOX"))


def test_a_new_message_is_placed_by_its_recipients_and_text_and_can_be_left_unfiled(office, writer):
    office.user.ask("settings", file_on_send=True)
    writer.begin()
    writer.wait_for_label("File in…")
    office.screen.type("uta@berger-mills.example\n\nEstate 2026-007\nThe heirs have met about the will.")
    writer.wait_for_label("→ 2026-007")
    office.user.pick()
    office.screen.press("Up")
    office.user.close_picker("Return")
    writer.wait_for_label("Do not file")
    sent = writer.send()
    time.sleep(1)
    office.expect((sent, "Sent"))


def test_with_the_host_frozen_mail_is_sent_and_filed_as_its_window_showed(office, writer):
    lease = reply_to_a_lease(office, writer, file_on_send=True, file_answered=True)
    writer.wait_for_label("→ 2026-001")
    odd = strange()
    office.deliver("INBOX", odd)
    with office.thunderbird.frozen_host():
        office.expect((writer.send(), "Sent", YILMAZ), (lease, YILMAZ))
        writer.reply(odd)
        office.expect((writer.send(), "Sent"), (odd, "INBOX"))


def test_with_its_folder_deleted_meanwhile_it_is_sent_and_stays_in_sent(office, writer):
    thunderbird = office.thunderbird
    lease = reply_to_a_lease(office, writer, move_sent=True, file_answered=True)
    office.user.search("alt+shift+s", "Local Folders/Doomed")
    office.screen.press("Down", "Return")
    writer.wait_for_label("→ Doomed")
    thunderbird.chrome("folderAt(args[0], 'Doomed').deleteSelf(null);", LOCAL)
    sent = writer.send()
    wait_for(lambda: any("sent but not filed" in words for words in office.user.notifications()))
    office.expect((sent, "Sent"), (lease, "INBOX"))
    assert thunderbird.subjects("Trash/Doomed") == []


def test_the_text_of_a_draft_that_could_be_encrypted_is_not_used(office, writer):
    certificate = 'MailServices.accounts.getIdentity("id2").setUnicharAttribute("encryption_cert_name", args[0]);'
    reasons = []
    for name in ("Robin's certificate", ""):
        office.thunderbird.chrome(certificate, name)
        writer.begin()
        office.screen.type("zed@far.example\n\nEstate 2026-007\nThe heirs have met.")
        wait_for(
            lambda: "heirs have met." in writer.chrome("return writing.GetCurrentEditor().document.body.textContent;")
        )
        office.user.pick()
        reasons.append("2026-007" in " ".join(row["reason"] for row in office.user.suggestions()))
        office.user.close_picker()
        writer.discard()
    assert reasons == [False, True]


def test_send_later_is_filed_when_it_has_been_sent_also_after_a_restart(office, writer):
    thunderbird = office.thunderbird
    reply_to_a_lease(office, writer, file_on_send=True)
    writer.wait_for_label("→ 2026-001")
    filed = office.dovecot.count(YILMAZ)
    writer.close_with("ctrl+shift+Return")
    wait_for(lambda: thunderbird.subjects("Unsent Messages"))
    time.sleep(1)
    thunderbird.restart()
    assert office.dovecot.count(YILMAZ) == filed
    thunderbird.sync(IMAP, "Inbox")
    office.user.open_dashboard()
    sent = writer.when_sent(lambda: thunderbird.chrome("win.SendUnsentMessages();"))
    office.expect((sent, "Sent", YILMAZ))
