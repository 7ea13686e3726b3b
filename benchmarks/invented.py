"""Model-written mailboxes with what the filing corpus lacks: threads, lists, case numbers, aliases, form letters.

They also stand for a new user's first few folders. Words are made-up syllables, and every rate is a guess.
"""

import random
from email.utils import formatdate

from mailmind.evaluation import Filed
from mailmind.mail.message import parse_message

_ME = "me@own.example"
ME = frozenset([_ME])
_KINDS = ("people", "people", "topic", "topic", "list", "case", "alias", "misc", "form", "form", "orders", "notice")
_OFFICE, _HOUSEHOLD = ("case", "case", "case", "people"), ("notice", "notice", "orders", "people")
_MIXES = (_KINDS, _KINDS, _KINDS, _KINDS, ("form", "form", "people"), _OFFICE, _OFFICE, _HOUSEHOLD)


def invented_mailbox(seed: int) -> list[Filed]:
    return _Writer(random.Random(seed)).mailbox()


class _Writer:
    def __init__(self, choose):
        self.choose = choose
        self.common = [self.word() for _ in range(choose.choice([60, 400, 2000]))]
        self.zipf = [1 / (rank + 2) for rank in range(len(self.common))]
        self.colleagues = [self.address("firm") for _ in range(choose.choice([1, 3, 12]))]
        self.length = choose.choice([3, 12, 60, 150])
        self.form = (self.address(), self.prose([], 0, 2), self.prose([], 0))
        self.firms = [(self.address(), self.prose([], 0)) for _ in range(choose.choice([1, 3]))]
        self.kinds = choose.choice(_MIXES)
        self.style, self.naming = choose.choice(["court", "court", "year", "ticket"]), choose.choice([0, 0.5, 1])
        self.parents = [(self.word(), [self.word() for _ in range(6)]) for _ in range(choose.choice([0, 0, 3, 6]))]
        self.namesakes = [(name, [name, *(self.word() for _ in range(5))]) for name in (self.word() for _ in range(4))]
        self.numbers = set()

    def word(self):
        return "".join(self.choose.choice("bdfgklmnprstvz") + self.choose.choice("aeiou") for _ in range(3))

    def address(self, domain=None):
        return f"{self.word()}@{domain or self.word()}.example"

    def number(self):
        """A new one. Its parts recur, so that only the whole tells two apart."""
        choose = self.choose
        while True:
            serial, year = choose.randrange(10, 15 + len(self.numbers) // 2), choose.randrange(24, 26)
            number = {
                "court": f"{choose.choice([3, 5, 12])} {choose.choice(['C', 'O', 'Ca'])} {serial}/{year}",
                "year": f"20{year}-0{serial}",
                "ticket": f"{choose.choice(['AB', 'QRS'])}-{serial}",
            }[self.style]
            if number not in self.numbers:
                self.numbers.add(number)
                return number

    def folder(self):
        choose, name = self.choose, self.word()
        words = [self.word() for _ in range(choose.choice([2, 6, 25]))]
        domain = choose.choice([self.word(), "freemail", None])
        kind, number, path = choose.choice(self.kinds), self.number(), name
        if kind == "case" and choose.random() < self.naming:
            path = number.replace("/", "-") + f" {name}" * (choose.random() < 0.5)
        if self.parents:
            parent, of_the_family = choose.choice(self.parents)
            if kind != "case" and choose.random() < 0.6:
                # Each client has a folder of this name, as with "Invoices".
                kind, (path, words) = "topic", choose.choice(self.namesakes)
            path, words = f"{parent}/{path}", [*words, parent, parent, *of_the_family]
        return {
            "path": path,
            "name": name,
            "kind": kind,
            "words": words + [name] * (choose.random() < 0.5),
            "senders": [self.address(domain) for _ in range(choose.choice([1, 1, 2, 6]))],
            "number": number,
            "notice": (choose.choice(self.firms), self.prose(words, 0.5, 3), self.prose(words, 0.3, 15)),
            "named_in_subject": choose.random() < 0.4,
            "weight": choose.lognormvariate(0, 1),
            "threads": [],
            "texts": [],
        }

    def mailbox(self):
        choose = self.choose
        folders = [self.folder() for _ in range(choose.choice([2, 4, 8, 25]))]
        burst, replies, gap = choose.choice([0, 0, 0.3]), choose.uniform(0.1, 0.5), choose.choice([1, 8, 40])
        slips, own_share = choose.choice([0, 0.02, 0.06]), choose.choice([0, 0, 0.3])
        # Some people's mail has subjects such as "Hello", which say nothing.
        copies, plain_subjects = choose.choice([0, 0.05, 0.2]), choose.choice([0, 0, 0.1, 0.5])
        filed, date, folder = [], 1.6e9, folders[0]
        for number in range(choose.choice([6, 6, 15, 15, 50, 50, 150])):
            date += 3600 * choose.expovariate(1 / gap)
            if choose.random() >= burst:
                (folder,) = choose.choices(folders, [one["weight"] for one in folders])
            headers, text = self.message(folder, choose.choice(folders))
            if folder["texts"] and choose.random() < copies:
                # The same letter comes from someone else, such as another branch, or a person who passes it on.
                headers["From"], text = self.address(), choose.choice(folder["texts"])
            if choose.random() < plain_subjects:
                headers["Subject"] = choose.choice(self.common[:3])
            folder["texts"].append(text)
            headers |= {"Message-ID": f"<{number}@own.example>", "Date": formatdate(date)}
            if folder["threads"] and choose.random() < replies:
                self.make_reply(headers, choose.choice(folder["threads"][-5:]))
                text = self.prose([], 0) if choose.random() < 0.5 else text
            if choose.random() < own_share and folder["kind"] in ("people", "topic", "case"):
                # Some people file what they write beside what they get.
                headers["From"], headers["To"] = _ME, headers["From"]
            folder["threads"].append(headers)
            raw = ("".join(f"{name}: {value}\n" for name, value in headers.items()) + f"\n{text}").encode()
            # People are not consistent, and the ranker must not learn that they are.
            path = choose.choice(folders)["path"] if choose.random() < slips else folder["path"]
            filed.append(Filed(path, raw, parse_message(raw)))
        return filed

    def message(self, folder, other):
        choose, kind, name = self.choose, folder["kind"], folder["name"]
        senders = {"people": folder["senders"], "orders": folder["senders"], "case": self.colleagues[:2], "misc": []}
        usual = senders.get(kind, self.colleagues)
        sender = choose.choice(usual) if usual and choose.random() < 0.85 else self.address()
        topical = {"topic": 0.25, "misc": 0}.get(kind, 0.04)
        subject, text = self.prose(folder["words"], topical, 3), self.prose(folder["words"], topical)
        headers = {"From": sender, "To": _ME, "Subject": subject}
        if kind == "list":
            headers["List-Id"] = f"<{folder['words'][0]}.lists.example>"
        elif kind == "alias":
            headers["To"] = _ME.replace("@", f"+{choose.choice([name, folder['words'][0]])}@")
        elif kind == "notice":
            # A firm sends several kinds of notice, each nearly the same every time, all with one footer.
            (sender, footer), subject, text = folder["notice"]
            headers |= {"From": sender, "Subject": subject + f" {self.word()}" * folder["named_in_subject"]}
            text = f"{text} {choose.randrange(999)} {footer}"
        elif kind == "orders" or (kind == "case" and choose.random() < 0.85):
            number = folder["number"] if kind == "case" else self.number()
            headers["Subject"] += f" {number}" * (choose.random() < 0.5)
            text = f"{number} {text}"
            if kind == "case" and choose.random() < 0.3:
                # Someone whose mail usually goes elsewhere writes about the case.
                headers["From"], text = other["senders"][0], self.prose(other["words"], topical)
                headers["Subject"] = f"{subject} {number}"
        elif kind == "form":
            # One machine's standard letter, in which a single word tells the folders apart.
            sender, subject, text = self.form
            filled = f"{folder['words'][0]} {self.word() * (choose.random() < 0.5)}"
            headers |= {"From": choose.choice([sender] * 4 + [self.address()]), "Subject": subject}
            if folder["named_in_subject"]:
                headers["Subject"] += f" {filled}"
            else:
                text = f"{filled} {text}"
        return headers, text

    def make_reply(self, headers, parent):
        headers["References"] = f"{parent.get('References', '')} {parent['Message-ID']}"
        if self.choose.random() < 0.7:
            headers["Subject"] = f"Re: {parent['Subject']}"
        headers["From"] = self.choose.choice([parent["From"], headers["From"], self.address()])

    def prose(self, words, topical, length=None):
        choose = self.choose
        common = choose.choices(self.common, self.zipf, k=1 + int((length or self.length) * choose.uniform(0.3, 1.7)))
        return " ".join(choose.choice(words) if choose.random() < topical else word for word in common)
