"""mailmind groups"""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from mailmind import training
from mailmind.assistant import Assistant
from mailmind.assistant.conversations import name_of
from mailmind.assistant.proposing import Proposal
from mailmind.choosing import Mailbox, mail_from_disk
from mailmind.cli.options import AsJson, MailPath, Me, open_mailbox, warn_of_doubts
from mailmind.cli.output import say, say_json, say_table
from mailmind.cli.progress import progress_bar
from mailmind.errors import Code, MailMindError
from mailmind.filing.proposals.names import name_group
from mailmind.filing.roles import Role
from mailmind.mail.message import message_id_in, parse_message
from mailmind.sources.mailbox import MailFolder


@dataclass(frozen=True)
class Described:
    name: str
    reason: str
    parent: str | None
    messages: list[str]


def groups(
    path: MailPath,
    limit: Annotated[int, typer.Option(min=1, max=100, help="Groups to propose at most.")] = 30,
    me: Me = None,
    as_json: AsJson = False,
) -> None:
    """Propose folders for the mail under PATH that is in an Inbox or in Archives. Nothing is stored or moved.

    Example: mailmind groups ~/Mail
    """
    mailbox = open_mailbox(path)
    roles = _roles(mailbox, path)
    unfiled = [folder for folder, role in roles.items() if role in ("inbox", "archive")]
    with closing(Assistant(None)) as assistant, progress_bar("Reading") as advance:
        by_key = {folder.key: role for folder, role in roles.items()}
        assistant.settings.change(lambda settings: replace(settings, roles=by_key))
        assistant.folders.set_own_addresses({"": me or ()})
        training.train(assistant, list(roles), advance)
        described = _described(assistant.proposing.propose([folder.key for folder in unfiled], limit), unfiled)
    warn_of_doubts(mailbox)
    if as_json:
        for group in described:
            say_json(group)
    elif described:
        say_table((f"{len(g.messages):6,}", "/".join(filter(None, [g.parent, g.name])), g.reason) for g in described)
    else:
        say("No group is clear enough for a folder of its own.")


def _roles(mailbox: Mailbox, path: Path) -> dict[MailFolder, Role]:
    roles = mailbox.read()
    # One folder alone is the mail to be grouped, whatever it is called.
    if len(roles) == 1:
        return dict.fromkeys(roles, "inbox")
    if not {"inbox", "archive"} & set(roles.values()):
        raise MailMindError(Code.NOT_MAIL, f"{path} has no Inbox and no Archives. Name the one folder to be grouped.")
    return roles


def _described(proposals: Sequence[Proposal], folders: Sequence[MailFolder]) -> list[Described]:
    """The store has neither Message-IDs nor subjects, so the mail is gone through once more."""
    ids, examples = {}, dict.fromkeys((proposal.example for proposal in proposals), b"")
    for raw in (raw for folder in folders for raw in folder.messages()):
        name = name_of(mail_from_disk(raw).key)
        ids[name] = message_id_in(raw)
        if name in examples:
            examples[name] = raw
    taken, described = [proposal.name for proposal in proposals if not proposal.example], []
    for proposal in proposals:
        name, reason = proposal.name, proposal.reason
        if raw := examples[proposal.example]:
            named = name_group(proposal.naming, parse_message(raw), taken)
            taken.append(name := named.name)
            reason = named.reason
        described.append(
            Described(name, reason, proposal.parent, [ids[one] for one in proposal.members if ids.get(one)])
        )
    return described
