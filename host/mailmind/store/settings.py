"""What the user chose. It cannot be rebuilt from mail, so it is kept apart from the store's database."""

import codecs
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from mailmind.errors import Code, MailMindError
from mailmind.files import replacing
from mailmind.folders.network.design import Design

_NAME = "settings.json"


@dataclass(frozen=True)
class Settings:
    format: Literal[1] = 1
    own_addresses: dict[str, list[str]] = field(default_factory=dict)
    """By account."""
    network: Design = field(default_factory=Design)


_SETTINGS = TypeAdapter(Settings)


def load_settings(directory: Path) -> Settings:
    file = directory / _NAME
    try:
        return _SETTINGS.validate_json(file.read_bytes().removeprefix(codecs.BOM_UTF8))
    except FileNotFoundError:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "its text"
        advice = "Correct the file, upgrade MailMind if a newer one wrote it, or delete it for the defaults."
        raise MailMindError(Code.BAD_SETTINGS, f"Cannot use {file}: {place}: {first['msg']}. {advice}") from None


def save_settings(directory: Path, settings: Settings) -> None:
    with replacing(directory / _NAME) as file:
        file.write(_SETTINGS.dump_json(settings, indent=2) + b"\n")
