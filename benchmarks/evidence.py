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
from benchmarks.fit_ranker import all_but, fit, mailboxes, ranker_lessons
from benchmarks.lessons import protocol_lessons
from mailmind.ranking.ranker import Inputs, Lesson

KINDS = {
    "Conversation and subject line": ("conversation", "topic"),
    "Sender, participants, organization": ("sender", "audience", "correspondent", "organization"),
    "Words of addresses": ("address_words",),
    "Words of the subject": ("subject_words",),
    "Words of the body": ("body_words",),
    "Opening stems and pairs": ("opening",),
    "Numbers and references": ("numbers", "reference"),
    "Linear model, also of siblings and namesakes": ("linear", "relatives"),
    "Nearest messages overall": ("neighbours",),
    "Folder activity and novelty": ("activity", "novelty"),
    "Folder name": ("name",),
    "Address network": ("network",),
}
_shared = {}


def _score(held_out, columns):
    def narrowed(lessons):
        names = tuple(np.compress(columns, lessons[0].inputs.names).tolist())
        return [Lesson(Inputs(lesson.inputs.table[:, columns], names), lesson.answer) for lesson in lessons]

    ranker = fit(narrowed(all_but(_shared["training"], held_out)), networks=2)
    asked = narrowed(_shared["asked"][held_out])
    # Ties go by chance, because the candidates' order comes from all kinds of evidence.
    random = np.random.default_rng(0)
    scores = (ranker.scores(lesson.inputs) + random.normal(0, 1e-4, len(lesson.inputs.table)) for lesson in asked)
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
    sources = np.array([name.split()[0] for name in asked[names[0]][0].inputs.names])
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
