"""mailmind train and mailmind folders"""

from mailmind import training
from mailmind.cli.options import AsJson, MailPath, Me, open_assistant, open_mailbox, warn_of_doubts
from mailmind.cli.output import say, say_json, say_table
from mailmind.cli.progress import progress_bar
from mailmind.sources.profile import tag_labels


def train(path: MailPath, me: Me = None, as_json: AsJson = False) -> None:
    """Learn from the mail under PATH, and forget what is no longer there.

    Example: mailmind train ~/Mail --me me@example.org
    """
    mailbox = open_mailbox(path)
    # This refuses a PATH with nothing to read before anything is forgotten.
    mailbox.read()
    with open_assistant(to_change=True) as assistant, progress_bar("Learning") as advance:
        if me:
            assistant.folders.set_own_addresses({"": me})
        trained = training.train(assistant, mailbox.folders, advance, tag_labels(path))
    warn_of_doubts(mailbox)
    if as_json:
        say_json(trained)
        return
    say(f"Messages learned: {trained.messages:,}. Folders: {trained.folders:,}.")
    if trained.tags:
        say(f"Your own tags: {trained.tags:,}.")
    if trained.forgotten:
        say(f"Messages forgotten, because they are not under {path} or are no longer read: {trained.forgotten:,}.")
    if trained.unreadable:
        say(f"Damaged messages, skipped or learned from their headers alone: {trained.unreadable:,}.")


def folders(path: MailPath, as_json: AsJson = False) -> None:
    """Show the role of each folder under PATH, and whether it is read. `mailmind settings` changes both.

    Example: mailmind folders ~/Mail
    """
    mailbox = open_mailbox(path)
    entries = mailbox.register.entries()
    if as_json:
        for entry in entries:
            say_json({"folder": entry.key, "role": entry.role, "read": entry.is_read_if_known and not entry.may_be})
        return
    say_table((entry.key, entry.role, "excluded" if entry.excluded_by else "") for entry in entries)
    warn_of_doubts(mailbox)
