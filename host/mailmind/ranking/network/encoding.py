"""Turns the user, host, domain and country of an address into the network's inputs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mailmind.arrays import Floats
from mailmind.mail.address import AddressParts, split_address
from mailmind.ranking.network.design import EncodingName
from mailmind.ranking.network.id_table import IdTable

# Input units for each part, in the order of AddressParts.
_WIDTHS = {"characters": (20, 12, 14, 6), "binary": (12, 10, 12, 32), "one-hot": (512, 64, 192, 32)}
_ALPHABET = "abcdefghijklmnopqrstuvwxyz0123456789.-_"
_COUNTRY = AddressParts._fields.index("country")


@dataclass(frozen=True)
class Encoding:
    name: EncodingName
    tables: list[IdTable]
    """One for each part. Scaled characters need none."""

    @classmethod
    def empty(cls, name: EncodingName) -> "Encoding":
        capacities = [(1 << w) - 1 if _is_binary(name, part) else w for part, w in enumerate(_WIDTHS[name])]
        return cls(name, [] if name == "characters" else [IdTable.empty(size) for size in capacities])

    @property
    def widths(self) -> tuple[int, ...]:
        return _WIDTHS[self.name]

    def using(self, addresses: Sequence[str]) -> "Encoding":
        parts = zip(*map(split_address, addresses), strict=True)
        return Encoding(self.name, [table.using(values) for table, values in zip(self.tables, parts, strict=False)])

    def encode(self, addresses: Sequence[str]) -> Floats:
        parts = zip(*map(split_address, addresses), strict=True)
        return np.hstack([self._encode(part, values) for part, values in enumerate(parts)], dtype=np.float32)

    def _encode(self, part: int, values: Sequence[str]) -> Floats:
        width = self.widths[part]
        if self.name == "characters":
            # 1/40 apart, with 0 for no character and 1 for any outside the alphabet.
            codes = [[(_ALPHABET.find(c) + 1 or 40) for c in value[:width]] for value in values]
            scaled: Floats = np.array([row + [0] * (width - len(row)) for row in codes]) / 40
            return scaled
        # A value with no ID leaves all of its units at zero.
        ids = np.array([[self.tables[part].ids.get(value, 0)] for value in values])
        units = ids >> np.arange(width) & 1 if _is_binary(self.name, part) else ids == np.arange(1, width + 1)
        return np.asarray(units, np.float32)


def _is_binary(name: EncodingName, part: int) -> bool:
    # Countries are few and telling, so each has a unit of its own.
    return name == "binary" and part != _COUNTRY
