"""Replays mail in date order, so that each message is asked about before it, or anything later, is learned."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Generic, TypeVar

Mail = TypeVar("Mail")
Answer = TypeVar("Answer")
Label = TypeVar("Label", bound=Hashable)

_GUESSES = 3


def replay(
    mail: Sequence[Mail],
    step: int,
    ask: Callable[[list[Mail]], Iterable[Answer]],
    learn: Callable[[list[Mail]], None],
) -> Iterator[Answer]:
    """`step` messages at a time are asked about, and then learned. The last are not learned, since nothing follows."""
    for start in range(0, len(mail), step):
        arriving = list(mail[start : start + step])
        yield from ask(arriving)
        if start + step < len(mail):
            learn(arriving)


class SenderRule(Generic[Label]):
    """The yardstick: the labels that this sender's mail last got, and then those last used at all."""

    def __init__(self) -> None:
        self._latest: dict[str | None, list[Label]] = {}

    def learn(self, sender: str, label: Label) -> None:
        for key in (sender, None):
            self._latest[key] = list(dict.fromkeys([label, *self._latest.get(key, [])]))[:_GUESSES]

    def guess(self, sender: str) -> list[Label]:
        return list(dict.fromkeys(self._latest.get(sender, []) + self._latest.get(None, [])))[:_GUESSES]
