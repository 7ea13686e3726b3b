"""The request loop."""

import contextlib
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

from mailmind.errors import Code, MailMindError
from mailmind.native import protocol
from mailmind.native.actions import Session
from mailmind.native.framing import MAX_REPLY, read_frame, write_frame


class Server:
    def __init__(self, requests: BinaryIO, replies: BinaryIO) -> None:
        self._requests, self._replies = requests, replies
        self._writing = threading.Lock()
        self._session = Session()

    def serve(self) -> None:
        """Answer until the input ends. Suggestions overtake the other requests, which keep their order."""
        with ThreadPoolExecutor(1) as learner:
            while request := self._next_request():
                if isinstance(request, protocol.Hello | protocol.Suggest):
                    self._answer(request)
                else:
                    learner.submit(self._answer, request)
        self._session.close()

    def _next_request(self) -> protocol.Request | None:
        while True:
            try:
                frame = read_frame(self._requests)
                return None if frame is None else protocol.parse_request(frame)
            except MailMindError as error:
                self._fail(error.request_id if isinstance(error, protocol.RefusedRequest) else None, error)

    def _answer(self, request: protocol.Request) -> None:
        try:
            reply = protocol.Success(id=request.id, result=self._session.perform(request))
            payload = reply.model_dump_json().encode()
            if len(payload) > MAX_REPLY:
                raise MailMindError(Code.REPLY_TOO_LARGE, "The reply would pass 1 MiB. Ask for less at a time.")
        except MailMindError as error:
            self._fail(request.id, error)
        except Exception as error:  # noqa: BLE001 - one request's bug must not end the host
            # An exception's text may quote mail, so only its type and place are logged.
            print(type(error).__name__, *traceback.format_tb(error.__traceback__), sep="\n", file=sys.stderr)
            advice = "Try again, and report the lines in Thunderbird's Error Console if it recurs."
            self._fail(
                request.id,
                MailMindError(Code.INTERNAL, f"MailMind failed ({type(error).__name__}). {advice}"),
            )
        else:
            self._send(payload)

    def _fail(self, request_id: int | None, error: MailMindError) -> None:
        problem = protocol.Problem(code=error.code, message=str(error))
        self._send(protocol.Failure(id=request_id, error=problem).model_dump_json().encode())

    def _send(self, payload: bytes) -> None:
        # If Thunderbird has gone, the input ends next, and what was learned is still saved.
        with self._writing, contextlib.suppress(BrokenPipeError):
            write_frame(self._replies, payload)
