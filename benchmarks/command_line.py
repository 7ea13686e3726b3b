"""Accuracy of `mailmind train` and `mailmind suggest`, driven from outside as a script would.

usage: python -m benchmarks.command_line split FILING_CORPUS HELD_OUT_DIRECTORY
       python -m benchmarks.command_line replay FILING_CORPUS HELD_OUT_DIRECTORY STEP

`split` trains on the oldest 80% and asks about the rest, beside ifile. `replay` follows the filing
protocol, beside `mailmind evaluate`.
"""

import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.accuracy import hold_out, print_row
from benchmarks.fit_ranker import mailboxes
from benchmarks.peers import Ifile
from mailmind.choosing import Mailbox
from mailmind.demo.profile import write_mbox_tree
from mailmind.evaluation import Outcome, Score, in_date_order, outcomes_of
from tests.support.programs import mailmind, mailmind_json


class CommandLine:
    def __init__(self):
        self._directory = tempfile.TemporaryDirectory()
        self._root, self._mailbox = Path(self._directory.name), {}
        self._environment = os.environ | {"MAILMIND_HOME": str(self._root / "data")}

    def learn(self, filed):
        for one in filed:
            self._mailbox.setdefault(one.folder, []).append(one.raw)
        write_mbox_tree(self._root / "mail", self._mailbox)
        mailmind("train", self._root / "mail", env=self._environment)

    def guess(self, asked):
        files = [self._root / f"{number}.eml" for number in range(len(asked))]
        for file, one in zip(files, asked, strict=True):
            file.write_bytes(one.raw)
        results = mailmind_json("suggest", *files, env=self._environment)
        return [[(folder["path"], folder["probability"]) for folder in result["folders"]] for result in results]


def split(held_out, mailbox):
    hold_out(mailbox, held_out)
    filed = in_date_order(Mailbox(mailbox).filed())
    old, new = filed[: len(filed) * 4 // 5], filed[len(filed) * 4 // 5 :]
    figures = []
    for method in (CommandLine(), Ifile()):
        method.learn(old)
        score = Score([Outcome(one.folder, guesses) for one, guesses in zip(new, method.guess(new), strict=True)])
        figures += [score.top(1), score.top(3)]
    return figures


def stepwise(held_out, step, mailbox):
    hold_out(mailbox, held_out)
    score = Score(list(outcomes_of(CommandLine(), in_date_order(Mailbox(mailbox).filed()), int(step))))
    (inside,) = mailmind_json("evaluate", mailbox, "--step", step)
    return [score.top(1), score.top(3), inside["top1"], inside["top3"]]


def main(mode, corpus, *options):
    measure, other = {"split": (split, "ifile"), "replay": (stepwise, "evaluate")}[mode]
    print_row("Mailbox", "suggest top-1", "suggest top-3", f"{other} top-1", f"{other} top-3")
    with ProcessPoolExecutor() as pool:
        rows = list(pool.map(partial(measure, *options), mailboxes(corpus)))
    for mailbox, row in zip(mailboxes(corpus), rows, strict=True):
        print_row(mailbox.name, *row)
    print_row("Mean", *map(mean, zip(*rows, strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
