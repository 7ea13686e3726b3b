"""The arrivals protocol: how true the probabilities are of all mail that comes, and what automatic filing would move.

usage: python -m benchmarks.arrivals ARRIVALS_CORPUS HELD_OUT_DIRECTORY STEP|backlog
       python -m benchmarks.arrivals ARRIVALS_CORPUS HELD_OUT_DIRECTORY automatic STEP
       python -m benchmarks.arrivals MAILBOX HELD_OUT_DIRECTORY strangers OTHER_MAILBOX

Unlike `mailmind evaluate`, this asks about the mail in Trash too. MailMind never learns it.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple, replace
from functools import partial
from pathlib import Path

from benchmarks.accuracy import hold_out, print_row
from benchmarks.fit_ranker import mailboxes
from mailmind import evaluation
from mailmind.choosing import mail_from_disk
from mailmind.evaluation.arrivals import DELETED, LEFT, Arrivals, filed_places, first_asked
from mailmind.filing.folder import Folder
from mailmind.ranking.network.design import Design
from mailmind.sources.mailbox import find_folders
from mailmind.store.records import features_of

_STRANGERS = 200


class User(evaluation.MailMind):
    """Deletes some mail, and may have turned automatic filing on wherever it is offered."""

    def __init__(self):
        super().__init__((), Design(), network_alone=False)
        self._folders[LEFT] = Folder(LEFT, LEFT)

    def learn(self, filed):
        super().learn([one for one in filed if one.folder != DELETED])

    def allow_all_that_is_offered(self):
        offered = self.assistant.automatic.report().thresholds
        self.assistant.settings.change(lambda old: replace(old, automatic=old.automatic | dict.fromkeys(offered, 0)))
        return offered

    def moves(self, one):
        """Does what the add-on does when the message arrives. Returns the folder, if it is moved."""
        mail = mail_from_disk(one.raw)
        if not (found := self.assistant.automatic.destination(mail.key, features_of(one.message), LEFT, None)):
            return None
        folder, probability, _ = found
        self.assistant.automatic.log_move(mail.key, LEFT, folder.key, probability)
        self.assistant.learning.learn(folder.key, [mail])
        return folder.key


def _timeline(mailbox, held_out):
    hold_out(mailbox, held_out)
    return evaluation.in_date_order(find_folders(mailbox))


def claims(held_out, step, mailbox):
    mail = _timeline(mailbox, held_out)
    if step == "backlog":
        filed = filed_places(mail)
        return list(evaluation.outcomes_of(User(), mail, len(mail), filed[len(filed) * 3 // 4]))
    return list(evaluation.outcomes_of(User(), mail, int(step), first_asked(mail)))


def moves(held_out, step, mailbox):
    """Whether each was right. The user looks at the mail after each step, and corrects the moves that were not."""
    mail, user, results = _timeline(mailbox, held_out), User(), []
    user.learn(mail[: first_asked(mail)])
    for start in range(first_asked(mail), len(mail), step):
        arriving = list(mail[start : start + step])
        user.allow_all_that_is_offered()
        moved = [(one, path) for one in arriving if (path := user.moves(one))]
        results += [path == one.folder for one, path in moved]
        user.guess(arriving)
        user.learn(arriving)
        for one, path in moved:
            if path != one.folder:
                user.assistant.learning.forget(path, [mail_from_disk(one.raw).key])
    return results


def strangers(mailbox, held_out, other):
    user = User()
    user.learn(_timeline(mailbox, held_out))
    print("Offered for:", *user.allow_all_that_is_offered())
    foreign = evaluation.in_date_order(find_folders(other))[-_STRANGERS:]
    surest = max(guesses[0][1] for guesses in user.guess(list(foreign)))
    print(f"Moved: {sum(bool(user.moves(one)) for one in foreign)} of {len(foreign)}. Surest: {surest:.0%}")


def main(corpus, held_out, mode, option=None):
    if mode == "strangers":
        strangers(Path(corpus), held_out, Path(option))
        return
    found = mailboxes(corpus)
    measure = partial(moves, held_out, int(option)) if mode == "automatic" else partial(claims, held_out, mode)
    with ProcessPoolExecutor() as pool:
        each = list(pool.map(measure, found))
    together = [one for its in each for one in its]
    rows = [*zip((mailbox.name for mailbox in found), each, strict=True), ("All", together)]
    if mode == "automatic":
        print_row("Mailbox", "Moves", "Right")
        for name, results in rows:
            print_row(name, len(results), sum(results))
        return
    print_row("Mailbox", "Asked", "Filed", "Top-1", "Right, from 70%", "Reach", "Right, from 90%", "Reach")
    for name, outcomes in rows:
        print_row(name, *astuple(Arrivals.of(outcomes)))
    print("\nConfidence, share of mail, claimed, right")
    for band in evaluation.Score(together).calibration():
        print_row(f"{band.low} to {band.high}", band.share, band.claimed, band.right)


if __name__ == "__main__":
    main(*sys.argv[1:])
