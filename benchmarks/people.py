"""Scores relationships on labelled correspondents, through the command line.

usage: python -m benchmarks.people PEOPLE_CORPUS [POST]

PEOPLE_CORPUS has a mailbox for each owner, `owners.tsv` and `labels.tsv`. POST is the text of the blog post, whose
three example messages are then scored too.
"""

import csv
import os
import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from mailmind.mail.features import count_own_words, extract_features, own_terms
from mailmind.mail.message import parse_message
from mailmind.people.classes import Classes
from mailmind.people.correspondence import correspondents
from mailmind.people.labelled import Labelled, f1_by_class, trained
from mailmind.people.lexicon import Bag, Lexicon, OwnWords
from mailmind.sources.mailbox import find_folders
from tests.support.programs import mailmind, mailmind_json

_CONFIRMATIONS = 10
_CLASSES = Classes()


def group(label):
    return _CLASSES.lineage(label)[-1] if label else ""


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


def guesses(corpus, owner, addresses, labels, scratch):
    """With nothing confirmed, and after confirming the labelled people who come first on the People page."""
    os.environ["MAILMIND_HOME"] = str(scratch / owner)
    mailmind("train", corpus / owner, *(f"--me={address}" for address in addresses))
    before = {person["address"]: person for person in mailmind_json("people")}
    confirmed = [address for address in before if address in labels][:_CONFIRMATIONS]
    for address in confirmed:
        mailmind("confirm", address, labels[address])
    return before, {person["address"]: person for person in mailmind_json("people")}, confirmed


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
    fitting = sum(a in _CLASSES.lineage(b) or b in _CLASSES.lineage(a) for a, b in proposed)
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
        runs = {
            owner: guesses(corpus, owner, owners[owner], labels[owner], Path(directory)) for owner in sorted(owners)
        }

        def pairs(chosen, run=0, unconfirmed=False):
            found = ((owner, address) for owner in chosen for address in labels[owner])
            kept = ((o, a) for o, a in found if not (unconfirmed and a in runs[o][2]))
            return [(labels[owner][address], runs[owner][run].get(address, {})) for owner, address in kept]

        print("| Method | People | Accuracy | Macro-F1 | Family F1 | Tags right | Tagged |")
        words_alone(corpus, owners, labels)
        report("MailMind, nothing confirmed", pairs(runs))
        report("After ten confirmations for each owner", pairs(runs, 1))
        report("The people not confirmed, before", pairs(runs, 0, unconfirmed=True))
        report("The people not confirmed, after", pairs(runs, 1, unconfirmed=True))
        exact_roles(pairs(runs))
        if post:
            examples(Path(post), Path(directory))


if __name__ == "__main__":
    main(*sys.argv[1:])
