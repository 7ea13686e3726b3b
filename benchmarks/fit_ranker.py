"""Fits the ranker and the judge that ship, and for each mailbox's owner a pair that has never seen their mail.

usage: python -m benchmarks.fit_ranker CORPORA HELD_OUT_DIRECTORY

CORPORA holds the directories filing, modern and arrivals.
"""

import random
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import mailmind
from benchmarks import judge_lessons, lessons
from mailmind.ranking.ranker import Networks, Ranker
from mailmind.store.ranker_file import save_networks

SHIPPED = Path(mailmind.__file__).parent / "ranking" / "ranker.json"
INVENTED = "invented"
# Several small networks, because one alone varies by half a point with its seed.
_NETWORKS, _HIDDEN = 5, 32
_RANKER_COURSE = (6000, 0.004, 0.01)
"""Steps, rate and decay."""
_JUDGE_COURSE = (12_000, 0.002, 0.01)
_JUDGE_NETWORKS = 3
# A folder that is named by the message's reference is right, whatever else the sender writes. No corpus has such
# folders, and the invented ones teach too little of it, so this is added to the score. It is a guess.
_NAMED_BY_THE_REFERENCE = 8
_shared = {}


def mailboxes(*corpora):
    return [path for corpus in corpora for path in sorted(Path(corpus).iterdir()) if path.is_dir()]


def owner_of(mailbox, others):
    """A mailbox that is made from another has that one's name, and more after a hyphen."""
    return min((other.name for other in others if f"{mailbox.name}-".startswith(f"{other.name}-")), key=len)


def fit(lessons, networks=_NETWORKS, course=_RANKER_COURSE):
    starts = [Ranker.untrained(lessons, _HIDDEN, seed) for seed in range(networks)]
    shuffles = (random.Random(seed).sample(lessons, len(lessons)) for seed in range(networks))
    return Ranker.averaged([start.trained(its, *course) for start, its in zip(starts, shuffles, strict=True)])


def with_prior(ranker):
    return ranker.favouring("name reference", _NAMED_BY_THE_REFERENCE)


def all_but(lessons, held_out):
    """`lessons` is a list of owners, each with the lessons of one mailbox."""
    return [lesson for owner, found in lessons if owner != held_out for lesson in found]


def ranker_lessons(corpora):
    found = mailboxes(Path(corpora, "modern"), Path(corpora, "filing"))
    with ProcessPoolExecutor() as pool:
        invented = pool.submit(lessons.invented_lessons)
        real = zip((mailbox.name for mailbox in found), pool.map(lessons.mailbox_lessons, found), strict=True)
        return [*real, (INVENTED, invented.result())]


def fit_for_each(owners, lessons, *how):
    """By owner, what is fitted without their lessons. What is fitted on all is under None."""
    held_out = [None, *(set(owners) & {owner for owner, _ in lessons})]
    with ProcessPoolExecutor(initializer=_share, initargs=[lessons, how]) as pool:
        fitted = dict(zip(held_out, pool.map(_fit_without, held_out), strict=True))
    return dict.fromkeys(owners, fitted[None]) | fitted


def lessons_for_judge(found, owners, rankers):
    """Each mailbox is replayed with a ranker that has not seen it, as a user's is."""
    with ProcessPoolExecutor() as pool:
        invented = pool.submit(judge_lessons.invented_lessons, rankers[None])
        real = pool.map(judge_lessons.mailbox_lessons, found, [rankers[owner] for owner in owners])
        return [*zip(owners, real, strict=True), (INVENTED, invented.result())]


def main(corpora, directory):
    found = mailboxes(*(Path(corpora, name) for name in ("arrivals", "modern", "filing")))
    owners = [owner_of(mailbox, found) for mailbox in found]
    rankers = {owner: with_prior(ranker) for owner, ranker in fit_for_each(owners, ranker_lessons(corpora)).items()}
    judges = fit_for_each(owners, lessons_for_judge(found, owners, rankers), _JUDGE_NETWORKS, _JUDGE_COURSE)
    Path(directory).mkdir(parents=True, exist_ok=True)
    files = {Path(directory, f"{mailbox.name}.json"): owner for mailbox, owner in zip(found, owners, strict=True)}
    for file, owner in (files | {SHIPPED: None}).items():
        save_networks(Networks(rankers[owner], judges[owner]), file)
        print(file)


def _share(lessons, how):
    _shared.update(lessons=lessons, how=how)


def _fit_without(owner):
    return fit(all_but(_shared["lessons"], owner), *_shared["how"])


if __name__ == "__main__":
    main(*sys.argv[1:])
