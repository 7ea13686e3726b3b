"""Invented mail."""

import itertools
import time
from email.utils import formatdate

from mailmind.assistant import Assistant
from mailmind.choosing import mail_from_disk
from mailmind.filing.folder import Folder
from mailmind.mail.message import parse_message

ME = "me@home.example"
_NUMBERS = itertools.count()


def compose(sender="ann@north.example", subject="Hello", text="Some words.", to=ME, **headers):
    """Each message has its own id, and is an hour later than the one before. A header of None is left out."""
    number = next(_NUMBERS)
    fields = {"From": sender, "To": to, "Subject": subject, "Message-ID": f"<m{number}@test.example>"}
    fields |= {"Date": formatdate(1_600_000_000 + 3600 * number), "Content-Type": "text/plain; charset=utf-8"}
    fields |= {name.replace("_", "-"): value for name, value in headers.items()}
    head = "".join(f"{name}: {value}\n" for name, value in fields.items() if value is not None)
    return f"{head}\n{text}\n".encode()


def message_id(raw):
    return parse_message(raw).message_id


class Mailbox:
    """An assistant in memory, with folders made as they are needed."""

    def __init__(self, directory=None):
        self.assistant = Assistant(directory)
        self.assistant.folders.set_own_addresses({"": [ME]})
        self._folders = {}

    def create(self, path, account=""):
        if path not in self._folders:
            self._folders[path] = Folder(path, path, account)
            self.assistant.folders.set_folders(list(self._folders.values()))

    def file(self, path, *raws):
        self.create(path)
        self.assistant.learning.learn(path, [mail_from_disk(raw) for raw in raws])

    def unfile(self, path, *raws):
        self.assistant.learning.forget(path, [mail_from_disk(raw).key for raw in raws])

    def ranking(self, raw, **place):
        return self.assistant.suggesting.suggest(parse_message(raw), 20, **place)

    def best(self, raw, **place):
        return self.ranking(raw, **place).suggestions[0]

    def probabilities(self, raw, **place):
        return {s.folder.path: s.probability for s in self.ranking(raw, **place).suggestions}


def now(days_ago=0):
    return formatdate(time.time() - days_ago * 86_400)


def acquaintances(owner=ME):
    """Inbox and Sent of someone with a mother, a friend, a colleague, a lawyer and a newsletter."""
    people = {
        "Edna Holt <edna@post.example>": (
            "Hello dear,\n\nThe garden is lovely. Come for dinner on Sunday.\n\nLove,\nMum",
            "Hi Mum,\n\nWe will bring the kids on Sunday.\n\nLove,\nRobin",
        ),
        "Fitz <fitz@gmail.example>": (
            "Hey dude, beers at the pub tonight? That gig was awesome haha",
            "Yeah mate, drinks and football this weekend lol",
        ),
        f"Cora Lind <cora@{owner.partition('@')[2]}>": (
            "Robin, the budget forecast is attached. Please review the slides before the standup.",
            "Thanks, I will update the roadmap for the team meeting.",
        ),
        "Lex Amberly <amberly@counsel.example>": (
            "Dear Ms Holt,\n\nEnclosed is the settlement proposal of our client.\n\nSincerely,\nLex Amberly",
            "Dear Mr Amberly,\n\nMy client has reviewed the terms of the agreement.\n\nKind regards",
        ),
    }
    me = f"Robin Holt <{owner}>"
    inbox = [compose(who, f"Note {n}", theirs, me) for who, (theirs, _) in people.items() for n in range(3)]
    inbox += [
        compose("Gadgets <news@gadgets.example>", f"Issue {n}", "Our offers.", List_Unsubscribe="<mailto:x@y.example>")
        for n in range(3)
    ]
    sent = [compose(me, f"Re: Note {n}", mine, who) for who, (_, mine) in people.items() for n in range(2)]
    return {"Inbox": inbox, "Sent": sent}
