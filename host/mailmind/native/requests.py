"""From a frame to a request."""

import re

from pydantic import ValidationError
from pydantic_core import from_json

from mailmind.errors import Code, MailMindError
from mailmind.native import protocol
from mailmind.native.actions import (
    arrivals,
    filing,
    folders,
    learning,
    own_tags,
    people,
    reviewing,
    rules,
    settings,
    suggesting,
    words,
)
from mailmind.native.session import Erase, Hello

_KINDS: tuple[type[Hello | Erase | protocol.Action], ...] = (
    *(Hello, Erase),
    *(*folders.ACTIONS, *learning.ACTIONS, *suggesting.ACTIONS, *filing.ACTIONS, *rules.ACTIONS),
    *(*reviewing.ACTIONS, *arrivals.ACTIONS, *own_tags.ACTIONS),
    *(*people.ACTIONS, *words.ACTIONS, *settings.ACTIONS),
)
ACTIONS = {re.sub(r"(?<!^)(?=[A-Z])", "_", kind.__name__).lower(): kind for kind in _KINDS}


class RefusedRequest(MailMindError):
    def __init__(self, request_id: int | None, code: Code, message: str) -> None:
        super().__init__(code, f"{message} See docs/protocol.md.")
        self.request_id = request_id


def parse_request(frame: bytes) -> protocol.Request:
    try:
        content = from_json(frame, allow_inf_nan=False)
    except ValueError as error:
        raise RefusedRequest(None, Code.BAD_FRAME, f"The frame is not JSON: {error}.") from None
    request_id = None
    try:
        request_id = protocol.Envelope.model_validate(content).id
        name = content.get("action")
        if isinstance(name, str) and name not in ACTIONS:
            raise RefusedRequest(request_id, Code.UNKNOWN_ACTION, "There is no such action.")
        return (ACTIONS[name] if isinstance(name, str) else protocol.Request).model_validate(content)
    except ValidationError as error:
        # Only the place and the rule are reported, because the value may be mail.
        first = error.errors(include_input=False, include_url=False)[0]
        place = ".".join(str(step)[:40] for step in first["loc"]) or "request"
        raise RefusedRequest(request_id, Code.BAD_REQUEST, f"{place}: {first['msg']}.") from None
