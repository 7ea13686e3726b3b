"""Scores relationships on labelled correspondents, through the command line.

usage: python -m benchmarks.people PEOPLE_CORPUS [POST]

PEOPLE_CORPUS has a mailbox for each owner, `owners.tsv` and `labels.tsv`. POST is the text of the blog post, whose
three example messages are then scored too.
"""

import csv
import os
import random
import re
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np

from mailmind.assistant.asking import most_telling
from mailmind.cli.options import open_assistant
from mailmind.mail.features import count_own_words, extract_features, own_terms
from mailmind.mail.message import parse_message
from mailmind.people.classes import Classes
from mailmind.people.correspondence import correspondents
from mailmind.people.labelled import Labelled, f1_by_class, trained
from mailmind.people.lexicon import Bag, Lexicon, OwnWords
from mailmind.people.office import ROLES
from mailmind.sources.mailbox import find_folders
from tests.support.programs import mailmind, mailmind_json

_CONFIRMATIONS = 10
_PAGE = 30
_CLASSES = Classes()


def group(label):
    return _CLASSES.lineage(label)[-1] if label else ""


def agrees(right, said):
    """A label may be broader than the guess, as well as narrower."""
    return said in _CLASSES.lineage(right) or right in _CLASSES.lineage(said)


def table(file):
    with file.open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def report(name, pairs):
    """A pair is the right label and what `mailmind people` said."""
    f1 = f1_by_class([(group(right), group(said.get("label"))) for right, said in pairs])
    accuracy = np.mean([group(right) == group(said.get("label")) for right, said in pairs])
    tags = [group(right) == group(said["tag"]) for right, said in pairs if said.get("tag")]
    tagged = f"{np.mean(tags):.1%} | {len(tags) / len(pairs):.1%}" if tags else " | "
    print(f"| {name} | {len(pairs)} | {accuracy:.2f} | {np.mean([*f1.values()]):.2f} | {f1['Family']:.2f} | {tagged} |")


def everyone(*options):
    return {person["address"]: person for person in mailmind_json("people", *options)}


def in_the_pages_order(labels):
    """Page by page, as People shows them, until enough of the labelled have been seen."""
    with open_assistant() as assistant:
        tallies, shown = assistant.people.tallies(), []
        while len(labels.keys() & shown) < _CONFIRMATIONS and len(shown) < len(tallies):
            shown += [person.address for person in most_telling(assistant.people, tallies, shown, _PAGE)]
    return shown


def after_confirming(order, labels):
    """The guesses after the first labelled people in that order are confirmed. The confirmations are taken back."""
    confirmed = [address for address in order if address in labels][:_CONFIRMATIONS]
    confirm({address: labels[address] for address in confirmed})
    after = everyone()
    confirm(dict.fromkeys(confirmed))
    return after


def confirm(labels):
    with open_assistant(to_change=True) as assistant:
        for address, label in labels.items():
            assistant.people.confirm(address, label)


class Run:
    """One owner's guesses."""

    def __init__(self, corpus, owner, addresses, labels, scratch):
        os.environ["MAILMIND_HOME"] = str(scratch / owner)
        mailmind("train", corpus / owner, *(f"--me={address}" for address in addresses))
        self.labels, self.before = labels, everyone()
        self.candidates = {
            role: [one["address"] for one in mailmind_json("people", "--candidates", role)]
            for role in ROLES
            if role in labels.values()
        }
        orders = {
            "that People asks about first": in_the_pages_order(labels),
            "most important": self.before,
            "drawn at random": random.Random(owner).sample(sorted(labels), len(labels)),
        }
        self.after = {name: after_confirming(order, labels) for name, order in orders.items()}


def confirmations(runs):
    print("| The ten confirmed | Other people | Wrong before | Wrong after |")
    for name in runs[0].after:
        others = [
            [group(label) != group(said[address]["label"]) for said in (run.before, run.after[name])]
            for run in runs
            for address, label in run.labels.items()
            if not run.after[name][address]["confirmed"]
        ]
        print(f"| The ten {name} | {len(others)} |", *(f"{wrong} |" for wrong in np.sum(others, axis=0)))


def candidates(runs):
    for role, first in (("Manager", 3), ("Employee", 10)):
        found = [
            ([run.labels.get(address) for address in run.candidates[role][:first]], [*run.labels.values()])
            for run in runs
            if role in run.candidates
        ]
        owners = sum(role in ranked for ranked, _ in found)
        among, labelled = (sum(labels.count(role) for labels in side) for side in zip(*found, strict=True))
        print(f"{role}, first {first}: {owners} of {len(found)} owners, {among} of {labelled} addresses")


def chances(pairs):
    print("| Shown | Guesses | Mean | Right |")
    for low, high in pairwise((0, 0.6, 0.8, 0.95, 1.01)):
        band = [(right, said) for right, said in pairs if low <= said["probability"] < high]
        shown = np.mean([said["probability"] for _, said in band])
        right = np.mean([agrees(right, said["label"]) for right, said in band])
        print(f"| From {low:.0%} | {len(band)} | {shown:.0%} | {right:.0%} |")


def labelled_mail(corpus, owner, addresses, labels):
    """Each labelled person's words, with every repeat: those that they wrote, and those written to them."""
    words = {address: (Counter(), Counter()) for address in labels}
    messages = [parse_message(raw) for folder in find_folders(corpus / owner) for raw in folder.messages()]
    for message, features in zip(messages, extract_features(messages), strict=True):
        for address, _, sent in correspondents(features, frozenset(addresses)):
            if address in words:
                words[address][sent].update(count_own_words(message))
    return words


def words_alone(corpus, owners, labels):
    """The lexicon by itself, trained on the other owners' labelled mail."""
    mail = {owner: labelled_mail(corpus, owner, owners[owner], labels[owner]) for owner in owners}
    pairs = {True: [], False: []}
    for owner in owners:
        training = [
            Labelled(words, ([label], []) if side == 0 else ([], [label]))
            for other in owners.keys() - {owner}
            for address, both in mail[other].items()
            for side, words in enumerate(both)
            for label in [group(labels[other][address])]
        ]
        lexicon = Lexicon(_CLASSES, OwnWords(trained=trained({}, training)))
        for raw_sum, found in pairs.items():
            for address, both in mail[owner].items():
                bags = [Bag(own_terms(list(words)), np.array(list(words.values()), int)) for words in both]
                shares = sum(lexicon.score(b, raw_sum)[side] * np.sqrt(b.counts.sum()) for side, b in enumerate(bags))
                found.append((labels[owner][address], {"label": lexicon.ranked(shares)[0][0]}))
    report("The post's raw sum", pairs[True])
    report("The same counts, weighted", pairs[False])


def exact_roles(pairs):
    for name, found in (
        ("Kin", [(right, said) for right, said in pairs if group(right) == "Family" and right != "Family"]),
        ("Manager", [(right, said) for right, said in pairs if right == "Manager"]),
        ("Employee", [(right, said) for right, said in pairs if right == "Employee"]),
    ):
        said = [(_CLASSES.lineage(right), _CLASSES.lineage(one.get("label", ""))) for right, one in found]
        exact = sum(right[0] in given for right, given in said)
        broader = sum(len(given) > 1 and given[0] in right[1:] for right, given in said)
        only_group = sum(given == right[-1:] for right, given in said)
        print(f"{name}: {len(found)} people, {exact} exact, {broader} a broader role, {only_group} the group alone")
    proposed = [(right, said["label"]) for right, said in pairs if len(_CLASSES.lineage(said.get("label", ""))) > 1]
    fitting = sum(agrees(*pair) for pair in proposed)
    print(f"Roles proposed: {len(proposed)}, of which {fitting} agree with the label")


def examples(post, scratch):
    os.environ["MAILMIND_HOME"] = str(scratch / "untrained")
    pattern = r"Subject line: ([^\n]*)\n(.*?)Example Classification:\s*Sender \(([^)]*)\)\s*Recipient \(([^)]*)\)"
    for subject, text, *wanted in re.findall(pattern, post.read_text("utf-8"), re.DOTALL):
        (scratch / "example.eml").write_text(f"Subject: {subject}\nContent-Type: text/plain; charset=utf-8\n{text}")
        (result,) = mailmind_json("suggest", scratch / "example.eml")
        for side, labels in zip(("sender", "recipient"), wanted, strict=True):
            print(
                f"{side}: wanted {labels}; given", *(f"{s['label']} {s['probability']:.0%}" for s in result[side][:3])
            )


def main(corpus, post=None):
    corpus, owners, labels = Path(corpus), defaultdict(list), defaultdict(dict)
    for row in table(corpus / "owners.tsv"):
        owners[row["owner"]].append(row["address"])
    for row in table(corpus / "labels.tsv"):
        labels[row["owner"]][row["address"]] = row["label"]
    with tempfile.TemporaryDirectory() as directory:
        runs = [Run(corpus, owner, owners[owner], labels[owner], Path(directory)) for owner in sorted(owners)]
        pairs = [(label, run.before[address]) for run in runs for address, label in run.labels.items()]
        print("| Method | People | Accuracy | Macro-F1 | Family F1 | Tags right | Tagged |")
        words_alone(corpus, owners, labels)
        report("MailMind, nothing confirmed", pairs)
        chances(pairs)
        exact_roles(pairs)
        candidates(runs)
        confirmations(runs)
        if post:
            examples(Path(post), Path(directory))


if __name__ == "__main__":
    main(*sys.argv[1:])
