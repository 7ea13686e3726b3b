"""The mailbox's owner, and where an address stands to them."""

from collections.abc import Sequence

from mailmind.mail.address import organization, split_address
from mailmind.people.names import name_words
from mailmind.people.prior import listed


def is_provider(address: str) -> bool:
    return not listed("providers").isdisjoint((split_address(address).domain, organization(address)))


class User:
    def __init__(self, addresses: frozenset[str], names: Sequence[str], writes: bool) -> None:
        self.addresses = addresses
        self.writes = writes
        """With no sent mail to go by, silence says nothing."""
        self.organizations = {organization(address) for address in addresses if not is_provider(address)}
        named = [name_words(name, "") for name in names] or [name_words("", address) for address in addresses]
        self.given_names = {words[0] for words in named if len(words) > 1}
        self.surnames = {words[-1] for words in named if len(words) > 1}

    def works_with(self, address: str) -> bool:
        return organization(address) in self.organizations

    def firm_of(self, address: str) -> str | None:
        """A provider is no firm, and everyone at the user's own is a colleague already."""
        return None if self.works_with(address) or is_provider(address) else organization(address)
