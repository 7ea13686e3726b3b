"""What the user has said about people."""

from dataclasses import dataclass, field, replace

from mailmind.formats import FORMAT, Format
from mailmind.people.classes import Classes


@dataclass(frozen=True)
class Choices:
    format: Format = FORMAT
    classes: Classes = field(default_factory=Classes)
    confirmed: dict[str, str] = field(default_factory=dict)
    """A class, by a person's main address."""
    joined: dict[str, str] = field(default_factory=dict)
    """The main address, by each other address of the person."""
    untagged: tuple[str, ...] = ()
    """The classes whose tag is switched off. Automated has its switch among the settings."""
    dismissed: tuple[str, ...] = ()
    """The classes about which People asks no more, as in "Who is your manager?"."""
    tag_secret: str = ""
    """Makes tag keys that tell the mail server nothing."""
    former_tag_secrets: tuple[str, ...] = ()
    shares_tags: bool = False
    """Another computer, whose backup was imported, tags the same mail."""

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

    def sharing_tags_with(self, other: "Choices") -> "Choices":
        """Takes over another computer's keys, unless those are ones that this computer has already left behind."""
        is_older = other.tag_secret in self.former_tag_secrets and self.tag_secret not in other.former_tag_secrets
        secret = self.tag_secret if is_older or not other.tag_secret else other.tag_secret
        former = dict.fromkeys([*self.former_tag_secrets, *other.former_tag_secrets, self.tag_secret])
        return replace(self, tag_secret=secret, former_tag_secrets=tuple(s for s in former if s not in ("", secret)))
