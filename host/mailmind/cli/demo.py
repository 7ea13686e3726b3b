"""mailmind demo"""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

from mailmind import training
from mailmind.assistant import Assistant
from mailmind.cli.options import AsJson
from mailmind.cli.output import describe_suggestion, say, say_json, say_suggestions, warn
from mailmind.mail.message import parse_message
from mailmind.sources.mailbox import find_folders


def demo(as_json: AsJson = False) -> None:
    """Open Thunderbird with MailMind on an invented mailbox. Your own mail and settings are not touched.

    With --json, or with no Thunderbird or screen, it only prints the suggestions.

    Example: mailmind demo --json
    """
    from mailmind.demo import launch, profile, sample

    with tempfile.TemporaryDirectory(prefix="mailmind-demo-", ignore_cleanup_errors=True) as directory:
        home = Path(directory)
        mailbox = sample.sample_mailbox()
        local_folders = profile.write_profile(home / "profile", mailbox, sample.OWNER)
        with closing(Assistant(None)) as assistant:
            assistant.folders.set_own_addresses({"": [sample.OWNER]})
            training.train(assistant, find_folders(local_folders))
            for message in map(parse_message, mailbox["Inbox"]):
                best = assistant.suggesting.suggest(message, 3).suggestions
                if as_json:
                    say_json({"subject": message.subject, "folders": [describe_suggestion(s) for s in best]})
                else:
                    say_suggestions(f"{message.sender_name}: {message.subject}", best)
        if as_json:
            return
        if missing := launch.whats_missing():
            say(f"\nThunderbird was not opened. {missing}")
            return
        say("\nOpening Thunderbird on a throwaway profile. Click “Suggest folder”, and close the window to finish.")
        sys.stdout.flush()
        if failure := launch.run_thunderbird(home, home / "profile"):
            warn(failure)
            sys.exit(1)
