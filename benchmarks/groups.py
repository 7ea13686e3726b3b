"""The groups protocol: each mailbox is poured into one Inbox, and `mailmind groups` proposes folders for it.

usage: python -m benchmarks.groups CORPUS [--names]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean

from benchmarks.accuracy import print_row
from benchmarks.fit_ranker import mailboxes
from mailmind.choosing import Mailbox
from mailmind.demo.profile import write_mbox_tree
from mailmind.evaluation import in_date_order
from tests.support.programs import mailmind_json


def measure(mailbox, shows_names):
    """The net share, the share that is in a group, and the share of that which is in its group's usual folder."""
    filed = list(in_date_order(Mailbox(mailbox).filed()))
    folder_of = {one.message.message_id: one.folder for one in filed}
    with tempfile.TemporaryDirectory() as poured:
        write_mbox_tree(Path(poured), {"Inbox": [one.raw for one in filed]})
        groups = mailmind_json("groups", poured, "--limit", 30)
    grouped = right = 0
    for group in groups:
        ((folder, count),) = Counter(map(folder_of.get, group["messages"])).most_common(1)
        grouped, right = grouped + len(group["messages"]), right + count
        if shows_names:
            print(f"  {count:4} of {len(group['messages']):4} in {folder}: {group['name']} ({group['reason']})")
    return (2 * right - grouped) / len(filed), grouped / len(filed), right / max(grouped, 1)


def main(corpus, *options):
    print_row("Mailbox", "Net share", "In a group", "Of those, right")
    results = []
    for mailbox in mailboxes(corpus):
        results.append(measure(mailbox, "--names" in options))
        print_row(mailbox.name, *results[-1])
    print_row("Mean", *map(mean, zip(*results, strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
