"""The tag protocol. Each mailbox is scored with weights that were fitted on the others.

usage: python -m benchmarks.tags MODERN FILING

Few public mailboxes have tags. So those of FILING are scored too, with every third folder standing in for a tag.
"""

import itertools
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.accuracy import print_row
from benchmarks.fit_ranker import mailboxes
from mailmind.choosing import Mailbox
from mailmind.evaluation import in_date_order, tags
from mailmind.ranking.tags.weighing import Signs, Weighing

STEP, STAND_IN = 100, "folder"
BANDS = (0.1, 0.3, 0.5, 0.7, 0.9, 1)


def replayed(mailbox):
    folders = list(Mailbox(mailbox).read())
    mail, labels = in_date_order(folders), {}
    if not tags.has_tags(folders):
        chosen = {folder: f"{STAND_IN}{number}" for number, folder in enumerate(sorted(set(mail.folders()))[::3])}
        labels = {key: folder for folder, key in chosen.items()}
        mail = [one._replace(raw=f"X-Keywords: {chosen.get(one.folder, '')}\n".encode() + one.raw) for one in mail]
    return list(tags.replay_tags(mail, STEP, labels))


def fitted(replays):
    """A mailbox with real tags counts as much as all the stand-ins."""
    each = [[trial for outcome in outcomes for trial in outcome.trials] for outcomes in replays]
    _, _, signs, was_right = zip(*itertools.chain(*each), strict=True)
    stand_ins = [trials[0].tag.startswith(STAND_IN) for trials in each]
    shares = [1 if is_one else sum(stand_ins) for is_one in stand_ins]
    weights = np.concatenate(
        [np.full(len(its), 10_000 * share / len(its)) for its, share in zip(each, shares, strict=True)]
    )
    (found,) = LogisticRegression(C=100, fit_intercept=False, max_iter=300).fit(signs, was_right, weights).coef_
    return Weighing(Signs(*found.round(2).tolist()))


def bands(claims):
    for low, high in itertools.pairwise(BANDS):
        inside = [claim.was_right for claim in claims if low <= claim.probability < high]
        yield f"{np.mean(inside):.0%} of {len(inside)}" if inside else ""


def report(replays):
    print_row("Mailbox", "Average precision", "Automatic", "Right", *(f"Right, from {low:.0%}" for low in BANDS[:-1]))
    for name, outcomes in replays.items():
        shipped = fitted([its for other, its in replays.items() if other != name])
        score, (shown, _) = tags.TagScore.of(outcomes, STEP, shipped), tags.shown_and_automatic(outcomes, STEP, shipped)
        print_row(name, score.average_precision, score.automatic, score.automatic_right, *bands(shown))
    print("Fitted on all:", fitted(replays.values()).weights)


def main(modern, filing):
    found = [one for one in mailboxes(modern) if tags.has_tags(list(Mailbox(one).read()))] + mailboxes(filing)
    with ProcessPoolExecutor() as pool:
        report(dict(zip((mailbox.name for mailbox in found), pool.map(replayed, found), strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
