"""mailmind train"""

from mailmind import training
from mailmind.cli.options import AsJson, Mailbox, Me, open_assistant
from mailmind.cli.output import say, say_json
from mailmind.cli.progress import progress_bar


def train(path: Mailbox, me: Me = None, as_json: AsJson = False) -> None:
    """Learn from the mail under PATH, and forget what is no longer there.

    Example: mailmind train ~/Mail --me me@example.org
    """
    folders = list(training.find_mail(path))
    with open_assistant(to_change=True) as assistant, progress_bar("Learning") as advance:
        if me:
            assistant.filing.set_own_addresses({"": me})
        trained = training.train(assistant, folders, advance)
    if as_json:
        say_json(trained)
        return
    say(f"Messages learned: {trained.messages:,}. Folders: {trained.folders:,}.")
    if trained.unreadable:
        say(f"Damaged messages, skipped or learned from their headers alone: {trained.unreadable:,}.")
