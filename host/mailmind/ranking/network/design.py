"""The choices that make one address network differ from another."""

from dataclasses import dataclass
from typing import Literal, cast, get_args

EncodingName = Literal["characters", "binary", "one-hot"]
_EXTRAS = ("two-layers", "paper-schedule", "subnets")
NAME_HELP = f"{', '.join(get_args(EncodingName))}, each with any of +{', +'.join(_EXTRAS)}"


@dataclass(frozen=True)
class Design:
    """The defaults are those that measure best (docs/accuracy.md)."""

    encoding: EncodingName = "one-hot"
    two_layers: bool = False
    paper_schedule: bool = False
    subnets: bool = False
    """Subnets grow along connections between hidden units, so this takes two layers to have an effect."""

    @classmethod
    def named(cls, name: str) -> "Design":
        """As in `binary+two-layers+subnets`."""
        encoding, *extras = name.split("+")
        if encoding not in get_args(EncodingName) or not set(extras) <= set(_EXTRAS):
            raise ValueError(f"a network is one of {NAME_HELP}")
        return cls(cast(EncodingName, encoding), *(extra in extras for extra in _EXTRAS))

    @property
    def name(self) -> str:
        chosen = (self.two_layers, self.paper_schedule, self.subnets)
        return "+".join([self.encoding, *(extra for extra, on in zip(_EXTRAS, chosen, strict=True) if on)])
