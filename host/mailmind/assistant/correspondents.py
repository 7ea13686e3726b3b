"""Reads from the store what the mail shows of the user, and of each correspondent."""

from collections import Counter
from collections.abc import Sequence

from mailmind.mail.features import Features
from mailmind.mail.letter import TOGETHER
from mailmind.mail.terms import Kind, term
from mailmind.people.correspondence import NEWEST, Correspondence, Note, correspondents
from mailmind.people.forgery import is_forged, own_server
from mailmind.people.names import name_words
from mailmind.people.prior import kin_names, kin_words
from mailmind.people.ties import Example
from mailmind.people.user import User
from mailmind.store.exchanges import Exchanged, Exchanges

_SAMPLE = 1000
_SAMPLE_OF_INBOX = 100

_Named = list[tuple[str, Features]]
"""Messages, each with the name that it gives the person."""


class Correspondents:
    """It keeps what is slow to work out, so it is made again when the mail has changed."""

    def __init__(self, exchanges: Exchanges) -> None:
        self._exchanges = exchanges
        self._sampled: tuple[User, Correspondence] | None = None
        self._own_servers: frozenset[str] | None = None
        self._examples: dict[tuple[str, ...], Example] = {}

    def sample(self) -> tuple[User, Correspondence]:
        """The user as their mail shows them, and mail that shows the words that everyone uses."""
        me, sampled = self._exchanges.me(), self._sampled
        if not sampled or sampled[0].addresses != me:
            sample = self._exchanges.sample(_SAMPLE)
            own = [features for features in sample if features.sender in me]
            names = Counter(f.sender_name for f in own if f.sender_name) or Counter(
                name for f in sample for to, name in zip(f.recipients, f.addressees, strict=False) if name and to in me
            )
            user = User(me, [name for name, _ in names.most_common(1)], bool(own))
            self._sampled = sampled = (user, Correspondence((), received=sample))
        return sampled

    def is_forged(self, features: Features) -> bool:
        if not (features.delivery and any(verdict.is_forged for verdict in features.delivery.verdicts)):
            return False
        if self._own_servers is None:
            servers = map(own_server, self._exchanges.newest_in_inboxes(_SAMPLE_OF_INBOX))
            self._own_servers = frozenset(server for server in servers if server is not None)
        return is_forged(features, self._own_servers)

    def examples(self, people: Sequence[Sequence[str]]) -> list[Example]:
        """A person is a list of addresses."""
        missing = [addresses for addresses in people if tuple(addresses) not in self._examples]
        self._examples |= {tuple(mail.addresses): Example.of(mail) for mail in self.mail_with(missing)}
        return [self._examples[tuple(addresses)] for addresses in people]

    def mail_with(self, people: Sequence[Sequence[str]], latest: Features | None = None) -> list[Correspondence]:
        """`latest` is a message that may not have been learned yet."""
        found = zip(people, self._exchanges.with_each(people, NEWEST), strict=True)
        return [self._correspondence(addresses, exchanged, latest) for addresses, exchanged in found]

    def _correspondence(
        self, addresses: Sequence[str], exchanged: Exchanged, latest: Features | None
    ) -> Correspondence:
        (received, received_count), (sent, sent_count), folders, is_contact = exchanged
        # Mail that only claims to be the user's counts once it is learned, when its folder can bear that out.
        for address, name, is_sent in correspondents(latest, self._exchanges.me()) if latest else ():
            if latest and not is_sent and address in addresses and all(old.date != latest.date for _, old in received):
                received.insert(0, (name, latest))
                received_count += 1
        genuine = [(name, features) for name, features in received if not self.is_forged(features)]
        name = next((name for name, _ in (*genuine, *sent) if name), "")
        introduced_as, named_with_user = self._mentions(name_words(name, addresses[0])) if sent else ([], 0)
        return Correspondence(
            addresses,
            name,
            received=[features for _, features in genuine],
            sent=[features for _, features in sent],
            received_count=received_count - len(received) + len(genuine),
            sent_count=sent_count,
            folders=folders,
            in_address_book=is_contact,
            introduced_as=introduced_as + _called(sent, received) if sent else (),
            named_with_user=named_with_user,
        )

    def _mentions(self, name: list[str]) -> tuple[list[str], int]:
        """What the user introduces someone of this given name as, and how often they write "Anna and I"."""
        if not name:
            return [], 0
        kin = {term(Kind.CUE, f"{word} {name[0]}"): label for word, label in kin_words().items()}
        together = term(Kind.CUE, f"{TOGETHER} {name[0]}")
        counts = self._exchanges.mentioned([*kin, together])
        return [label for mention, label in kin.items() if mention in counts], counts.get(together, 0)


def _called(sent: _Named, received: _Named) -> list[str]:
    """The class of "Mum" or "Aunt Edna" in the user's address book. A reply only repeats what the sender chose."""
    their_own = {word for name in {name for name, _ in received} for word in name_words(name, "")}
    chosen = {name for name, features in sent if name and not Note.of(features).is_reply}
    # "Ma Lin" and "Nan Goodall" are names, so a short word counts only where it stands alone.
    names = (name_words(name, "") for name in chosen)
    titles = (words[0] for words in names if len(words) == 1 or (len(words) == 2 and len(words[0]) > 3))
    return sorted({kin_names()[title] for title in titles if title in kin_names() and title not in their_own})
