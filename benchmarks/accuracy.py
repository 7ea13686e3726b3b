"""The filing protocol on every mailbox of a corpus, for MailMind and its peers.

usage: python -m benchmarks.accuracy CORPUS HELD_OUT_DIRECTORY STEP [METHOD...]

A method is `sender`, `ifile`, `centroids`, `svm`, or anything that `mailmind evaluate --model` takes.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.fit_ranker import mailboxes
from mailmind import evaluation
from mailmind.choosing import Mailbox

_PEERS = {"ifile": "Ifile", "centroids": "Centroids", "svm": "LinearSvm"}


def hold_out(mailbox, directory):
    """From now on, MailMind uses the ranker that was fitted without this mailbox."""
    os.environ["MAILMIND_RANKER"] = str(Path(directory, f"{mailbox.name}.json").absolute())


def score_mailbox(name, held_out, step, mailbox):
    hold_out(mailbox, held_out)
    if name in _PEERS:
        from benchmarks import peers

        method = getattr(peers, _PEERS[name])()
    else:
        method = evaluation.method_named(name, order_only=True)
    filed = evaluation.in_date_order(Mailbox(mailbox).filed())
    return evaluation.Score(list(evaluation.outcomes_of(method, filed, step)))


def print_row(*cells):
    print(
        "|",
        " | ".join(f"{100 * cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


def main(corpus, held_out, step, *methods):
    found = mailboxes(corpus)
    names = [mailbox.name for mailbox in found]
    print_row("Method", "Top-1", "Top-3", *names)
    with ProcessPoolExecutor() as pool:
        for name in methods or ("sender", *_PEERS, "default"):
            scores = list(pool.map(partial(score_mailbox, name, held_out, int(step)), found))
            means = (mean(score.top(rank) for score in scores) for rank in (1, 3))
            print_row(
                name,
                *(f"{100 * share:.2f}" for share in means),
                *(f"{100 * s.top(1):.1f} / {100 * s.top(3):.1f}" for s in scores),
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
