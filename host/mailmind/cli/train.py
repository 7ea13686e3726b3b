"""mailmind train"""

from contextlib import closing

from mailmind import training
from mailmind.assistant import Assistant
from mailmind.cli.options import AsJson, Mailbox, Me
from mailmind.cli.output import say, say_json
from mailmind.cli.progress import progress_bar
from mailmind.store.locations import command_line_store


def train(path: Mailbox, me: Me = None, as_json: AsJson = False) -> None:
    """Learn from the mail under PATH, and forget what is no longer there.

    Example: mailmind train ~/Mail --me me@example.org
    """
    folders = training.find_filed_mail(path)
    with (
        closing(Assistant(command_line_store())) as assistant,
        progress_bar("Learning", len(folders)) as advance,
    ):
        if me:
            assistant.set_own_addresses({"": me})
        trained = training.train(assistant, folders, advance)
    if as_json:
        say_json(trained._asdict())
        return
    say(f"Messages learned: {trained.messages:,}. Folders: {trained.folders:,}.")
    if trained.unreadable:
        say(f"Damaged messages, skipped or learned from their headers alone: {trained.unreadable:,}.")
