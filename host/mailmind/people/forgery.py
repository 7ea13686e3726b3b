"""Whether the user's own server has found a message's sender to be forged."""

from collections import Counter
from collections.abc import Iterable

from mailmind.mail.features import Features


def own_server(inbox: Iterable[Features]) -> str | None:
    """The server whose verdict stands on top of most of an account's mail, if it has one that gives any."""
    delivered = [features.delivery for features in inbox if features.delivery and features.delivery.time]
    servers = Counter(delivery.verdicts[0].server for delivery in delivered if delivery.verdicts)
    return next((server for server, count in servers.most_common(1) if 2 * count > len(delivered)), None)


def is_forged(features: Features, own_servers: frozenset[str]) -> bool:
    """No verdict is no failure. A sender can write a pass of his own, so only a failure is ever believed.

    Another server's failure is set aside if the user's own has spoken, since it may be about an earlier hop.
    """
    verdicts = features.delivery.verdicts if features.delivery else ()
    own = [verdict for verdict in verdicts if verdict.server in own_servers]
    return any(verdict.is_forged for verdict in own or verdicts)
