"""Turns a mailbox into lessons for the judge: of all that arrives, what is filed where it is claimed?

Few mailboxes come with their unfiled mail. So each is also replayed as if its owner kept only some of the folders, and
left the mail of the others in the Inbox or deleted it.
"""

import random
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.invented import ME, invented_mailbox
from benchmarks.lessons import as_filings, backwards, in_stretches, likely_owner
from mailmind.evaluation import in_date_order
from mailmind.evaluation.arrivals import DELETED, LEFT
from mailmind.folders.destinations import Destinations
from mailmind.folders.folder import Folder
from mailmind.folders.history import FORGOTTEN
from mailmind.folders.model import FolderModel
from mailmind.folders.network.design import Design
from mailmind.folders.practice import folders_in_use, judge_lesson
from mailmind.folders.ranker import Lesson, Networks
from mailmind.folders.suggestions import Scored
from mailmind.mail.terms import (
    LOWEST_TERMS,
    Kind,
    kinds_of,
)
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
    sizes = Counter(filing.folder for filing in filings)
    count = choose.choice([1, 1, 2, 3, 5, len(sizes) // 2, len(sizes) * 3 // 4, len(sizes)])
    # People keep folders for what they get much of.
    kept = sorted(sizes, key=lambda folder: -(sizes[folder] ** 0.5) * choose.random())[: max(count, 1)]
    deleting, forgetful = choose.choice([0, 0, 0, 0.5, 1, 1]), choose.choice([0, 0, 0.03])
    otherwise = {folder: len(names) + (choose.random() < deleting) for folder in sizes}
    return [
        f if f.folder in kept and choose.random() >= forgetful else f._replace(folder=otherwise[f.folder])
        for f in filings
    ]


def _estranged(filing, choose):
    """A stranger's message, which shares a few of this one's words and is deleted."""
    terms, salt = filing.features.terms, np.uint32(choose.randrange(1, int(LOWEST_TERMS[1]) - 1))
    kept = np.random.default_rng(salt).random(len(terms)) < choose.uniform(0, 0.3)
    terms = np.sort(np.where(kept & (kinds_of(terms) < Kind.NUMBER), terms, terms ^ salt))
    features = filing.features._replace(terms=terms, sender=f"{salt}@{salt}.example", reference=0)
    return filing._replace(folder=FORGOTTEN, features=features, is_filed=False)


def _lessons(filings, names, step, count, ranker, choose, refits=True, with_empty=False, me=frozenset()):
    """About `count` of them. Each has one candidate, the ranker's first, which is right or not."""
    folders = {id_: Folder(name, name) for id_, name in enumerate(names) if name not in (LEFT, DELETED)}
    destinations = Destinations(folders, {}, me)
    filings = [filing._replace(is_filed=filing.folder in folders) for filing in filings]
    empty = np.isin(range(len(destinations.exists)), [f.folder for f in filings if with_empty and f.is_filed])
    model, filed, lessons = FolderModel.new(Networks(ranker, None)), [], []
    for stretch in in_stretches(filings, 0, step):
        if refits:
            model = model.fitted(filed, destinations.me, Design())
        for arriving in stretch:
            allowed = folders_in_use(model, destinations) | empty
            asked = [filing for filing in arriving if filed and choose.random() < count / len(filings)]
            asked += [_estranged(filing, choose) for filing in asked if choose.random() < _STRANGERS]
            lessons += [judge_lesson(f, Scored(model, destinations, f.features, allowed)) for f in asked]
            model = model.learn([filing for filing in arriving if names[filing.folder] != DELETED], destinations.me)
            filed += [filing for filing in arriving if filing.is_filed]
    return lessons
