"""What each kind of evidence is worth: the ranker is fitted and scored without it, and with nothing else.

usage: python -m benchmarks.evidence CORPORA

Leave-one-mailbox-out at step 20, without adaptation to the user, so that the evidence is gathered only once,
and with two networks in place of six.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.accuracy import print_row
from benchmarks.fit_ranker import all_but, fit, input_names, mailboxes, ranker_lessons
from benchmarks.lessons import protocol_lessons
from mailmind.folders.evidence.source import Source
from mailmind.folders.ranker import Lesson

KINDS = {
    "Conversation and subject line": (Source.CONVERSATION, Source.TOPIC),
    "Sender, participants, organization": (Source.SENDER, Source.AUDIENCE, Source.CORRESPONDENT, Source.ORGANIZATION),
    "Words of addresses": (Source.ADDRESS_WORDS,),
    "Words of the subject": (Source.SUBJECT_WORDS,),
    "Words of the body": (Source.BODY_WORDS,),
    "Opening stems and pairs": (Source.OPENING,),
    "Numbers and references": (Source.NUMBERS, Source.REFERENCE),
    "Linear model, also of siblings and namesakes": (Source.LINEAR, Source.RELATIVES),
    "Nearest messages overall": (Source.NEIGHBOURS,),
    "Folder activity and novelty": (Source.ACTIVITY, Source.NOVELTY),
    "Folder name": (Source.NAME,),
    "Address network": (Source.NETWORK,),
}
_shared = {}


def _score(held_out, columns):
    def narrowed(lessons):
        return [Lesson(lesson.inputs[:, columns], lesson.answer) for lesson in lessons]

    ranker = fit(narrowed(all_but(_shared["training"], held_out)), networks=2)
    asked = narrowed(_shared["asked"][held_out])
    # Ties go by chance, because the candidates' order comes from all kinds of evidence.
    random = np.random.default_rng(0)
    scores = (ranker.scores(lesson.inputs) + random.normal(0, 1e-4, len(lesson.inputs)) for lesson in asked)
    best = [np.argsort(-its)[:3].tolist() for its in scores]
    return np.mean(
        [(lesson.answer == rows[0], lesson.answer in rows) for lesson, rows in zip(asked, best, strict=True)], 0
    )


def main(corpora):
    found = mailboxes(Path(corpora, "filing"), Path(corpora, "modern"))
    names = [mailbox.name for mailbox in found]
    with ProcessPoolExecutor() as pool:
        asked = dict(zip(names, pool.map(protocol_lessons, found), strict=True))
    lessons = {"training": ranker_lessons(corpora), "asked": asked}
    sources = np.array([source for source, _ in input_names()])
    with ProcessPoolExecutor(initializer=_share, initargs=[lessons]) as pool:

        def measure(columns):
            return np.mean(list(pool.map(_score, names, [columns] * len(names))), axis=0).tolist()

        print_row("Evidence", "Without: top-1", "top-3", "Alone: top-1", "top-3")
        print_row("All", "", "", *measure(np.ones(len(sources), bool)))
        for name, kind in KINDS.items():
            print_row(name, *measure(~np.isin(sources, kind)), *measure(np.isin(sources, kind)))


def _share(lessons):
    _shared.update(lessons)


if __name__ == "__main__":
    main(*sys.argv[1:])
