"""The one service behind every interface."""

from pathlib import Path

from mailmind.assistant.automatic import AutomaticFiling
from mailmind.assistant.checking import Checking
from mailmind.assistant.conversations import Companions
from mailmind.assistant.drafts import Drafts
from mailmind.assistant.folders import Folders
from mailmind.assistant.learning import Learning
from mailmind.assistant.live_model import LiveModel
from mailmind.assistant.own_tags import OwnTags
from mailmind.assistant.proposing import Proposing
from mailmind.assistant.register import Register
from mailmind.assistant.relationships import Relationships
from mailmind.assistant.rules import Rules
from mailmind.assistant.suggesting import Suggesting
from mailmind.assistant.tagging import Tagging
from mailmind.assistant.word_scores import WordScores
from mailmind.filing.landmarks import Landmarks
from mailmind.people.choices import Choices
from mailmind.people.lexicon import OwnWords
from mailmind.store.claims import Claims
from mailmind.store.conversations import Conversations
from mailmind.store.database import Database
from mailmind.store.exchanges import Exchanges
from mailmind.store.journal import Journal
from mailmind.store.log import Log
from mailmind.store.own_tags import OwnTagStore
from mailmind.store.settings import Settings
from mailmind.store.store import Store
from mailmind.store.typed import FILE_NAMES, TypedFile


def typed_files(
    directory: Path | None,
) -> tuple[TypedFile[Settings], TypedFile[Choices], TypedFile[OwnWords], TypedFile[Landmarks]]:
    return (
        TypedFile(directory, FILE_NAMES.settings, Settings),
        TypedFile(directory, FILE_NAMES.people, Choices),
        TypedFile(directory, FILE_NAMES.words, OwnWords),
        TypedFile(directory, FILE_NAMES.folders, Landmarks),
    )


class Assistant:
    """One thread at a time may teach it. Others may ask questions and change what the user typed meanwhile."""

    def __init__(self, directory: Path | None, to_change: bool = True) -> None:
        """With no directory, nothing is read from or written to disk. One process at a time may open it `to_change`."""
        self.directory = directory
        self._database = Database(directory, to_change)
        try:
            self.settings, self.choices, self.own_words, landmarks = typed_files(directory)
            self.register = Register(self.settings, landmarks)
            self._store, exchanges = Store(self._database), Exchanges(self._database)
            self._model = LiveModel(directory, self._database, self._store, exchanges.me)
            self.folders = Folders(self._store, exchanges, self.settings, self.register, self._model)
            self.suggesting = Suggesting(self._store, Claims(self._database), self.folders, self._model, self.settings)
        except BaseException:
            self._database.close()
            raise
        journal = Journal(self._database)
        self.own_tags = OwnTags(OwnTagStore(self._database), self.folders, self._model, journal, self.settings)
        self.learning = Learning(self._store, self.folders, self._model, self.suggesting, self.own_tags)
        self.people = Relationships(exchanges, self.settings, self.choices, self.own_words)
        self.words = WordScores(self.people, self.own_words)
        self.tagging = Tagging(self.people, journal, self.settings, self.choices)
        self.companions = Companions(Conversations(self._database), self.folders, self.suggesting)
        self.drafts = Drafts(self.folders, self.suggesting)
        self.rules = Rules(self._store, self.folders, self._model, self.settings)
        self.proposing = Proposing(self._store, self.folders, self._model, self.suggesting, self.people, self.settings)
        self.checking = Checking(self._store, self.folders, self._model, self.suggesting)
        self.log = Log(self._database)
        self.automatic = AutomaticFiling(
            self.folders, self._model, self.suggesting, self.people, journal, self.settings
        )

    def settle(self, rebuild: bool = False) -> None:
        """The slow part of learning, for a quiet moment. It is skipped while little has changed."""
        self._model.catch_up()
        self.folders.find_me()
        self._model.refit_if_due(self.folders.destinations, self.settings.value.network, rebuild)
        self.suggesting.calibrate()
        self.suggesting.claim_new_mail()
        self.own_tags.settle()
        self._store.unname_moves()
        self._database.flush()
        self.people.refresh()

    def save(self) -> None:
        if self._database.is_writer:
            self._store.unname_moves()
        self._model.save()

    def close(self, save: bool = True) -> None:
        try:
            if save:
                self.save()
        finally:
            self._database.close()
