"""What the user typed. It cannot be rebuilt from mail, so each kind has a JSON file apart from the database."""

import codecs
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError

from mailmind.errors import Code, MailMindError
from mailmind.files import replacing
from mailmind.store.failures import explaining_failures
from mailmind.wording import text

Value = TypeVar("Value")


class _FileNames(NamedTuple):
    settings: str = "settings.json"
    people: str = "people.json"
    words: str = "words.json"
    folders: str = "folders.json"


FILE_NAMES = _FileNames()


def from_json(kind: type[Value], content: bytes, code: Code, message: str, name: object) -> Value:
    try:
        return TypeAdapter(kind).validate_json(content.removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"][-1:] == ("format",) and isinstance(first["input"], int):
            raise MailMindError(Code.STORE_TOO_NEW, text("errorTooNew", name)) from None
        place = ".".join(str(step)[:40] for step in first["loc"]) or "JSON"
        raise MailMindError(code, text(message, name, f"{place}: {first['msg']}")) from None


def to_json(value: object) -> bytes:
    return TypeAdapter(type(value)).dump_json(value, indent=1) + b"\n"


class TypedFile(Generic[Value]):
    def __init__(self, directory: Path | None, name: str, kind: type[Value]) -> None:
        self._file = directory / name if directory else None
        self._changing = threading.Lock()
        self.value = kind()
        with explaining_failures(self._file):
            if self._file and self._file.exists():
                self.value = from_json(kind, self._file.read_bytes(), Code.BAD_SETTINGS, "errorSettings", self._file)

    def in_memory(self) -> "TypedFile[Value]":
        """A copy whose changes are not stored."""
        copy = TypedFile(None, "", type(self.value))
        copy.value = self.value
        return copy

    def is_saved(self) -> bool:
        return bool(self._file and self._file.exists())

    def change(self, changed: Callable[[Value], Value]) -> None:
        with self._changing:
            value = changed(self.value)
            if self._file and value != self.value:
                with explaining_failures(self._file), replacing(self._file) as file:
                    file.write(to_json(value))
            self.value = value
