"""An invented mailbox in English and German. Every person, firm and sentence in it is model-written."""

import random
import tomllib
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime
from importlib.resources import files
from typing import Any

OWNER = "robin@mail.example"
_FILED_PER_FOLDER = 12


def sample_mailbox() -> dict[str, list[bytes]]:
    """Raw messages by folder path. Each in the Inbox belongs in one of the other folders."""
    sample = _read_sample()
    choose = random.Random(1)
    now = datetime.now(UTC).replace(microsecond=0)
    mailbox: dict[str, list[bytes]] = {}
    for folder in sample["folder"]:
        mailbox[folder["path"]] = [
            _compose(
                f"{len(mailbox)}.{number}",
                choose.choice(folder["senders"]),
                folder["subjects"][number % len(folder["subjects"])],
                " ".join(choose.sample(folder["sentences"], 2)),
                now - timedelta(days=7 * (_FILED_PER_FOLDER - number), minutes=choose.randrange(9000)),
            )
            for number in range(_FILED_PER_FOLDER)
        ]
    mailbox["Inbox"] = [
        _compose(f"inbox.{n}", new["sender"], new["subject"], new["text"], now - timedelta(minutes=47 * (n + 1)))
        for n, new in enumerate(sample["inbox"])
    ][::-1]
    return mailbox


def right_folders() -> dict[str, str]:
    """Where each message of the Inbox belongs, by its subject."""
    return {new["subject"]: new["belongs"] for new in _read_sample()["inbox"]}


def _read_sample() -> dict[str, Any]:
    return tomllib.loads((files("mailmind.demo") / "sample.toml").read_text("utf-8"))


def _compose(name: str, sender: str, subject: str, text: str, date: datetime) -> bytes:
    message = EmailMessage()
    message["Message-ID"] = f"<{name}@sample.example>"
    message["Date"] = format_datetime(date)
    message["From"] = sender
    message["To"] = f"Robin <{OWNER}>"
    message["Subject"] = subject
    message.set_content(text)
    return bytes(message)
