"""The one service behind every interface."""

from pathlib import Path

from mailmind.assistant.automatic import AutomaticFiling
from mailmind.assistant.filing import FilingService
from mailmind.assistant.register import Register
from mailmind.assistant.relationships import Relationships
from mailmind.assistant.tagging import Tagging
from mailmind.assistant.word_scores import WordScores
from mailmind.folders.landmarks import Landmarks
from mailmind.people.choices import Choices
from mailmind.people.lexicon import OwnWords
from mailmind.store.database import Database
from mailmind.store.exchanges import Exchanges
from mailmind.store.journal import Journal
from mailmind.store.settings import Settings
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
            exchanges, self.journal = Exchanges(self._database), Journal(self._database)
            self.filing = FilingService(directory, self._database, self.settings, self.register, exchanges)
        except BaseException:
            self._database.close()
            raise
        self.people = Relationships(exchanges, self.settings, self.choices, self.own_words)
        self.words = WordScores(self.people, self.own_words)
        self.tagging = Tagging(self.people, self.journal, self.settings, self.choices)
        self.automatic = AutomaticFiling(self.filing, self.people, self.journal, self.settings)

    def settle(self, rebuild: bool = False) -> None:
        """The slow part of learning, for a quiet moment. It is skipped while little has changed."""
        self.filing.settle(rebuild)
        self.people.refresh()

    def close(self, save: bool = True) -> None:
        try:
            if save:
                self.filing.save()
        finally:
            self._database.close()
