"""The request loop."""

import contextlib
import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import BinaryIO

from mailmind.errors import Code, MailMindError
from mailmind.native import protocol
from mailmind.native.framing import read_frame, write_frame
from mailmind.native.protocol import Lane
from mailmind.native.requests import RefusedRequest, parse_request
from mailmind.native.session import Erase, Hello, Session
from mailmind.wording import text


class Server:
    def __init__(self, requests: BinaryIO, replies: BinaryIO) -> None:
        self._requests, self._replies = requests, replies
        self._writing = threading.Lock()
        self._session = Session()
        self._lanes = {lane: ThreadPoolExecutor(1) for lane in Lane}

    def serve(self) -> None:
        """Answer until the input ends."""
        try:
            while request := self._next_request():
                self._dispatch(request)
            # Thunderbird ends the host three seconds later, and a replay may take longer.
            saving = self._lanes[Lane.LEARNING].submit(self._session.save)
            self._finish_work()
            saving.result()
        finally:
            self._session.close()

    def _dispatch(self, request: protocol.Request) -> None:
        session = self._session
        if isinstance(request, Hello):
            self._answer(request.id, partial(request.perform, session))
            # A failure here recurs in `settle`, which reports it.
            self._lanes[Lane.LEARNING].submit(session.warm_up)
        elif isinstance(request, Erase):
            self._finish_work()
            self._answer(request.id, partial(request.perform, session))
        elif isinstance(request, protocol.Action):
            self._lanes[request.lane].submit(self._answer, request.id, lambda: request.perform(session.assistant))

    def _finish_work(self) -> None:
        for lane in self._lanes.values():
            lane.submit(lambda: None).result()

    def _next_request(self) -> protocol.Request | None:
        while True:
            try:
                frame = read_frame(self._requests)
                return None if frame is None else parse_request(frame)
            except MailMindError as error:
                self._send([protocol.failure(error.request_id if isinstance(error, RefusedRequest) else None, error)])

    def _answer(self, request_id: int, perform: Callable[[], object]) -> None:
        try:
            frames = list(protocol.success(request_id, perform()))
        except MailMindError as error:
            frames = [protocol.failure(request_id, error)]
        except Exception as error:  # noqa: BLE001 - one request's bug must not end the host
            # An exception's text may quote mail, so only its type and place are logged.
            print(type(error).__name__, *traceback.format_tb(error.__traceback__), sep="\n", file=sys.stderr)
            frames = [
                protocol.failure(request_id, MailMindError(Code.INTERNAL, text("errorBug", type(error).__name__)))
            ]
        self._send(frames)

    def _send(self, frames: Iterable[bytes]) -> None:
        # If Thunderbird has gone, the input ends next, and what was learned is still saved.
        with self._writing, contextlib.suppress(BrokenPipeError):
            for frame in frames:
                write_frame(self._replies, frame)
