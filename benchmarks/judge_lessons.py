"""Turns a mailbox into lessons for the judge: of all that arrives, what is filed where it is claimed?

Few mailboxes come with their unfiled mail. So each is also replayed as if its owner kept only some of the folders, and
left the mail of the others in the Inbox or deleted it.
"""

import random
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.invented import ME, invented_mailbox
from benchmarks.lessons import Pupil, as_filings, backwards, likely_owner
from mailmind.evaluation import in_date_order
from mailmind.evaluation.arrivals import DELETED, LEFT
from mailmind.mail.terms import (
    LOWEST_TERMS,
    Kind,
    kinds_of,
)
from mailmind.ranking.history import FORGOTTEN
from mailmind.ranking.labels import Labels
from mailmind.ranking.model import RankingModel
from mailmind.ranking.practice import judge_lesson
from mailmind.ranking.ranker import Lesson, Networks
from mailmind.ranking.replay import replay
from mailmind.ranking.scoring import score
from mailmind.sources.mailbox import find_folders

_STEPS = (2, 10, 50, 50, 150, 300)
_VARIANTS, _VARIANT_MESSAGES, _ASKED = 20, 900, 200
_ASKED_AS_KEPT = 800
_INVENTED_MAILBOXES = 400
# An Enron mailbox has nothing as foreign as the advertising and spam that people delete today.
_STRANGERS = 0.05
# Every mailbox gives the same number, so that a large one does not decide.
_FROM_EACH, _INVENTED = 4000, 8000


def mailbox_lessons(mailbox: Path, ranker) -> list[Lesson]:
    filings, names = as_filings(in_date_order(find_folders(mailbox)))
    choose, lessons = random.Random(0), []
    if LEFT in names or DELETED in names:
        for step in (5, 25, 50, 100, 300):
            lessons += _lessons(filings, names, step, _ASKED_AS_KEPT, ranker, choose)
        return choose.choices(lessons, k=_FROM_EACH)
    for number in range(_VARIANTS):
        start = choose.randrange(max(1, len(filings) - _VARIANT_MESSAGES))
        variant = filings[start : start + choose.choice([_VARIANT_MESSAGES // 4, *[_VARIANT_MESSAGES] * 3])]
        variant = _with_few_folders(backwards(variant) if number % 2 else variant, names, choose)
        me = likely_owner(variant) if choose.random() < 0.5 else frozenset()
        lessons += _lessons(variant, [*names, LEFT, DELETED], choose.choice(_STEPS), _ASKED, ranker, choose, me=me)
    return choose.choices(lessons, k=_FROM_EACH)


def invented_lessons(ranker) -> list[Lesson]:
    choose, lessons = random.Random(0), []
    for seed in range(_INVENTED_MAILBOXES):
        filings, names = as_filings(invented_mailbox(seed))
        variant, step = _with_few_folders(filings, names, choose), choose.choice([1, 2, 5, 20])
        lessons += _lessons(variant, [*names, LEFT, DELETED], step, 50, ranker, choose, seed % 3, seed % 2, ME)
    return choose.choices(lessons, k=_INVENTED)


def _with_few_folders(filings, names, choose):
    """The ids after those of `names` stand for LEFT and DELETED."""
    sizes = Counter(filing.label for filing in filings)
    count = choose.choice([1, 1, 2, 3, 5, len(sizes) // 2, len(sizes) * 3 // 4, len(sizes)])
    # People keep folders for what they get much of.
    kept = sorted(sizes, key=lambda folder: -(sizes[folder] ** 0.5) * choose.random())[: max(count, 1)]
    deleting, forgetful = choose.choice([0, 0, 0, 0.5, 1, 1]), choose.choice([0, 0, 0.03])
    otherwise = {folder: len(names) + (choose.random() < deleting) for folder in sizes}
    return [
        f if f.label in kept and choose.random() >= forgetful else f._replace(label=otherwise[f.label]) for f in filings
    ]


def _estranged(filing, choose):
    """A stranger's message, which shares a few of this one's words and is deleted."""
    terms, salt = filing.features.terms, np.uint32(choose.randrange(1, int(LOWEST_TERMS[1]) - 1))
    kept = np.random.default_rng(salt).random(len(terms)) < choose.uniform(0, 0.3)
    terms = np.sort(np.where(kept & (kinds_of(terms) < Kind.NUMBER), terms, terms ^ salt))
    features = filing.features._replace(terms=terms, sender=f"{salt}@{salt}.example", reference=0)
    return filing._replace(label=FORGOTTEN, features=features, is_filed=False)


def _lessons(filings, names, step, count, ranker, choose, refits=True, with_empty=False, me=frozenset()):
    """About `count` of them. Each has one candidate, the ranker's first, which is right or not."""
    labels = Labels({id_: name for id_, name in enumerate(names) if name not in (LEFT, DELETED)}, me)
    filings = [filing._replace(is_filed=filing.label in labels.paths) for filing in filings]
    empty = np.isin(range(len(labels.exists)), [f.label for f in filings if with_empty and f.is_filed])
    deleted = [id_ for id_, name in enumerate(names) if name == DELETED]
    pupil = Pupil(RankingModel.new(Networks(ranker, None)), labels, step, refits)

    def ask(arriving):
        in_use = pupil.labels_in_use()
        asked = [filing for filing in arriving if in_use.any() and choose.random() < count / len(filings)]
        asked += [_estranged(filing, choose) for filing in asked if choose.random() < _STRANGERS]
        return list(map(judge_lesson, asked, score(pupil.model, labels, [f.features for f in asked], in_use | empty)))

    return list(replay(filings, step, ask, lambda arriving: pupil.learn(arriving, deleted)))
