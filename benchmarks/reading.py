"""Reads every message under the given directories, beside Python's own parser and any published result.

usage: python -m benchmarks.reading DIRECTORY...

Only plain text is compared. A published result is `NAME.json` beside `NAME.eml`, in the form of the fixtures of
stalwartlabs/mail-parser.
"""

import email
import email.policy
import json
import sys
from collections import Counter
from pathlib import Path

from mailmind.mail.message import parse_message
from mailmind.sources.mailbox import find_folders


def published(file):
    result = json.loads(file.read_bytes())
    headers = {
        header["name"]: header["value"] for header in result["parts"][0]["headers"] if isinstance(header["name"], str)
    }
    sender = headers["from"]["Address"]["List"][0]["address"] if "from" in headers else ""
    # These are the parts that are shown where HTML is preferred.
    texts = (result["parts"][number]["body"].get("Text", "") for number in result["html_body"])
    return sender or "", headers.get("subject", {}).get("Text", ""), "".join(texts)


def by_python(raw):
    message = email.message_from_bytes(raw, policy=email.policy.default)
    sender = message["from"].addresses[0].addr_spec if message["from"] and message["from"].addresses else ""
    # Thunderbird shows the HTML where there is a choice. Python has nothing to read that with.
    body = None if message.get_body(("html",)) else message.get_body(("plain",))
    return (
        sender.encode(errors="surrogateescape").decode(),
        str(message["subject"] or ""),
        body.get_content() if body else "",
    )


def differences(message, sender, subject, text):
    def squeezed(words):
        # Flowed text loses its line breaks, and with them some marks of quoting.
        return "".join(words.replace(">", "").split())

    agreements = {
        "sender": message.sender == sender.lower(),
        "subject": squeezed(message.subject) == squeezed(subject),
        "text": squeezed(text)[:500] in squeezed(message.text),
    }
    return [field for field, agrees in agreements.items() if not agrees]


def main(*directories):
    for directory in directories:
        counts = Counter()
        for part in (part for folder in find_folders(Path(directory)) for part in folder.parts):
            for place, raw in part.located():
                message, expected = parse_message(raw), place.file.with_suffix(".json")
                counts.update(["read", *["without a body"] * message.body_unreadable])
                source = "the published result" if expected.exists() else "Python"
                try:
                    wrong = differences(message, *(published(expected) if expected.exists() else by_python(raw)))
                except LookupError:
                    wrong = ["a charset that Python refuses"]
                counts[f"unlike {source}" if wrong else f"like {source}"] += 1
                if wrong:
                    print(f"  {place.file.name} at {place.start}: {', '.join(wrong)}")
        print(directory, dict(counts))


if __name__ == "__main__":
    main(*sys.argv[1:])
