"""Someone who types a folder's name straight after the shortcut, when its letters are still Thunderbird's commands."""

import time
from contextlib import suppress
from typing import NamedTuple

from tests.support.mail import compose, message_id
from tests.support.thunderbird import LOCAL
from tests.support.waiting import wait_for

_COURT = "Registry <registry@court.example>"
# Every message of the account, wherever it is.
_STATES = """const states = {};
    for (const folder of MailServices.accounts.getAccount(args[0]).incomingServer.rootFolder.descendants) {
        for (const header of folder.noSelect || !folder.getTotalMessages(false) ? [] : folder.messages) {
            const thread = folder.msgDatabase.getThreadContainingMsgHdr(header);
            (states[header.messageId] ??= []).push({
                folder: folder.URI, starred: header.isFlagged, junk: header.getStringProperty("junkscore") == "100",
                ignored: Boolean(thread.flags & Ci.nsMsgMessageFlags.Ignored),
                tags: header.getStringProperty("keywords").split(" ").filter(MailServices.tags.isValidKey).sort()});
        }
    }
    return states;"""
_WATCH = """if (!win.typed) {
        const isPicker = target => target.classList?.contains("webextension-popup-browser");
        win.addEventListener("keydown", event => {
            if (event.altKey) win.typed = {shortcut: win.performance.now(), missed: ""};
            else if (event.key.length == 1 && !isPicker(event.target)) win.typed.missed += event.key;
        }, {capture: true, mozSystemGroup: true});
        win.addEventListener("focus", ({target}) => {
            if (isPicker(target)) win.typed.gap ??= win.performance.now() - win.typed.shortcut;
        }, true);
    }
    win.typed = {};
    tabmail.currentAbout3Pane.threadTree.table.body.focus();"""
_SELECTED = "return tabmail.currentAbout3Pane.gDBView.getSelectedMsgHdrs().map(header => header.messageId);"


class Trial(NamedTuple):
    gap_ms: float | None
    """From the shortcut until the picker has the keyboard."""
    missed: str
    """The letters that went to Thunderbird."""
    harm: set[str]
    is_still_selected: bool


def mailbox(size):
    """Each message in the Inbox has a tag of the user's own."""
    inbox = [compose(_COURT, f"Hearing {n}", X_Mozilla_Keys="$label4".ljust(70)) for n in range(size)]
    return {"Inbox": inbox} | {path: [compose()] for path in ("Clients/Anna", "Clients/Jakob", "Cases/2025-031")}


class Typist:
    def __init__(self, user, inbox, account=LOCAL):
        self.user, self.thunderbird, self.account = user, user.thunderbird, account
        self._unused = list(map(message_id, inbox))[3:-3]

    def give_family_a_number_key(self):
        """As someone who has sorted MailMind's tag to the sixth place. A tag that the user sets confirms its sender."""
        self.user.ask("confirm", address="ann@north.example", label="Family")
        self.user.ask("tagFolder", folderId=f"{LOCAL}://Clients/Anna")
        self.user.ask("confirm", address="ann@north.example", label=None)

    def states(self):
        return self.thunderbird.chrome(_STATES, self.account)

    def start(self, text, pause_ms, ms_between_letters=12):
        """Returns the id of the message that the picker is for."""
        meant = self._unused.pop()
        self.thunderbird.show("Inbox", meant, self.account)
        self.thunderbird.chrome(_WATCH)
        self.user.screen.press_and_type("alt+shift+s", pause_ms, text, ms_between_letters)
        return meant

    def trial(self, text, pause_ms, ms_between_letters=12, seconds=10):
        """The picker is left by Escape, so nothing at all may have changed."""
        before = self.states()
        meant = self.start(text, pause_ms, ms_between_letters)
        wait_for(lambda: self.thunderbird.has_page("popup"))
        time.sleep(0.7)
        with suppress(TimeoutError):
            wait_for(lambda: self.states() == before and self.thunderbird.chrome(_SELECTED) == [meant], seconds)
        after, typed = self.states(), self.thunderbird.chrome("return win.typed;")
        is_still_selected = self.thunderbird.chrome(_SELECTED) == [meant]
        self.user.close_picker()
        return Trial(typed.get("gap"), typed["missed"], _differences(before, after), is_still_selected)


def _differences(before, after):
    found = {"copies" for id_ in before if len(before[id_]) != len(after.get(id_, ()))}
    pairs = (pair for id_ in before for pair in zip(before[id_], after.get(id_, ()), strict=False))
    return found | {name for old, new in pairs for name in old if old[name] != new[name]}
