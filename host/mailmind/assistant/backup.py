"""All that the user typed, as one file."""

from dataclasses import dataclass, replace

from mailmind.assistant import Assistant
from mailmind.errors import Code, MailMindError
from mailmind.filing.landmarks import matching_accounts
from mailmind.filing.roles import READ
from mailmind.formats import FORMAT, Format
from mailmind.people.choices import Choices
from mailmind.people.classes import Classes
from mailmind.people.lexicon import OwnWords
from mailmind.ranking.network.design import Design
from mailmind.store.settings import Settings
from mailmind.store.typed import from_json, to_json
from mailmind.wording import text

MAX_BYTES = 200_000_000


@dataclass(frozen=True)
class Backup:
    format: Format
    settings: Settings
    people: Choices
    words: OwnWords


def export_backup(assistant: Assistant) -> bytes:
    return to_json(Backup(FORMAT, assistant.settings.value, assistant.choices.value, assistant.own_words.value))


def import_backup(assistant: Assistant, name: object, content: bytes) -> None:
    """Only adds: where both say something, what is here stays. A file that is refused changes nothing."""
    if len(content) > MAX_BYTES:
        raise MailMindError(Code.BAD_FILE, text("errorFileSize", name, MAX_BYTES // 10**6))
    backup = from_json(Backup, content, Code.BAD_FILE, "errorBackup", name)
    try:
        # First, because it alone can still be refused.
        assistant.choices.change(lambda here: _choices(here, backup))
    except MailMindError as error:
        if error.code != Code.BAD_CLASS:
            raise
        raise MailMindError(Code.BAD_FILE, text("errorBackupClasses", name, error)) from None
    assistant.own_words.change(
        lambda here: OwnWords(
            trained=backup.words.trained | here.trained, adjusted=backup.words.adjusted | here.adjusted
        )
    )
    assistant.settings.change(lambda here: _settings(here, backup.settings))


def _choices(here: Choices, backup: Backup) -> Choices:
    file = backup.people
    merged = replace(here, classes=_classes(here, file.classes))
    for other, main in file.joined.items():
        if merged.addresses(other) == [other] and not (merged.label(other) and merged.label(main)):
            merged = merged.joining(main, other)
    confirmed = {merged.main(address): label for address, label in file.confirmed.items()} | merged.confirmed
    has_tagged = backup.settings.tagging_since is not None or file.shares_tags
    merged = replace(merged, untagged=tuple(dict.fromkeys(here.untagged + file.untagged)))
    merged = replace(merged, dismissed=tuple(dict.fromkeys(here.dismissed + file.dismissed)))
    return replace(merged, confirmed=confirmed, shares_tags=here.shares_tags or has_tagged).sharing_tags_with(file)


def _classes(here: Choices, file: Classes) -> Classes:
    classes = here.classes
    in_use = {step for label in here.confirmed.values() for step in classes.lineage(label)}
    added = Classes(file.added | classes.added, classes.removed, file.names | classes.names)
    for id_ in file.removed:
        if id_ in added.ids and id_ not in in_use:
            added = added.removing(id_)
    added.check()
    return added


def _settings(here: Settings, file: Settings) -> Settings:
    """Nothing starts reading, moving or tagging mail because of a file."""
    # Thunderbird numbers accounts in the order in which they were set up, which differs between computers.
    accounts = matching_accounts(file.own_addresses, here.own_addresses)
    file = file.renamed(accounts)
    unmatched = {account: its for account, its in file.own_addresses.items() if account not in accounts}
    rules = list(here.rules)
    for rule in file.rules:
        if not any(map(rule.contradicts, rules)):
            rules.append(replace(rule, automatic_since=None))
    return replace(
        here,
        own_addresses=unmatched | here.own_addresses,
        network=file.network if here.network == Design() else here.network,
        excluded=tuple(dict.fromkeys(here.excluded + file.excluded)),
        roles={key: role for key, role in file.roles.items() if role not in READ} | here.roles,
        folder_classes=file.folder_classes | here.folder_classes,
        untagged_accounts=tuple(dict.fromkeys(here.untagged_accounts + file.untagged_accounts)),
        tag_automated=here.tag_automated and file.tag_automated,
        rules=tuple(rules),
        closed=tuple(dict.fromkeys(here.closed + file.closed)),
        declined=tuple(dict.fromkeys(here.declined + file.declined)),
    )
