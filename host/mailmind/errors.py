"""Failures that a user can mend. docs/protocol.md lists the codes, which are only ever added to."""

from enum import StrEnum


class Code(StrEnum):
    BAD_FRAME = "bad_frame"
    FRAME_TOO_LARGE = "frame_too_large"
    BAD_REQUEST = "bad_request"
    UNKNOWN_ACTION = "unknown_action"
    HANDSHAKE_REQUIRED = "handshake_required"
    PROTOCOL_MISMATCH = "protocol_mismatch"
    UNKNOWN_FOLDER = "unknown_folder"
    NOT_MAIL = "not_mail"
    STORE_TOO_NEW = "store_too_new"
    STORE_FAILED = "store_failed"
    INTERNAL = "internal"
    BAD_SETTINGS = "bad_settings"
    INSTALL_FAILED = "install_failed"
    STORE_DAMAGED = "store_damaged"
    STORE_IN_USE = "store_in_use"
    BAD_CLASS = "bad_class"
    BAD_FILE = "bad_file"
    BAD_RULE = "bad_rule"


class MailMindError(Exception):
    """The message names the cause and the next step, and never quotes mail."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code

    def __reduce__(self) -> tuple[type["MailMindError"], tuple[Code, str]]:
        """So that it reaches the user from another process too."""
        return MailMindError, (self.code, str(self))
