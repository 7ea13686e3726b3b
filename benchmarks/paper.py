"""The address network alone, as in the paper: the first 100 messages of each folder teach, and the rest test.

usage: python -m benchmarks.paper [FILING_CORPUS]

The paper's mail is not public, so its five kinds of folder are model-written here from its description.
From the corpus come each mailbox's five largest folders, of which at most half teach.
"""

import random
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from benchmarks.accuracy import print_row
from benchmarks.fit_ranker import mailboxes
from mailmind.choosing import Mailbox
from mailmind.evaluation import in_date_order
from mailmind.ranking.network.address_network import AddressNetwork, Example
from mailmind.ranking.network.design import Design

_TEACHING, _SEEDS = 100, 5
PAIRS = (("university", "company"), ("university", "abroad"), ("university", "country"))


def invented_folders(seed):
    choose = random.Random(seed)

    def word():
        return "".join(choose.choices("abcdefghijklmnopqrstuvwxyz", k=choose.randint(4, 8)))

    def mail(*groups):
        """Each group is a share of the mail, a number of people, and their servers. A few people write most."""
        senders = []
        for share, people, servers in groups:
            addresses = [f"{word()}@{choose.choice(servers)}" for _ in range(people)]
            senders += choose.choices(addresses, [1 / (rank + 1) for rank in range(people)], k=round(300 * share))
        return choose.sample(senders, len(senders))

    def servers(country, count=15):
        return [f"{word()}.{country}" for _ in range(count)]

    campus, firm = f"{word()}.ca", f"{word()}.com"
    main_host = f"{word()}.{campus}"
    return {
        "university": mail((0.5, 25, [main_host]), (0.43, 25, servers(campus, 5)), (0.07, 8, servers("ca"))),
        "company": mail((1, 25, servers(firm, 4))),
        "abroad": mail((0.65, 1, servers("de")), (0.25, 10, servers("de")), (0.1, 4, servers("org"))),
        "country": mail((0.88, 30, servers("ca")), (0.12, 3, servers("de"))),
        "digest": mail((1, 3, [f"{word()}.{word()}.com"])),
    }


def corpus_folders(mailbox):
    filed = in_date_order(Mailbox(mailbox).filed())
    largest = Counter(one.folder for one in filed).most_common(5)
    return {path: [one.message.sender for one in filed if one.folder == path] for path, _ in largest}


def _divide(folders):
    teaching, testing = [], []
    for number, senders in enumerate(folders.values()):
        cut = min(_TEACHING, len(senders) // 2)
        teaching += [Example(sender, number) for sender in senders[:cut]]
        testing += [Example(sender, number) for sender in senders[cut:]]
    # The paper does not give its order. Folder by folder, a network would know only the last.
    random.Random(0).shuffle(teaching)
    return teaching, testing


def _right(network, examples):
    count = len(network.outputs)
    return float(
        np.mean([network.predict([example.address], count).argmax() == example.folder for example in examples])
    )


def accuracy(name, folders):
    teaching, testing = _divide(folders)
    network = AddressNetwork.untrained(Design.named(name)).fitted(teaching)
    return [_right(network, teaching), _right(network, testing)]


def extraction(name, folders):
    teaching, testing = _divide(folders)
    before = AddressNetwork.untrained(Design.named(name)).fitted(teaching)
    contracted = before.contracted(teaching)
    stages = (before, contracted, contracted.trained(teaching))
    return [before.graph.hidden, contracted.graph.hidden, *(_right(network, testing) for network in stages)]


def main(corpus=None):
    invented = [invented_folders(seed) for seed in range(_SEEDS)]
    sets = {" + ".join(pair): [{name: folders[name] for name in pair} for folders in invented] for pair in PAIRS}
    fives = {"five invented": invented}
    if corpus:
        fives["five of the corpus"] = [corpus_folders(mailbox) for mailbox in mailboxes(corpus)]
    encodings = ("characters", "binary", "one-hot")
    with ProcessPoolExecutor() as pool:

        def measure(function, name, cases):
            return np.mean(list(pool.map(partial(function, name), cases)), axis=0).tolist()

        def compare(label, cases, extras):
            figures = (measure(accuracy, encoding + extras, cases) for encoding in encodings)
            print_row(label, extras, *(f"{100 * taught:.1f} / {100 * tested:.1f}" for taught, tested in figures))

        print_row("Folders", "Network", *(f"{encoding}: teaching / test" for encoding in encodings))
        for label, cases in sets.items():
            compare(label, cases, "+paper-schedule")
        for label, cases in fives.items():
            for extras in ("+paper-schedule", "+paper-schedule+two-layers", "", "+two-layers"):
                compare(label, cases, extras)
        print_row("Folders", "Network", "Hidden units before", "after", "Right before", "at once", "trained on")
        for label, cases in fives.items():
            for name in ("binary+two-layers+paper-schedule", "one-hot+two-layers"):
                before, after, *right = measure(extraction, name, cases)
                print_row(label, name, f"{before:.0f}", f"{after:.0f}", *right)


if __name__ == "__main__":
    main(*sys.argv[1:])
