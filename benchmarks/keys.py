"""Counts the key presses and clicks that empty an Inbox of 500 messages correctly.

usage: python -m benchmarks.keys FILING_CORPUS HELD_OUT_DIRECTORY

The presses are counted, not made: suggestions come from the host's code and search results from the add-on's. All
folders exist from the start, and a shortcut counts as one press.
"""

import json
import re
import subprocess
import sys

from benchmarks.accuracy import hold_out, print_row
from benchmarks.fit_ranker import mailboxes
from mailmind.assistant import Assistant
from mailmind.bundle import EXTENSION
from mailmind.choosing import Mailbox, mail_from_disk
from mailmind.evaluation import in_date_order
from mailmind.filing.folder import Folder
from mailmind.store.records import features_of

WAITING = 500
_TYPING = """const {Search} = await import(process.argv[1]), paths = JSON.parse(process.argv[2]);
const search = new Search(paths, path => path);
console.log(JSON.stringify(Object.fromEntries(paths.map(path => [path, Math.min(...[...path].map(
    (_, last) => last + 1 + search.find(path.slice(0, last + 1)).indexOf(path)))]))));"""


def addon_constant(file, name):
    return float(re.search(rf"^const {name} = (.+);", (EXTENSION / file).read_text("utf-8"), re.MULTILINE)[1])


_CONFIDENT = addon_constant("background/features/suggesting.js", "CONFIDENT")


def typing_costs(paths):
    """The fewest letters and arrows that select each folder."""
    search = (EXTENSION / "common/search.js").as_uri()
    command = ["node", "--input-type=module", "--eval", _TYPING, search, json.dumps(paths)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def unique_prefix(path, paths):
    others = [other.lower() for other in paths if other != path]
    lengths = range(1, len(path) + 1)
    return next((n for n in lengths if not any(other.startswith(path[:n].lower()) for other in others)), len(path))


def count(mailbox):
    filed = list(in_date_order(Mailbox(mailbox).filed()))
    paths = sorted({one.folder for one in filed})
    assistant, typing = Assistant(None), typing_costs(paths)
    assistant.folders.set_folders([Folder(path, path) for path in paths])
    for path in paths:
        assistant.learning.learn(path, [mail_from_disk(one.raw) for one in filed[:-WAITING] if one.folder == path])
    assistant.settle()

    def ranked(one):
        return [
            (folder.path, probability)
            for folder, probability in next(assistant.suggesting.score([features_of(one.message)])).best(5)
        ]

    def choose(one, rows):
        """In an open list, with Enter."""
        return 1 + min([typing[one.folder], *(at for at, (path, _) in enumerate(rows) if path == one.folder)])

    picker = 0
    for one in filed[-WAITING:]:
        rows = ranked(one)
        picker += 1 if rows[0][0] == one.folder and rows[0][1] >= _CONFIDENT else 1 + choose(one, rows)
        assistant.learning.learn(one.folder, [mail_from_disk(one.raw)])
    return picker, sum(2 + unique_prefix(one.folder, paths) for one in filed[-WAITING:])


def main(corpus, held_out):
    print_row("Mailbox", "Picker", "Shortest unique prefix")
    for mailbox in mailboxes(corpus):
        if len(in_date_order(Mailbox(mailbox).filed())) >= 2 * WAITING:
            hold_out(mailbox, held_out)
            print_row(mailbox.name, *count(mailbox))


if __name__ == "__main__":
    main(*sys.argv[1:])
