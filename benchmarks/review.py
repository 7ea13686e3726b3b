"""Review in real Thunderbird.

usage: python -m benchmarks.review ticked MAILBOX   its newest 500 wait in the Inbox, and all that is ticked is filed
       python -m benchmarks.review household COUNT  invented mail with no folder is sorted by keys, and brought back
"""

import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

from benchmarks.speed.thunderbird import WATCH_PAUSES, say_pauses
from benchmarks.speed.timing import say
from mailmind.choosing import Mailbox
from mailmind.demo.profile import add_preferences
from mailmind.evaluation import in_date_order
from tests.support.households import letters_home, piled_up_inbox
from tests.support.mail import ME
from tests.support.programs import as_user, mailmind
from tests.support.screen import Screen
from tests.support.thunderbird import LOCAL, Thunderbird
from tests.support.user import User
from tests.support.waiting import wait_for

_WAITING, _PATIENCE = 500, 1200
_IDS = "return [...folderAt(...args).messages].map(message => message.messageId);"


@contextmanager
def learned(mailbox):
    """All of the Inbox has been read by its owner."""
    count = sum(map(len, mailbox.values()))
    with Screen() as screen, tempfile.TemporaryDirectory() as home:
        thunderbird = Thunderbird(Path(home), screen, mailbox, ME)
        thunderbird.mark_all_read("Inbox")
        # Five minutes after its start, Thunderbird stops to apply every folder's retention policy.
        add_preferences(thunderbird.profile, {"mail.purge.timer_interval": 600})
        mailmind("install", env=as_user(thunderbird.home))
        user = User(thunderbird)
        with thunderbird:
            until(lambda: not user.sees("tab", "#progress") and count_learned(user) == count)
            yield user


def count_learned(user):
    """By folder, because the total counts the copies of a message once."""
    return sum(folder["messages"] - folder["provisional"] for folder in user.ask("status")["folders"])


def until(test):
    """It looks seldom, because looking takes Thunderbird's time."""
    return wait_for(lambda: time.sleep(0.25) or test(), _PATIENCE)


def ticked(path):
    filed = list(in_date_order(Mailbox(Path(path)).filed()))
    mailbox = defaultdict(list)
    for number, one in enumerate(filed):
        mailbox[one.folder if number < len(filed) - _WAITING else "Inbox"].append(one.raw)
    belongs_in = {one.message.message_id: one.folder for one in filed[-_WAITING:]}
    with learned(mailbox) as user:
        user.open_dashboard("review")
        until(lambda: "Unread and starred" in user.sees("tab", "#count"))
        user.screen.screenshot("review-ticked")
        say("The page", f"{user.sees('tab', '#sure')} Groups: {list(user.review_groups())}")
        count = int(user.sees("tab", "#accept-sure").rpartition(" ")[2])
        user.click("tab", "#accept-sure")
        until(lambda: user.thunderbird.count("Inbox") == _WAITING - count)
        places = {id_: path for path in mailbox for id_ in user.thunderbird.chrome(_IDS, LOCAL, path)}
    right = sum(places[id_] == folder for id_, folder in belongs_in.items())
    say("Moved", f"{count}, of which {right} ({right / count:.1%}) where their owner put them")


def household(count):
    count = int(count)
    with learned({"Inbox": [raw for _, raw in piled_up_inbox(count)], "Sent": letters_home()}) as user:
        thunderbird, began = user.thunderbird, time.perf_counter()
        thunderbird.chrome(WATCH_PAUSES)
        user.click("tab", "#sort")
        until(lambda: user.sees("tab", ".proposed"))
        say("From the end of learning to proposals", f"{time.perf_counter() - began:.1f} s")
        user.screen.screenshot("review-household")
        presses = 0
        while "New folder" in (user.focused() or ""):
            user.screen.press("Return")
            presses += 1
            time.sleep(0.5)
        until(lambda: len(user.ask("log")["entries"]) == presses and not user.sees("tab", "#moving"))
        share = 1 - thunderbird.count("Inbox") / count
        say("Sorted", f"{share:.1%} with one click and {presses} keys, in {time.perf_counter() - began:.0f} s")
        say_pauses(thunderbird, "sorting")

        began = time.perf_counter()
        user.screen.press(*["ctrl+z"] * presses)
        until(lambda: thunderbird.count("Inbox") == count)
        say("All brought back", f"{time.perf_counter() - began:.0f} s")
        say_pauses(thunderbird, "bringing it back")
        say("Errors", thunderbird.errors())


if __name__ == "__main__":
    {"ticked": ticked, "household": household}[sys.argv[1]](sys.argv[2])
