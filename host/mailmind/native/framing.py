"""Native messaging's frames: a 32-bit length in native byte order, then that many bytes of JSON."""

import struct
from typing import BinaryIO

from mailmind.errors import Code, MailMindError

PROTOCOL_VERSION = 1
MAX_REQUEST = 64 * 1024 * 1024
MAX_REPLY = 1024 * 1024  # one byte more, and Thunderbird closes the port

_LENGTH = struct.Struct("=I")


def read_frame(stream: BinaryIO) -> bytes | None:
    """The next frame, or None when the stream ends, even within a frame."""
    header = stream.read(_LENGTH.size)
    if len(header) < _LENGTH.size:
        return None
    (length,) = _LENGTH.unpack(header)
    if length > MAX_REQUEST:
        # Skipping it keeps the next frame in step.
        while length and (skipped := stream.read(min(length, 1 << 20))):
            length -= len(skipped)
        raise MailMindError(
            Code.FRAME_TOO_LARGE, f"A request may have {MAX_REQUEST >> 20} MiB at most. Send it in parts."
        )
    frame = stream.read(length)
    return frame if len(frame) == length else None


def write_frame(stream: BinaryIO, payload: bytes) -> None:
    stream.write(_LENGTH.pack(len(payload)) + payload)
    stream.flush()
