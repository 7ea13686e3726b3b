"""Settings, and the backup of all that the user typed."""

import time
from dataclasses import replace

from mailmind.assistant import Assistant
from mailmind.assistant.backup import export_backup, import_backup
from mailmind.filing.roles import Role
from mailmind.native.protocol import Action, BinaryString, FileContent, Model, Name
from mailmind.ranking.network.design import Design, EncodingName
from mailmind.store import settings

_SWITCHES = {"tag_automated", "mark_read", "move_sent", "file_on_send", "file_answered"}


class NetworkDesign(Model):
    encoding: EncodingName
    two_layers: bool
    paper_schedule: bool
    subnets: bool


class Settings(Action):
    """Each mapping changes only the folders and accounts that it names."""

    network: NetworkDesign | None = None
    excluded: dict[Name, bool] = {}
    roles: dict[Name, Role | None] = {}
    folder_classes: dict[Name, Name | None] = {}
    automatic: dict[Name, bool] = {}
    automatic_tags: dict[Name, bool] = {}
    tagging: bool | None = None
    untagged_accounts: dict[Name, bool] = {}
    tag_automated: bool | None = None
    closed: dict[Name, bool] = {}
    declined: dict[Name, bool] = {}
    mark_read: bool | None = None
    move_sent: bool | None = None
    file_on_send: bool | None = None
    file_answered: bool | None = None

    def perform(self, assistant: Assistant) -> settings.Settings:
        labels = {key: name and assistant.people.classes.find(name) for key, name in self.folder_classes.items()}
        assistant.automatic.start_afresh(key for key, is_on in self.automatic.items() if not is_on)
        assistant.settings.change(lambda old: self._changed(old, labels))
        assistant.register.answer(self.excluded)
        return assistant.settings.value

    def _changed(self, old: settings.Settings, labels: dict[str, str | None]) -> settings.Settings:
        now = int(time.time())
        tagging = old.tagging_since is not None if self.tagging is None else self.tagging
        return replace(
            old,
            network=Design(**self.network.model_dump()) if self.network else old.network,
            excluded=_switched(old.excluded, self.excluded),
            roles={key: role for key, role in (old.roles | self.roles).items() if role},
            folder_classes={key: label for key, label in (old.folder_classes | labels).items() if label},
            automatic=_switched_since(old.automatic, self.automatic, now),
            automatic_tags=_switched_since(old.automatic_tags, self.automatic_tags, now),
            tagging_since=(old.tagging_since or now) if tagging else None,
            untagged_accounts=_switched(old.untagged_accounts, self.untagged_accounts),
            closed=_switched(old.closed, self.closed),
            declined=_switched(old.declined, self.declined),
            **self.model_dump(include=_SWITCHES, exclude_none=True),
        )


def _switched(on: tuple[str, ...], switches: dict[str, bool]) -> tuple[str, ...]:
    return tuple(key for key, is_on in (dict.fromkeys(on, True) | switches).items() if is_on)


def _switched_since(on: dict[str, int], switches: dict[str, bool], now: int) -> dict[str, int]:
    return {key: on.get(key, now) for key in _switched(tuple(on), switches)}


class Export(Action):
    def perform(self, assistant: Assistant) -> FileContent:
        return FileContent(export_backup(assistant).decode())


class Import(Action):
    name: Name
    content: BinaryString

    def perform(self, assistant: Assistant) -> None:
        import_backup(assistant, self.name, self.content.encode("latin-1"))


ACTIONS = (Settings, Export, Import)
