"""A real mailbox in real Thunderbird: its newest messages wait in the Inbox, and are filed oldest first.

usage: python -m benchmarks.in_thunderbird MAILBOX [HELD_OUT_DIRECTORY]

Each is filed where its owner put it: by Enter if that is the first row, and otherwise by hand.
Set SCREENSHOTS to a directory to keep pictures.
"""

import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.accuracy import hold_out
from mailmind.choosing import Mailbox
from mailmind.evaluation import in_date_order
from tests.support.screen import Screen
from tests.support.thunderbird import LOCAL, Thunderbird
from tests.support.user import User
from tests.support.waiting import wait_for

WAITING = 50
_MOVE = """const folder = folderAt(args[0], args[1]);
    tabmail.currentAbout3Pane.commandController.doCommand("cmd_moveMessage", folder);"""


def main(mailbox, held_out=None):
    if held_out:
        hold_out(Path(mailbox), held_out)
    filed = in_date_order(Mailbox(Path(mailbox)).filed())
    old, waiting = filed[:-WAITING], filed[-WAITING:]
    folders = {"Inbox": [one.raw for one in waiting]}
    for one in old:
        folders.setdefault(one.folder, []).append(one.raw)
    owner = Counter(address for one in old for address in one.message.recipients).most_common(1)[0][0]

    with tempfile.TemporaryDirectory() as home, Screen() as screen:
        thunderbird = Thunderbird(home, screen, folders, owner)
        thunderbird.environment |= {"MAILMIND_RANKER": os.environ.get("MAILMIND_RANKER", "")}
        user = User(thunderbird)
        user.install_in_used_profile()
        with thunderbird:
            user.turn_on()
            began = time.monotonic()
            user.wait_until_learned(Counter(one.folder for one in old), 3600)
            print(f"Learned {len(old)} messages in {time.monotonic() - began:.1f} s")
            screen.screenshot("mailbox-dashboard")

            places = [_file(user, one, number, one.folder in folders) for number, one in enumerate(waiting)]
            print(f"Of {WAITING}: first row {places.count(0)}, top three {sum(p in (0, 1, 2) for p in places)}")
            print(f"Bound for a folder that did not exist yet: {sum(one.folder not in folders for one in waiting)}")
            print("Script errors:", thunderbird.errors())


def _file(user, filed, number, existed):
    """Returns the row in which the right folder stood, or None."""
    thunderbird, left = user.thunderbird, WAITING - number - 1
    user.open_picker("Inbox", filed.message.message_id)
    paths = [row["path"] for row in user.suggestions()]
    if number % 10 == 0:
        user.screen.screenshot(f"mailbox-{number}")
    user.close_picker("Return" if paths[0] == filed.folder else "Escape")
    if paths[0] != filed.folder:
        if not existed:
            create = "if (!folderAt(...args)) folderAt(args[0], 'Inbox').parent.createSubfolder(args[1], null);"
            thunderbird.chrome(create, LOCAL, filed.folder)
        thunderbird.chrome(_MOVE, LOCAL, filed.folder)
    wait_for(lambda: len(thunderbird.subjects("Inbox")) == left)
    return paths.index(filed.folder) if filed.folder in paths else None


if __name__ == "__main__":
    main(*sys.argv[1:])
