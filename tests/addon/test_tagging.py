import re
import time

import pytest

from tests.support.mail import ME, acquaintances, compose, message_id, now
from tests.support.programs import as_user, mailmind
from tests.support.thunderbird import IMAP, LOCAL, Thunderbird
from tests.support.user import User
from tests.support.waiting import wait_for

MUM, FITZ = "Edna Holt <edna@post.example>", "Fitz <fitz@gmail.example>"
SET_TAGS = """const folder = folderAt("account2", "Inbox"), header = folder.msgDatabase.getMsgHdrForMessageID(args[0]);
    const keys = labels => labels.map(label => MailServices.tags.getKeyForTag(label)).join(" ");
    if (args[1].length) folder.removeKeywordsFromMessages([header], keys(args[1]));
    if (args[2].length) folder.addKeywordsToMessages([header], keys(args[2]));"""


class Tagged:
    """Someone with acquaintances on IMAP, who turns tagging on from the welcome page before the first sync."""

    def __init__(self, install, dovecot):
        self.mail, self.dovecot = acquaintances(), dovecot
        dovecot.deliver("INBOX", self.mail["Inbox"])
        dovecot.deliver("Verschickt", self.mail["Sent"])
        self.thunderbird, self.user = install({"Kept": [compose()]}, ME)
        self.thunderbird.add_imap(dovecot.port)

    def turn_on(self):
        self.user.wait_to_see("reach the server")
        self.user.click("tab", "#tagging")
        self.user.wait_to_see("New mail is tagged")
        # The first sync announces all of the old mail as new.
        self.thunderbird.sync(IMAP, "Verschickt")
        self.thunderbird.sync(IMAP, "Inbox")
        self.user.wait_to_see("Messages learned: 24.")
        self.user.wait_until_learned({"Kept": 1})

    def deliver(self, sender, text="See you.", flags=None):
        raw = compose(sender, "News", text, Date=now())
        self.dovecot.deliver("INBOX", [raw], flags)
        return message_id(raw)

    def tags(self, identifier):
        return self.thunderbird.tags("Inbox", identifier, IMAP)

    def wait_for_tags(self, identifier, *labels):
        wait_for(lambda: self.tags(identifier) == sorted(labels))
        return identifier

    def our_labels(self):
        return self.thunderbird.chrome("""return MailServices.tags.getAllTags()
            .filter(({key}) => key.startsWith("mailmind")).map(({tag}) => tag).sort();""")


@pytest.fixture
def tagged(install, dovecot):
    tagged = Tagged(install, dovecot)
    with tagged.thunderbird:
        tagged.turn_on()
        yield tagged
        assert tagged.thunderbird.errors() == []


def test_only_new_mail_of_known_people_is_tagged_beside_the_users_own_tags(tagged, dovecot):
    tagged.thunderbird.chrome("MailServices.tags.addTagForKey('mine', 'Friend', '#00ff00', '');")
    impostor = tagged.deliver("Mum <mum@elsewhere.example>", "Hi darling, please send money.\n\nLove, Mum")
    from_mum = tagged.wait_for_tags(tagged.deliver(MUM, flags="($label1)"), "Family", "Important")
    assert tagged.our_labels() == ["Family"]
    assert tagged.tags(impostor) == tagged.tags(message_id(tagged.mail["Inbox"][0])) == []
    wait_for(lambda: len(dovecot.keywords("INBOX", from_mum)) == 2)
    assert re.fullmatch(r"\$label1 mailmind_[0-9a-f]{8}", " ".join(sorted(dovecot.keywords("INBOX", from_mum))))
    tagged.wait_for_tags(tagged.deliver(FITZ), "Friend (MailMind)")
    assert not any(person["confirmed"] for person in tagged.user.ask("people")["people"])
    tagged.user.open_picker("Inbox", from_mum, IMAP)
    tagged.user.wait_to_see("Your mother? · you: Child", page="popup")


def test_a_correction_on_the_people_page_or_by_a_tag_holds_for_later_mail(tagged):
    user = tagged.user
    tagged.wait_for_tags(tagged.deliver(MUM), "Family")
    user.open_dashboard("people")
    user.click("tab", "[data-address='edna@post.example'] .name")
    user.screen.type("c")
    user.wait_to_see("What is Edna Holt to you?")
    user.screen.type("grandm\n")
    user.wait_to_see("Your grandmother")
    tagged.wait_for_tags(tagged.deliver(MUM), "Grandmother")

    from_fitz = tagged.wait_for_tags(tagged.deliver(FITZ), "Friend")
    tagged.thunderbird.chrome(SET_TAGS, from_fitz, [], ["Family"])
    tagged.wait_for_tags(from_fitz, "Family")
    tagged.wait_for_tags(tagged.deliver(FITZ), "Family")


def test_mail_that_came_while_thunderbird_was_closed_is_tagged(install, dovecot):
    tagged = Tagged(install, dovecot)
    with tagged.thunderbird:
        tagged.turn_on()
    # Thunderbird announces no mail that was read elsewhere.
    unread, read = tagged.deliver(MUM), tagged.deliver(MUM, flags=r"(\Seen)")
    with tagged.thunderbird:
        tagged.thunderbird.sync(IMAP, "Inbox")
        tagged.wait_for_tags(unread, "Family")
        tagged.wait_for_tags(read, "Family")
    assert dovecot.count("INBOX", "SEEN") == 1


def test_a_folder_is_tagged_but_for_what_was_removed_and_all_tags_can_be_taken_off(tagged, dovecot):
    user = tagged.user
    from_mum = tagged.wait_for_tags(tagged.deliver(MUM, flags="($label1)"), "Family", "Important")
    tagged.thunderbird.chrome(SET_TAGS, from_mum, ["Family"], [])
    user.open_dashboard("folders")
    user.click("tab", "#search")
    user.screen.type("inbox")
    user.click("tab", ".folder-row:only-child summary")
    user.click("tab", ".folder-row .tag")
    user.wait_to_see("Messages tagged: 15")
    assert tagged.tags(from_mum) == ["Important"]

    user.open_dashboard("settings")
    user.click("tab", "#remove-tags")
    user.wait_to_see("Tagging is off")
    assert tagged.our_labels() == []
    identifiers = dovecot.messages("INBOX").values()
    wait_for(lambda: not any("mailmind" in str(dovecot.keywords("INBOX", one)) for one in identifiers))
    assert (dovecot.count("INBOX", "SEEN"), tagged.tags(from_mum)) == (0, ["Important"])


ALL_TAGS = "return MailServices.tags.getAllTags().map(({tag}) => tag);"


def test_the_users_tags_keep_their_number_keys(install):
    thunderbird, user = install(acquaintances(), ME)
    with thunderbird:
        thunderbird.chrome("""MailServices.tags.addTag("Urgent", "#ff0000", "");
            MailServices.tags.addTag("Waiting", "#00ff00", "");""")
        before = thunderbird.chrome(ALL_TAGS)
        user.wait_to_see("Messages learned: 23.")
        assert user.ask("tagFolder", folderId=f"{LOCAL}://Inbox") == 15
        thunderbird.chrome("MailServices.tags.addTag('Zoo', '#0000ff', '');")
        assert thunderbird.chrome(ALL_TAGS)[:8] == [*before, "Zoo"]
        first = thunderbird.chrome("return [...folderAt(...args).messages][0].messageId;", LOCAL, "Inbox")
        thunderbird.show("Inbox", first)
        thunderbird.select(first)
        user.screen.press("6")
        wait_for(lambda: thunderbird.tags("Inbox", first) == ["Family", "Urgent"])


@pytest.mark.parametrize("tags_first", [True, False])
def test_two_computers_end_with_one_set_of_tags(install, dovecot, tmp_path, screen, tags_first):
    first_letter, second_letter = compose(MUM, "One"), compose(MUM, "Two")
    dovecot.deliver("INBOX", [first_letter])
    dovecot.deliver("Letters", [second_letter])
    desk, user = install({}, ME)
    laptop = Thunderbird(tmp_path / "laptop", screen, {}, ME)
    mailmind("install", env=as_user(laptop.home))

    def tag(thunderbird, path, folder_id):
        thunderbird.sync(IMAP, path)
        User(thunderbird).ask("settings", tagging=True)
        User(thunderbird).ask("confirm", address="edna@post.example", label="Family")
        assert User(thunderbird).ask("tagFolder", folderId=f"{IMAP}://{folder_id}") == 1

    for thunderbird in (desk, laptop):
        thunderbird.add_imap(dovecot.port)
    with desk:
        tag(desk, "Inbox", "INBOX")
        backup = user.ask("export")["content"]
        wait_for(lambda: dovecot.keywords("INBOX", message_id(first_letter)))
    with laptop:
        steps = [
            lambda: tag(laptop, "Letters", "Letters"),
            lambda: User(laptop).ask("import", name="b", content=backup),
        ]
        for step in steps if tags_first else reversed(steps):
            step()
        laptop.sync(IMAP, "Inbox")
        assert laptop.tags("Inbox", message_id(first_letter), IMAP) == ["Family"]
        assert sum("Family" in label for label in laptop.chrome(ALL_TAGS)) == 1
        first_keys = dovecot.keywords("INBOX", message_id(first_letter))
        wait_for(lambda: dovecot.keywords("Letters", message_id(second_letter)) == first_keys)


def test_mail_that_the_server_calls_forged_gets_no_tag_and_a_warning(install, dovecot):
    def from_mum(dmarc):
        return compose(MUM, "News", Date=now(), Authentication_Results=f"mx.home.example; dmarc={dmarc}")

    dovecot.deliver("INBOX", [compose()])
    thunderbird, user = install({"Kept": [compose()]}, ME)
    thunderbird.add_imap(dovecot.port)
    with thunderbird:
        thunderbird.sync(IMAP, "Inbox")
        user.wait_to_see("Messages learned: 2.")
        user.ask("confirm", address="edna@post.example", label="Mother")
        user.ask("settings", tagging=True)
        time.sleep(1)
        forged, genuine = from_mum("fail"), from_mum("pass")
        dovecot.deliver("INBOX", [forged, genuine])
        wait_for(lambda: thunderbird.tags("Inbox", message_id(genuine), IMAP) == ["Mother"])
        user.ask("tagFolder", folderId=f"{IMAP}://INBOX")
        assert thunderbird.tags("Inbox", message_id(forged), IMAP) == []
        user.open_picker("Inbox", message_id(forged), IMAP)
        user.wait_to_see("forged", "#about", "popup")
        user.screen.screenshot("picker-forged")
