"""Fits the ranker that ships, and one for each mailbox that has never seen that mailbox.

usage: python -m benchmarks.fit_ranker FILING_CORPUS HELD_OUT_DIRECTORY
"""

import random
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import mailmind
from benchmarks.lessons import invented_lessons, mailbox_lessons
from mailmind.folders.ranker import Ranker
from mailmind.store.ranker_file import save_ranker

SHIPPED = Path(mailmind.__file__).parent / "folders" / "ranker.json"
# Several small networks, because one alone varies by half a point with its seed.
_NETWORKS, _HIDDEN = 4, 32
_STEPS, _RATE, _DECAY = 3000, 0.004, 0.004


def mailboxes(corpus):
    return sorted(path for path in Path(corpus).iterdir() if path.is_dir())


def fit(lessons, networks=_NETWORKS):
    starts = [Ranker.untrained(lessons, _HIDDEN, seed) for seed in range(networks)]
    shuffles = (random.Random(seed).sample(lessons, len(lessons)) for seed in range(networks))
    return Ranker.averaged([r.trained(s, _STEPS, _RATE, _DECAY) for r, s in zip(starts, shuffles, strict=True)])


def all_but(lessons, held_out):
    return [lesson for name, found in lessons.items() if name != held_out for lesson in found]


def gather_lessons(corpus, pool):
    found, invented = mailboxes(corpus), pool.submit(invented_lessons)
    real = dict(zip((mailbox.name for mailbox in found), pool.map(mailbox_lessons, found), strict=True))
    return real | {"invented": invented.result()}


def main(corpus, directory):
    Path(directory).mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        lessons = gather_lessons(corpus, pool)
        files = {box.name: Path(directory, f"{box.name}.json") for box in mailboxes(corpus)} | {None: SHIPPED}
        for file, ranker in zip(files.values(), pool.map(fit, (all_but(lessons, name) for name in files)), strict=True):
            save_ranker(ranker, file)
            print(file)


if __name__ == "__main__":
    main(*sys.argv[1:])
