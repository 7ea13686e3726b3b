"""How soon MailMind is useful after its installation, in real Thunderbird.

usage: python -m benchmarks.first_learning local|imap REAL_MAILBOX OLDER_MAILBOX

The real mailbox is the newest mail, and its newest messages wait in the Inbox. The older mailbox must be older, and
share no text with it. The final figure is that of `mailmind train` on the same mail.
"""

import os
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

from benchmarks.speed.thunderbird import WATCH_PAUSES, say_pauses
from benchmarks.speed.timing import say
from mailmind.choosing import Mailbox
from mailmind.demo.profile import add_preferences, write_mbox_tree
from mailmind.evaluation import in_date_order
from tests.support.dovecot import Dovecot
from tests.support.mail import ME
from tests.support.programs import as_user, mailmind, mailmind_json
from tests.support.screen import Screen
from tests.support.thunderbird import IMAP, Thunderbird
from tests.support.user import User
from tests.support.waiting import wait_for

_ASKED, _SECONDS = 300, 30


def gathered(real, older):
    """Messages by folder, and those that are asked about. Folders get plain names, which any server takes."""
    filed = list(in_date_order(Mailbox(real).filed()))
    mailbox = defaultdict(list, {folder.key: list(folder.messages()) for folder in Mailbox(older).filed()})
    for one in filed[:-_ASKED]:
        mailbox[plain(one.folder)].append(one.raw)
    return {plain(path): raws for path, raws in mailbox.items()} | {
        "Inbox": [one.raw for one in filed[-_ASKED:]]
    }, filed[-_ASKED:]


def plain(path):
    return "".join(letter if letter.isascii() and letter.isalnum() else "-" for letter in path)


def top1(asked, scratch, env):
    files = [scratch / f"{number}.eml" for number in range(len(asked))]
    for file, one in zip(files, asked, strict=True):
        file.write_bytes(one.raw)
    results = mailmind_json("suggest", *files, env=env)
    firsts = (result["folders"][0]["path"] if result["folders"] else None for result in results)
    return sum(first == plain(one.folder) for first, one in zip(firsts, asked, strict=True)) / len(asked)


def early_top1(user, asked):
    """Learning is paused, so that the questions do not give it more time."""
    ask = """const request = Object.assign(new window.Object(), {command: "suggest", details: new window.Object()});
        const query = Object.assign(new window.Object(), {folderId: args[1], headerMessageId: args[0]});
        request.details.headers = (await messenger.messages.query(query)).messages;
        return (await messenger.runtime.sendMessage(request)).result?.folders[0]?.path;"""
    inbox = max(
        (one for one in user.ask("status")["folders"] if one["role"] == "inbox"), key=lambda one: one["messages"]
    )
    firsts = (user.thunderbird.page("tab", ask, one.message.message_id, inbox["key"]) for one in asked)
    return sum(first == plain(one.folder) for first, one in zip(firsts, asked, strict=True)) / len(asked)


def main(kind, real, older):
    mailbox, asked = gathered(Path(real), Path(older))
    with ExitStack() as stack:
        scratch, screen = Path(stack.enter_context(tempfile.TemporaryDirectory())), stack.enter_context(Screen())
        thunderbird = Thunderbird(scratch / "home", screen, mailbox if kind == "local" else {}, ME)
        # Five minutes after its start, Thunderbird stops to apply every folder's retention policy.
        add_preferences(thunderbird.profile, {"mail.purge.timer_interval": 600, "extensions.autoDisableScopes": 3})
        if kind == "imap":
            dovecot = stack.enter_context(Dovecot())
            for path, raws in mailbox.items():
                dovecot.pour(path.replace("Inbox", "INBOX"), raws)
            thunderbird.add_imap(dovecot.port, offline_download=False)
        with thunderbird:
            for path, raws in mailbox.items() if kind == "imap" else ():
                thunderbird.sync(IMAP, path)
                wait_for(lambda path=path, raws=raws: thunderbird.count(path, IMAP) == len(raws), 600)
        mailmind("install", env=as_user(thunderbird.home))

        user = User(thunderbird)
        with thunderbird:
            thunderbird.chrome(WATCH_PAUSES)
            user.turn_on()
            time.sleep(_SECONDS)
            user.ask("setLearning", learning="paused")
            say_pauses(thunderbird, "learning")
            folders = user.ask("status")["folders"]
            listed, unread = (sum(folder[count] for folder in folders) for count in ("messages", "provisional"))
            say(
                f"After {_SECONDS} s",
                f"{listed:,} of {sum(map(len, mailbox.values())):,} listed, {listed - unread:,} read",
            )
            say(f"Top-1 of {len(asked)} then", f"{early_top1(user, asked):.1%}")

        write_mbox_tree(scratch / "mail", mailbox)
        environment = os.environ | {"MAILMIND_HOME": str(scratch / "data")}
        mailmind("train", scratch / "mail", env=environment)
        say("Top-1 in the end", f"{top1(asked, scratch, env=environment):.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
