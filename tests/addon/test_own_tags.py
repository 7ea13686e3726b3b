"""Someone who sorts by tags, with Dovecot. The tests share one Thunderbird."""

import time

import pytest

from tests.support.dovecot import Dovecot
from tests.support.mail import ME, compose, message_id
from tests.support.tags import about, history
from tests.support.thunderbird import IMAP, Thunderbird
from tests.support.user import User
from tests.support.waiting import wait_for

DEFINE = """MailServices.tags.addTagForKey("invoice", "Invoice", "#AA3300", "");
    MailServices.tags.addTagForKey("travel", "Trips <b>", "#0033AA", "");"""
FORGOTTEN = [about("travel", days=200 + n) for n in range(3)]
INVOICE = ".own-tag[data-key=invoice]"


class Desk:
    def __init__(self, user, dovecot):
        self.user, self.thunderbird, self.dovecot = user, user.thunderbird, dovecot

    def receive(self, raw):
        self.dovecot.deliver("INBOX", [raw])
        self.thunderbird.sync(IMAP, "Inbox")
        self.thunderbird.show("Inbox", message_id(raw), IMAP)
        self.thunderbird.select(message_id(raw))
        return raw

    def tags(self, raw, folder="INBOX"):
        """As the server has them. None if the message is not there."""
        is_there = message_id(raw) in self.dovecot.messages(folder).values()
        return (
            {"invoice", "travel", "$label4"} & set(self.dovecot.keywords(folder, message_id(raw))) if is_there else None
        )

    def counts(self, key):
        (tag,) = (tag for tag in self.user.ask("count_tags")["tags"] if tag["key"] == key)
        return tag["messages"], tag["added"], tag["refused"]


@pytest.fixture(scope="module")
def shared_desk(tmp_path_factory, screen):
    with Dovecot() as dovecot:
        dovecot.deliver("INBOX", FORGOTTEN)
        for topics, raw in history(90):
            dovecot.deliver("INBOX", [raw], f"({' '.join(topics)})")
        dovecot.deliver("Accounts", [compose()])
        thunderbird = Thunderbird(tmp_path_factory.mktemp("desk"), screen, {}, ME)
        thunderbird.install()
        thunderbird.add_imap(dovecot.port)
        with thunderbird:
            thunderbird.chrome(DEFINE)
            for path in ("Inbox", "Accounts"):
                thunderbird.sync(IMAP, path)
            desk = Desk(User(thunderbird), dovecot)
            desk.user.wait_to_see("Messages learned: 94.")
            wait_for(lambda: not any(folder["provisional"] for folder in desk.user.ask("status")["folders"]))
            desk.user.ask("retrain")
            desk.user.wait_to_see("Retraining is done")
            yield desk


@pytest.fixture
def desk(shared_desk):
    yield shared_desk
    if shared_desk.thunderbird.has_page("popup"):
        shared_desk.user.close_picker()
    assert shared_desk.thunderbird.errors() == []


def test_a_key_sets_a_likely_tag_and_takes_it_back_and_enter_files_the_tagged_message(desk):
    user, raw = desk.user, desk.receive(about("invoice", "travel"))
    user.pick()
    user.wait_to_see("Trips <b>", "#options", "popup")
    user.screen.screenshot("picker-tags")
    user.screen.press("ctrl+j", "ctrl+k")
    wait_for(lambda: desk.tags(raw) == {"invoice", "travel"})
    user.click("popup", "#tag-invoice")
    wait_for(lambda: desk.tags(raw) == {"travel"})
    user.screen.type("accounts\n")
    wait_for(lambda: desk.tags(raw, "Accounts") == {"travel"})


def test_any_tag_is_found_by_typing_alone_or_before_a_folder_and_is_learned(desk):
    user, first = desk.user, desk.receive(about())
    # So soon after the shortcut, a tag could pass for the work of a stray key.
    user.pick()
    user.screen.type("#to\n")
    user.wait_for_picker_to_close()
    time.sleep(1)
    wait_for(lambda: desk.tags(first) == {"$label4"})

    second = desk.receive(about())
    user.search("alt+shift+s", "#to do")
    user.screen.screenshot("picker-tag-search")
    user.screen.press("ctrl+Return")
    user.screen.type("accounts\n")
    wait_for(lambda: desk.tags(second, "Accounts") == {"$label4"})
    wait_for(lambda: desk.counts("$label4") == (2, 0, 0))


def test_a_tag_is_learned_from_old_mail_set_on_new_mail_removed_and_not_put_back(desk):
    user, thunderbird = desk.user, desk.thunderbird
    user.open_dashboard("tags")
    user.wait_to_see("you gave 100% this tag", INVOICE)
    user.click("tab", f"{INVOICE} .automatic")
    wait_for(lambda: user.ask("settings")["automatic_tags"])
    user.screen.screenshot("tags")
    time.sleep(1)
    given, *_ = desk.counts("invoice")

    trip, raw = desk.receive(about("travel")), desk.receive(about("invoice"))
    wait_for(lambda: desk.tags(raw) == {"invoice"})
    assert (desk.tags(trip), desk.counts("invoice")) == (set(), (given, 1, 0))
    number = thunderbird.chrome("return MailServices.tags.getAllTags().findIndex(({key}) => key == 'invoice') + 1;")
    user.screen.press(str(number))
    wait_for(lambda: desk.tags(raw) == set() and desk.counts("invoice") == (given, 1, 1))

    # Another client moves it away and back, so that Thunderbird announces it as new.
    for source, destination in (("INBOX", "Accounts"), ("Accounts", "INBOX")):
        (uid,) = (uid for uid, id_ in desk.dovecot.messages(source).items() if id_ == message_id(raw))
        desk.dovecot.move(source, uid, destination)
        for path in ("Accounts", "Inbox"):
            thunderbird.sync(IMAP, path)
    later = desk.receive(about("invoice"))
    wait_for(lambda: desk.tags(later) == {"invoice"})
    assert desk.tags(raw) == set()
    user.ask("settings", automatic_tags={"invoice": False})


def test_old_mail_is_tagged_after_a_preview_and_that_can_be_undone(desk):
    user = desk.user
    user.open_dashboard("tags")
    user.click("tab", ".own-tag[data-key=travel] .old")
    user.wait_to_see("Tag the ticked")
    user.screen.screenshot("tagging")
    assert [desk.tags(raw) for raw in FORGOTTEN] == [set()] * 3
    user.click("tab", "#apply")
    wait_for(lambda: [desk.tags(raw) for raw in FORGOTTEN] == [{"travel"}] * 3)
    user.click("tab", "#undo")
    wait_for(lambda: [desk.tags(raw) for raw in FORGOTTEN] == [set()] * 3)
    wait_for(lambda: desk.counts("travel")[1:] == (0, 0))
    assert desk.dovecot.count("INBOX", "UNDELETED KEYWORD travel") == 30
