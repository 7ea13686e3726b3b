"""Model-written mailboxes with what the filing corpus lacks: threads, lists, case numbers, aliases, form letters.

They also stand for a new user's first few folders. Words are made-up syllables, and every rate is a guess.
"""

import random
from email.utils import formatdate

from mailmind.evaluation import Filed
from mailmind.mail.message import parse_message

_ME = "me@own.example"
_KINDS = ("people", "people", "topic", "topic", "list", "case", "alias", "misc", "form", "form")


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
        self.kinds = _KINDS if choose.random() < 0.8 else ("form", "form", "people")

    def word(self):
        return "".join(self.choose.choice("bdfgklmnprstvz") + self.choose.choice("aeiou") for _ in range(3))

    def address(self, domain=None):
        return f"{self.word()}@{domain or self.word()}.example"

    def folder(self):
        choose, name = self.choose, self.word()
        words = [self.word() for _ in range(choose.choice([2, 6, 25]))]
        domain = choose.choice([self.word(), "freemail", None])
        return {
            "path": name,
            "kind": choose.choice(self.kinds),
            "words": words + [name] * (choose.random() < 0.5),
            "senders": [self.address(domain) for _ in range(choose.choice([1, 1, 2, 6]))],
            "number": f"{choose.randrange(100, 999)}/{choose.randrange(20, 23)}",
            "named_in_subject": choose.random() < 0.4,
            "weight": choose.lognormvariate(0, 1),
            "threads": [],
        }

    def mailbox(self):
        choose = self.choose
        folders = [self.folder() for _ in range(choose.choice([2, 4, 8, 25]))]
        burst, replies, gap = choose.choice([0, 0, 0.3]), choose.uniform(0.1, 0.5), choose.choice([1, 8, 40])
        filed, date, folder = [], 1.6e9, folders[0]
        for number in range(choose.choice([15, 50, 200])):
            date += 3600 * choose.expovariate(1 / gap)
            if choose.random() >= burst:
                (folder,) = choose.choices(folders, [one["weight"] for one in folders])
            headers, text = self.message(folder)
            headers |= {"Message-ID": f"<{number}@own.example>", "Date": formatdate(date)}
            if folder["threads"] and choose.random() < replies:
                self.make_reply(headers, choose.choice(folder["threads"][-5:]))
                text = self.prose([], 0) if choose.random() < 0.5 else text
            folder["threads"].append(headers)
            raw = ("".join(f"{name}: {value}\n" for name, value in headers.items()) + f"\n{text}").encode()
            # People are not consistent, and the ranker must not learn that they are.
            path = choose.choice(folders)["path"] if choose.random() < 0.04 else folder["path"]
            filed.append(Filed(path, raw, parse_message(raw)))
        return filed

    def message(self, folder):
        choose, kind, name = self.choose, folder["kind"], folder["path"]
        usual = {"people": folder["senders"], "case": self.colleagues[:2], "misc": []}.get(kind, self.colleagues)
        sender = choose.choice(usual) if usual and choose.random() < 0.85 else self.address()
        topical = {"topic": 0.25, "misc": 0}.get(kind, 0.04)
        subject, text = self.prose(folder["words"], topical, 3), self.prose(folder["words"], topical)
        headers = {"From": sender, "To": _ME, "Subject": subject}
        if kind == "list":
            headers["List-Id"] = f"<{folder['words'][0]}.lists.example>"
        elif kind == "alias":
            headers["To"] = _ME.replace("@", f"+{choose.choice([name, folder['words'][0]])}@")
        elif kind == "case":
            headers["Subject"] += f" {folder['number']}" * (choose.random() < 0.5)
            text = f"{folder['number']} {text}"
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
