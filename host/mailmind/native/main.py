"""The program that Thunderbird starts."""

import os
import sys


def main() -> None:
    if not sys.stdin or sys.stdin.isatty():
        sys.exit("Thunderbird starts this program by itself. To connect the two, run `mailmind install`.")
    # One stray print would close the port, so frames get a private descriptor and all else goes to stderr.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    from mailmind.errors import MailMindError
    from mailmind.native.server import Server

    try:
        Server(sys.stdin.buffer, replies).serve()
    except MailMindError as error:
        sys.exit(str(error))
