"""MailMind's two programs, run as a user or Thunderbird runs them."""

import json
import os
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

PROGRAMS = Path(sys.executable).parent
ROOT = Path(__file__).parents[2]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals, modes or names that Windows lacks")
windows_only = pytest.mark.skipif(sys.platform != "win32", reason="tests/windows runs it under Wine")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it names Linux's directories")


def mailmind(*arguments, status=0, program=PROGRAMS / "mailmind", **options):
    ended = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, **options)
    assert "Traceback" not in ended.stderr, ended.stderr
    assert ended.returncode == status, ended.stderr
    return ended


def mailmind_json(*arguments, **options):
    return [json.loads(line) for line in mailmind(*arguments, "--json", **options).stdout.splitlines()]


def as_user(home):
    """The environment of someone whose home this is."""
    return {"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8"} | (
        {"USERPROFILE": str(home), "MAILMIND_HOME": str(home / "data"), "SYSTEMROOT": os.environ["SYSTEMROOT"]}
        if sys.platform == "win32"
        else {}
    )


class Host:
    """The host at the other end of real pipes."""

    def __init__(self, command=(PROGRAMS / "mailmind-host",), env=None):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(command, env=env, **pipes)
        self._last_id, self._parts = 0, []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self.leftover, self.log = self.process.communicate(timeout=60)
        finally:
            self.process.kill()

    def send_frame(self, payload):
        self.process.stdin.write(struct.pack("=I", len(payload)) + payload)
        self.process.stdin.flush()

    def send(self, action, **fields):
        self._last_id += 1
        self.send_frame(json.dumps({"id": self._last_id, "action": action, **fields}).encode())
        return self._last_id

    def receive(self):
        (length,) = struct.unpack("=I", self.process.stdout.read(4))
        assert length <= 1 << 20
        reply = json.loads(self.process.stdout.read(length))
        if "part" in reply:
            self._parts.append(reply.pop("part"))
            if not reply.pop("last"):
                return self.receive()
            reply["result"], self._parts = json.loads("".join(self._parts)), []
        return reply

    def exchange(self, action, **fields):
        sent, reply = self.send(action, **fields), self.receive()
        assert reply["id"] == sent
        return reply

    def ask(self, action, **fields):
        reply = self.exchange(action, **fields)
        assert "error" not in reply, reply
        return reply["result"]

    def greet(self, *folders, profile="test"):
        self.ask("hello", protocol=1, profile=profile)
        if folders:
            self.ask("set_folders", folders=[{"key": path, "path": path} for path in folders])

    def teach(self, folder, raws):
        return self.ask("learn", folder=folder, messages=as_messages(raws))

    def suggest(self, raw, **fields):
        return self.ask("suggest", raw=raw.decode("latin-1"), **fields)["folders"]


def as_messages(raws):
    return [{"key": f"{zlib.crc32(raw)} {len(raw)}", "raw": raw.decode("latin-1")} for raw in raws]


def roughly(results):
    """For comparing: the last digits of a probability depend on where in memory its arrays lay."""
    return json.loads(json.dumps(results), parse_float=lambda number: pytest.approx(float(number), abs=1e-5))
