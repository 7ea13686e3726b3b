"""Turns a real mailbox into lessons for the shared ranker.

The mailboxes are few, so each is also replayed in variants: thinned, with folders left out, backwards, with empty
folders on offer, before any refit, and with senders whose mail starts going elsewhere. In half of the variants the
owner's address is known, so that the lessons hold mail from the user too.
"""

import random
from collections import Counter
from pathlib import Path

from benchmarks.invented import ME, invented_mailbox
from mailmind.choosing import Mailbox
from mailmind.evaluation import WARM_UP, in_date_order
from mailmind.mail.features import extract_features
from mailmind.ranking.batch import Batch
from mailmind.ranking.history import Filing
from mailmind.ranking.labels import Labels
from mailmind.ranking.model import RankingModel
from mailmind.ranking.network.design import Design
from mailmind.ranking.practice import labels_in_use, ranker_lesson
from mailmind.ranking.ranker import Lesson
from mailmind.ranking.replay import replay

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
_SOON = 20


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


class Pupil:
    """A model in a replay. It is refitted about as often as a user's is."""

    def __init__(self, model, labels, step, refits):
        self.model, self._labels, self._step, self._refits = model, labels, step, refits
        self._filed, self._seen, self._next_refit = [], 0, 0

    def learn(self, arriving, unseen=()):
        """The ids of places in `unseen` are never learned."""
        self.model = self.model.learn([filing for filing in arriving if filing.label not in unseen], self._labels.me)
        self._filed += [filing for filing in arriving if filing.is_filed]
        self._seen += len(arriving)
        if self._refits and self._seen >= self._next_refit:
            self.model = self.model.fitted(self._filed, self._labels.me, Design())
            self._next_refit = self._seen + self._step * max(min(self._seen // 4, 300) // self._step, 1)

    def labels_in_use(self):
        return labels_in_use(self.model, self._labels)


def backwards(filings):
    mirror = sum(filing.features.date or 0 for filing in filings[:1] + filings[-1:]) + 1
    return [f._replace(features=f.features._replace(date=mirror - (f.features.date or 0))) for f in filings[::-1]]


def _lessons(filings, names, step, choose, with_empty, refits=True, warm_up=30, me=frozenset()):
    labels = Labels(dict(enumerate(names)), me)
    pupil = Pupil(RankingModel.new(None), labels, step, refits)

    def ask(arriving):
        allowed = pupil.labels_in_use()
        if with_empty:
            # Users make a folder shortly before its first message, and keep others that stay empty.
            soon = filings[len(pupil.model.history.ids) :][: max(step, _SOON)]
            allowed[[filing.label for filing in soon] + choose.choices(range(len(names)), k=8)] = True
        evidence = pupil.model.evidence(Batch([filing.features for filing in arriving]), labels, allowed)
        return [ranker_lesson(filing, evidence.about(number)) for number, filing in enumerate(arriving)]

    pupil.learn(filings[:warm_up])
    return list(replay(filings[warm_up:], step, ask, pupil.learn))


def _thinned(filings, choose):
    cap, share = choose.choice([20, 60, 200, 2000]), choose.uniform(0.6, 1)
    sizes = Counter(filing.label for filing in filings)
    chances = {folder: min(1, cap / size) * share * (choose.random() < 0.85) for folder, size in sizes.items()}
    kept = [filing for filing in filings if choose.random() < chances[filing.label]]
    start = choose.randrange(max(1, len(kept) - _VARIANT_FILINGS))
    return kept[start : start + _VARIANT_FILINGS]


def _redirected(filings, names, choose):
    """From some point on, each of a few busy senders' mail goes elsewhere. New folders are added to `names`."""
    filings = list(filings)
    for sender, _ in Counter(filing.features.sender for filing in filings).most_common(3):
        rows = [row for row, filing in enumerate(filings) if filing.features.sender == sender]
        names.append(f"#{len(names)}")
        elsewhere = choose.choice([len(names) - 1, choose.choice(filings).label])
        for row in rows[max(int(len(rows) * choose.uniform(0.5, 0.9)), len(rows) - 15) :]:
            filings[row] = filings[row]._replace(label=elsewhere)
    return filings
