"""What the user has said about people."""

from dataclasses import dataclass, field, replace
from typing import Literal

from mailmind.people.classes import Classes


@dataclass(frozen=True)
class Choices:
    format: Literal[1] = 1
    classes: Classes = field(default_factory=Classes)
    confirmed: dict[str, str] = field(default_factory=dict)
    """A class, by a person's main address."""
    joined: dict[str, str] = field(default_factory=dict)
    """The main address, by each other address of the person."""
    tag_secret: str = ""
    """Makes tag keys that tell the mail server nothing."""

    def main(self, address: str) -> str:
        return self.joined.get(address, address)

    def addresses(self, address: str) -> list[str]:
        """All of the person's, the main one first."""
        main = self.main(address)
        return [main, *(other for other, its in self.joined.items() if its == main)]

    def label(self, address: str) -> str | None:
        """If the confirmed class was removed, the one that it implied holds."""
        confirmed = self.confirmed.get(self.main(address))
        return next(iter(self.classes.lineage(confirmed)), None) if confirmed else None

    def confirming(self, address: str, label: str | None) -> "Choices":
        main = self.main(address)
        others = {person: its for person, its in self.confirmed.items() if person != main}
        return replace(self, confirmed=others | ({main: label} if label else {}))

    def joining(self, address: str, other: str) -> "Choices":
        main = self.main(address)
        label = self.confirmed.get(main) or self.confirmed.get(self.main(other))
        joined = self.joined | {found: main for found in self.addresses(other) if found != main}
        return replace(self.confirming(other, None), joined=joined).confirming(main, label)

    def separating(self, address: str) -> "Choices":
        """Each of the person's addresses is a person again. The main one keeps the confirmation."""
        main = self.main(address)
        return replace(self, joined={other: its for other, its in self.joined.items() if its != main})
