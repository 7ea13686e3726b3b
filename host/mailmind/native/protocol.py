"""Requests and replies, as docs/protocol.md describes them."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import from_json

from mailmind import __version__
from mailmind.errors import Code, MailMindError
from mailmind.folders.network.design import EncodingName

PROTOCOL_VERSION = 1
MAX_BATCH = 1000


def _one_byte_each(text: str) -> str:
    try:
        text.encode("latin-1")
    except UnicodeEncodeError:
        raise ValueError("must be a binary string, one byte a character") from None
    return text


RequestId = Annotated[int, Field(ge=0, lt=2**53)]
Count = Annotated[int, Field(ge=0, lt=2**53)]
Name = Annotated[str, Field(max_length=4096)]
MessageKey = Annotated[str, Field(min_length=1, max_length=512)]
BinaryString = Annotated[str, AfterValidator(_one_byte_each)]


class Model(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, defer_build=True)


class Envelope(Model):
    model_config = ConfigDict(extra="ignore")
    id: RequestId


class Hello(Envelope):
    # Unknown fields pass, so that an add-on of any version learns why it is refused.
    action: Literal["hello"]
    protocol: int
    profile: Annotated[str, Field(pattern=r"^[a-z0-9-]{1,64}$")] | None = None


class Action(Model):
    id: RequestId


class FolderInfo(Model):
    key: Name
    path: Name
    account: Name = ""
    special_use: list[Name] = []
    virtual: bool = False


class SetFolders(Action):
    action: Literal["set_folders"]
    folders: Annotated[list[FolderInfo], Field(max_length=50_000)]
    own_addresses: dict[Name, list[Name]] = {}
    renamed: dict[Name, Name] = {}


class Status(Action):
    action: Literal["status"]
    offset: Count = 0


class MailInfo(Model):
    key: MessageKey
    raw: BinaryString
    provisional: bool = False


class Learn(Action):
    action: Literal["learn"]
    folder: Name | None = None
    messages: Annotated[list[MailInfo], Field(max_length=MAX_BATCH)]


class Forget(Action):
    action: Literal["forget"]
    folder: Name
    keys: list[MessageKey]


class KeepOnly(Action):
    action: Literal["keep_only"]
    folder: Name
    keys: list[MessageKey]
    listed: Count | None = None


class Settle(Action):
    action: Literal["settle"]
    rebuild: bool = False


class Suggest(Action):
    action: Literal["suggest"]
    raw: BinaryString
    folder: Name | None = None
    account: Name | None = None
    limit: Annotated[int, Field(ge=1, le=20)] = 5


class NetworkDesign(Model):
    encoding: EncodingName
    two_layers: bool
    paper_schedule: bool
    subnets: bool


class Settings(Action):
    action: Literal["settings"]
    network: NetworkDesign | None = None


Request = Hello | SetFolders | Status | Learn | Forget | KeepOnly | Settle | Suggest | Settings
_REQUEST: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="action")])


class Welcome(Model):
    protocol: int
    max_message_bytes: int


class FolderState(Model):
    key: str
    path: str
    account: str
    messages: int
    provisional: int
    listed: int | None


class FolderPage(Model):
    folders: list[FolderState]
    next: int | None


class Learned(Model):
    wanted: list[int]
    unreadable: int


class SuggestedFolder(Model):
    key: str
    path: str
    account: str
    probability: Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
    reason: str


class Suggested(Model):
    folders: list[SuggestedFolder]
    unsure: bool


class CurrentSettings(Model):
    network: NetworkDesign


class Done(Model):
    pass


Result = Welcome | FolderPage | Learned | Suggested | CurrentSettings | Done


class Success(Model):
    id: int
    version: str = __version__
    result: Result


class Problem(Model):
    code: Code
    message: str


class Failure(Model):
    id: int | None
    version: str = __version__
    error: Problem


class RefusedRequest(MailMindError):
    def __init__(self, request_id: int | None, code: Code, message: str) -> None:
        super().__init__(code, f"{message} See docs/protocol.md.")
        self.request_id = request_id


def parse_request(frame: bytes) -> Request:
    try:
        content = from_json(frame, allow_inf_nan=False)
    except ValueError as error:
        raise RefusedRequest(None, Code.BAD_FRAME, f"The frame is not JSON: {error}.") from None
    request_id = None
    try:
        request_id = Envelope.model_validate(content).id
        return _REQUEST.validate_python(content)
    except ValidationError as error:
        # Only the place and the rule are reported, because the value may be mail.
        first = error.errors(include_input=False, include_url=False)[0]
        if first["type"] == "union_tag_invalid":
            raise RefusedRequest(request_id, Code.UNKNOWN_ACTION, "There is no such action.") from None
        place = ".".join(str(step)[:40] for step in first["loc"]) or "request"
        raise RefusedRequest(request_id, Code.BAD_REQUEST, f"{place}: {first['msg']}.") from None
