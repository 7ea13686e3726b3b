"""Kills and mutations. The tests take a few, and benchmarks/faults.py many."""

import json
import random
import struct
import threading
import time
from contextlib import suppress

from mailmind.demo.sample import sample_mailbox
from mailmind.native.requests import ACTIONS
from mailmind.store.profiles import profile_store
from tests.support.mail import acquaintances, compose
from tests.support.programs import PROGRAMS, ROOT, Host, as_messages, roughly
from tests.support.stores import contents


def learn_despite_kills(kills, seed):
    """Fails if the store does not open, loses what it acknowledged, or ends other than an undisturbed one."""
    choose, mailbox = random.Random(seed), sample_mailbox()
    asked = mailbox.pop("Inbox")
    steps = []
    for path, raws in mailbox.items():
        stand_ins = [
            m | {"raw": m["raw"].partition("\nSubject")[0] + "\n\n", "provisional": True} for m in as_messages(raws)
        ]
        steps += [("learn", {"folder": path, "messages": stand_ins})]
        steps += [("learn", {"messages": [message]}) for message in as_messages(raws)]
        steps += [("keep_only", {"folder": path, "keys": [m["key"] for m in stand_ins[1:]]}), ("settle", {})]
    steps.append(("settle", {"rebuild": True}))

    def run(profile, kills):
        """Returns the outcome and the kills that are left."""
        done = 0
        while True:
            with Host() as host, suppress(struct.error, BrokenPipeError):
                host.greet(*mailbox, profile=profile)
                doomed = choose.randrange(done, done + 12) if kills else None
                for action, fields in steps[done:]:
                    if done == doomed:
                        kills -= 1
                        threading.Timer(
                            choose.random() * (0.3 if action == "settle" else 0.004), host.process.kill
                        ).start()
                    host.ask(action, **fields)
                    done += 1
                if doomed is None or doomed >= len(steps):
                    return ([host.suggest(raw) for raw in asked], contents(profile_store(profile))), kills
                host.process.wait()

    expected, _ = run("calm", 0)
    while kills:
        outcome, kills = run(f"storm-{kills}-{time.monotonic_ns()}", kills)
        assert outcome == (roughly(expected[0]), expected[1])


_JUNK = [
    None,
    True,
    -1,
    2**63,
    1e308,
    "",
    "\x00",
    "*",
    "a" * 5000,
    "../..",
    "'; DROP TABLE folders; --",
    [],
    {},
    [[]],
    ["x"],
]
_SPLINTERS = [
    b"\n",
    b"\r",
    b"\n\n",
    b"=?utf-8?b?",
    b"<",
    b'"',
    b"(",
    b"--b\n",
    b"\xff",
    b"\x00",
    b"@",
    b" ",
    b"xn--",
    b"&#",
]


def _mutated(data, choose):
    data = bytearray(data)
    for _ in range(choose.randint(1, 6)):
        at, length = choose.randrange(len(data) + 1), choose.choice([0, 1, 1, 4, 40])
        piece = choose.choice([choose.randbytes(length), choose.choice(_SPLINTERS), data[at // 2 : at // 2 + length]])
        data[at : at + length] = piece * choose.choice([1, 1, 1, 1, 3, 300])
    return bytes(data)


def _with_junk(value, choose):
    if isinstance(value, dict | list) and value and choose.random() < 0.8:
        at = choose.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value = value.copy()
        value[at] = _with_junk(value[at], choose)
        return value
    return choose.choice(_JUNK)


def survive_mutations(count, seed, command=(PROGRAMS / "mailmind-host",)):
    """Half are frames and half messages. Fails on a crash or an internal error, and returns the longest wait."""
    choose = random.Random(seed)
    lines = (ROOT / "docs/protocol.md").read_text("utf-8").splitlines()
    requests = [json.loads(line[2:]) for line in lines if line.startswith("→ ")]
    parts = "--b\nContent-Type: text/html\n\n<p>Gr&uuml;n<b>x</p>\n"
    parts += "--b\nContent-Type: message/rfc822\n\nFrom: a@b.example\n\nHi\n--b--"
    raws = [*acquaintances()["Inbox"], compose(text=parts, Content_Type="multipart/mixed; boundary=b")]
    raws += [
        compose(
            "=?utf-8?q?J=C3=B6?= <j@xn--bcher-kva.example>", "Grüße", "a \nb", Content_Type="text/plain; format=flowed"
        )
    ]
    slowest = 0
    with Host(command) as host:
        for request in requests[:2]:
            host.send_frame(json.dumps(request).encode())
            host.receive()
        for number in range(count):
            if number % 2:
                raw = _mutated(choose.choice(raws), choose).decode("latin-1")
                message = {"key": f"k{number % 400}", "raw": raw}
                request = choose.choice(
                    [
                        {"action": "suggest", "raw": raw},
                        {"action": "relationship", "message": message | {"key": "unknown"}},
                        {"action": "learn", "folder": "a://Boats", "messages": [message]},
                    ]
                )
                frame = json.dumps(request | {"id": number}).encode()
            elif number % 200 == 0:
                frame = json.dumps(requests[1]).encode()
            elif number % 4:
                frame = _mutated(json.dumps(choose.choice(requests)).encode(), choose)
            else:
                request = choose.choice(requests) | choose.choice(
                    [{}, {}, {"action": choose.choice(sorted(ACTIONS.keys() - {"erase"}))}]
                )
                frame = json.dumps(_with_junk(request, choose) if choose.random() < 0.9 else request).encode()
            began = time.monotonic()
            host.send_frame(frame)
            reply = host.receive()
            slowest = max(slowest, time.monotonic() - began)
            assert reply.get("error", {}).get("code") != "internal", frame
    assert (host.process.returncode, host.log) == (0, b"")
    return slowest
