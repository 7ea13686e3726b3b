"""The form of requests and replies, as docs/protocol.md describes it. Each action is in actions/."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, ClassVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic_core import to_json

from mailmind import __version__
from mailmind.assistant import Assistant
from mailmind.errors import MailMindError
from mailmind.native.framing import MAX_REPLY
from mailmind.store.records import Mail

MAX_BATCH = 1000
# Written as a JSON string, a character takes at most six bytes.
_PART = MAX_REPLY // 7


def _one_byte_each(text: str) -> str:
    try:
        text.encode("latin-1")
    except UnicodeEncodeError:
        raise ValueError("must be a binary string, one byte a character") from None
    return text


Count = Annotated[int, Field(ge=0, lt=2**53)]
Name = Annotated[str, Field(max_length=4096)]
MessageKey = Annotated[str, Field(min_length=1, max_length=512)]
BinaryString = Annotated[str, AfterValidator(_one_byte_each)]


class Lane(Enum):
    """The requests of a lane keep their order, and no lane waits for another."""

    AT_ONCE = auto()
    PAGES = auto()
    LEARNING = auto()
    REPLAY = auto()


class Model(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, defer_build=True)


class Envelope(Model):
    model_config = ConfigDict(extra="ignore")
    id: Count


class Request(Model):
    id: Count
    action: str


class Action(Request):
    lane: ClassVar[Lane] = Lane.PAGES

    def perform(self, assistant: Assistant) -> object:
        """The result, or None for an empty one. The add-on's types are made from each action's return annotation."""
        raise NotImplementedError


class MailInfo(Model):
    key: MessageKey
    raw: BinaryString
    provisional: bool = False
    tags: list[Name] | None = None

    def as_mail(self) -> Mail:
        tags = None if self.tags is None else tuple(self.tags)
        return Mail(self.key, self.raw.encode("latin-1"), self.provisional, tags)


Batch = Annotated[list[MailInfo], Field(max_length=MAX_BATCH)]


@dataclass(frozen=True)
class FileContent:
    content: str


def success(request_id: int, result: object) -> Iterator[bytes]:
    """One frame, or the parts of a result that is too large for one."""
    envelope, result = {"id": request_id, "version": __version__}, {} if result is None else result
    whole = to_json(envelope | {"result": result}, inf_nan_mode="null")
    if len(whole) <= MAX_REPLY:
        yield whole
        return
    text = to_json(result, inf_nan_mode="null").decode()
    for start in range(0, len(text), _PART):
        yield to_json(envelope | {"part": text[start : start + _PART], "last": start + _PART >= len(text)})


def failure(request_id: int | None, error: MailMindError) -> bytes:
    return to_json({"id": request_id, "version": __version__, "error": {"code": error.code, "message": str(error)}})
