"""Turns a real mailbox into lessons for the shared ranker.

The mailboxes are few, so each is also replayed in variants: thinned, with folders left out, backwards, with empty
folders on offer, before any refit, and with senders whose mail starts going elsewhere. In half of the variants the
owner's address is known, so that the lessons hold mail from the user too.
"""

import random
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.invented import ME, invented_mailbox
from mailmind.choosing import Mailbox
from mailmind.evaluation import WARM_UP, in_date_order
from mailmind.folders.destinations import Destinations
from mailmind.folders.folder import Folder
from mailmind.folders.history import Filing
from mailmind.folders.model import FolderModel
from mailmind.folders.network.design import Design
from mailmind.folders.practice import folders_in_use, ranker_lesson
from mailmind.folders.ranker import Lesson
from mailmind.mail.features import extract_features

# Each kind of variant: the step of each replay, and how many lessons are drawn from them. Every mailbox
# gives the same number, so that a large one does not decide.
_VARIANTS = {
    "plain": ((10, 20, 40, 10, 20, 40, 20, 20), 3500),
    "prompt": ((1, 2), 500),
    "redirected": ((3, 3), 700),
    "with empty folders": ((10, 20), 400),
    "stale": ((120,), 400),
    "never refitted": ((5, 20), 400),
}
_FROM_THE_WHOLE, _INVENTED = 1500, 12_000
_VARIANT_FILINGS = 450


def protocol_lessons(mailbox: Path) -> list[Lesson]:
    """One for each message that the filing protocol scores at step 20."""
    return _lessons(*as_filings(in_date_order(Mailbox(mailbox).filed())), 20, None, with_empty=False, warm_up=WARM_UP)


def mailbox_lessons(mailbox: Path) -> list[Lesson]:
    filings, names = as_filings(in_date_order(Mailbox(mailbox).filed()))
    choose = random.Random(0)
    lessons = choose.choices(protocol_lessons(mailbox), k=_FROM_THE_WHOLE)
    for kind, (steps, count) in _VARIANTS.items():
        found = []
        for number, step in enumerate(steps):
            variant, variant_names = _thinned(filings, choose), list(names)
            if number % 2:
                variant = backwards(variant)
            if kind == "redirected":
                variant = _redirected(variant, variant_names, choose)
            with_empty, refits = kind == "with empty folders", kind != "never refitted"
            me = likely_owner(variant) if choose.random() < 0.5 else frozenset()
            found += _lessons(variant, variant_names, step, choose, with_empty, refits, me=me)
        lessons += choose.choices(found, k=count)
    return lessons


def invented_lessons() -> list[Lesson]:
    choose, lessons, seed = random.Random(0), [], 0
    while len(lessons) < _INVENTED:
        filings, names = as_filings(invented_mailbox(seed := seed + 1))
        step = choose.choice([1, 2, 5])
        if choose.random() < 0.4:
            filings = _redirected(filings, names, choose)
        lessons += _lessons(filings, names, step, choose, with_empty=seed % 4, refits=seed % 3, warm_up=2, me=ME)
    return lessons


def as_filings(filed):
    names = list(dict.fromkeys(one.folder for one in filed))
    features = extract_features([one.message for one in filed])
    return [Filing(n, names.index(one.folder), features[n]) for n, one in enumerate(filed)], names


def likely_owner(filings):
    """Whoever both writes and is written to most. The corpora name no owners, and a list's archive has none."""
    sent = Counter(filing.features.sender for filing in filings)
    received = Counter(address for filing in filings for address in filing.features.recipients)
    return frozenset([max(sent, key=lambda address: sent[address] * (received[address] + 1))])


def in_stretches(filings, start, step):
    """The steps between one refit and the next, which are about as frequent as they are for a user."""
    while stretch := filings[start : start + step * max(min(start // 4, 300) // step, 1)]:
        yield [stretch[at : at + step] for at in range(0, len(stretch), step)]
        start += len(stretch)


def backwards(filings):
    mirror = sum(filing.features.date or 0 for filing in filings[:1] + filings[-1:]) + 1
    return [f._replace(features=f.features._replace(date=mirror - (f.features.date or 0))) for f in filings[::-1]]


def _lessons(filings, names, step, choose, with_empty, refits=True, warm_up=30, me=frozenset()):
    destinations = Destinations({number: Folder(name, name) for number, name in enumerate(names)}, {}, me)
    model = FolderModel.new(None).learn(filings[:warm_up], destinations.me)
    lessons = []
    for stretch in in_stretches(filings, warm_up, step):
        empty = np.zeros(len(names), bool)
        if with_empty:
            # Users make a folder shortly before its first message, and keep others that stay empty.
            empty[[f.folder for arriving in stretch for f in arriving] + choose.choices(range(len(names)), k=8)] = True
        if refits:
            model = model.fitted(filings[: len(model.history.ids)], destinations.me, Design())
        for arriving in stretch:
            allowed = folders_in_use(model, destinations) | empty
            lessons += [ranker_lesson(f, model.evidence(f.features, destinations, allowed)) for f in arriving]
            model = model.learn(arriving, destinations.me)
    return lessons


def _thinned(filings, choose):
    cap, share = choose.choice([20, 60, 200, 2000]), choose.uniform(0.6, 1)
    sizes = Counter(filing.folder for filing in filings)
    chances = {folder: min(1, cap / size) * share * (choose.random() < 0.85) for folder, size in sizes.items()}
    kept = [filing for filing in filings if choose.random() < chances[filing.folder]]
    start = choose.randrange(max(1, len(kept) - _VARIANT_FILINGS))
    return kept[start : start + _VARIANT_FILINGS]


def _redirected(filings, names, choose):
    """From some point on, each of a few busy senders' mail goes elsewhere. New folders are added to `names`."""
    filings = list(filings)
    for sender, _ in Counter(filing.features.sender for filing in filings).most_common(3):
        rows = [row for row, filing in enumerate(filings) if filing.features.sender == sender]
        names.append(f"#{len(names)}")
        elsewhere = choose.choice([len(names) - 1, choose.choice(filings).folder])
        for row in rows[max(int(len(rows) * choose.uniform(0.5, 0.9)), len(rows) - 15) :]:
            filings[row] = filings[row]._replace(folder=elsewhere)
    return filings
