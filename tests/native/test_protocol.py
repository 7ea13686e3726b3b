import io
import json
import re
import sqlite3
import struct
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailmind import __version__
from mailmind.errors import Code
from mailmind.native.framing import MAX_REQUEST, read_frame, write_frame
from mailmind.native.requests import ACTIONS
from tests.support.mail import compose
from tests.support.programs import ROOT, Host, as_messages

PROTOCOL_PAGE = ROOT / "docs/protocol.md"


@given(st.lists(st.binary(max_size=50), min_size=1), st.integers(1, 4))
def test_frames_come_back_as_written_and_a_cut_one_ends_the_stream(payloads, cut):
    written = io.BytesIO()
    for payload in [*payloads, b"last"]:
        write_frame(written, payload)
    stream = io.BytesIO(written.getvalue()[: -2 * cut + 1])
    assert list(iter(lambda: read_frame(stream), None)) == payloads


def test_the_examples_in_the_protocol_page_are_what_the_host_says():
    def shape(value):
        """Probabilities, reasons, times and places differ from run to run. All else must be as written."""
        text = re.sub(r'"(reason|directory)": "[^"]+"', r'"\1": "some"', json.dumps(value))
        text = re.sub(r'(_since": )\d+', r"\g<1>1", re.sub(r"mailmind_[0-9a-f]{8}", "mailmind_key", text))
        return json.loads(text, parse_float=lambda _: "a probability")

    exchanges = re.findall(r"^→ (.*)\n← (.*)$", PROTOCOL_PAGE.read_text("utf-8"), re.MULTILINE)
    assert len(exchanges) >= 10
    with Host() as host:
        for request, reply in exchanges:
            host.send_frame(request.encode())
            assert shape(host.receive()) == shape(json.loads(reply))


def test_the_protocol_page_lists_every_error_code():
    assert re.findall(r"^\| `(\w+)` \|", PROTOCOL_PAGE.read_text("utf-8").split("## Errors")[1], re.M) == list(Code)


def test_the_protocol_page_describes_every_action():
    described = re.findall(
        r"^(?:### |\| `)(\w+)(?:$|` \|)", PROTOCOL_PAGE.read_text("utf-8").split("## Errors")[0], re.M
    )
    assert sorted(described) == sorted(ACTIONS)


def test_the_handshake_comes_first_and_checks_the_version():
    with Host() as host:
        assert host.exchange("status")["error"]["code"] == "handshake_required"
        refusal = host.exchange("hello", protocol=2, profile="test", from_the_future=True)
        assert (refusal["error"]["code"], refusal["version"]) == ("protocol_mismatch", __version__)
        assert "mailmind install" in refusal["error"]["message"]
        host.greet()
        assert host.ask("status")["folders"] == []


def test_bad_requests_get_errors_and_the_host_lives_on():
    def request(**fields):
        return json.dumps({"id": 7, **fields}).encode()

    cases = [
        (b"", None, "bad_frame"),
        (b"\xff\xfe", None, "bad_frame"),
        (b'{"id": NaN}', None, "bad_frame"),
        (b"[" * 100_000, None, "bad_frame"),
        (b"[1]", None, "bad_request"),
        (b'{"id": "7", "action": "status"}', None, "bad_request"),
        (b"x" * (MAX_REQUEST + 1), None, "frame_too_large"),
        (request(), 7, "bad_request"),
        (request(action="zanzibar"), 7, "unknown_action"),
        (request(action="suggest"), 7, "bad_request"),
        (request(action="suggest", raw="Subject: zanzibar €"), 7, "bad_request"),
        (request(action="suggest", raw="zanzibar"), 7, "not_mail"),
        (request(action="hello", protocol=1, profile="../up"), 7, "bad_request"),
        (request(action="learn", folder="Trash", messages=[]), 7, "unknown_folder"),
    ]
    with Host() as host:
        host.greet("Trash", "Work")
        for frame, request_id, code in cases:
            host.send_frame(frame)
            reply = host.receive()
            assert (reply["id"], reply["error"]["code"]) == (request_id, code)
            assert "zanzibar" not in reply["error"]["message"]
        assert host.suggest(compose())[0]["path"] == "Work"
    assert (host.process.returncode, host.leftover, host.log) == (0, b"", b"")


def test_a_bug_and_a_stray_print_reach_neither_the_port_nor_the_log_with_mail():
    script = """
import mailmind.native.actions.suggesting as actions, mailmind.native.main as main
def broken(raw):
    print("stray", flush=True)
    raise KeyError(raw)
actions.parse_message = broken
main.main()"""
    with Host([sys.executable, "-c", script]) as host:
        host.greet("Work")
        reply = host.exchange("suggest", raw="Subject: zanzibar")
        assert reply["error"]["code"] == "internal"
        assert len(host.ask("status")["folders"]) == 1
    assert b"stray" in host.log
    assert b"KeyError" in host.log
    assert "zanzibar" not in f"{reply} {host.log}"


@pytest.mark.parametrize("rest", [b"\x05", struct.pack("=I", 50) + b"{"])
def test_input_that_ends_within_a_frame_ends_the_host_quietly(rest):
    with Host() as host:
        host.process.stdin.write(rest)
    assert (host.process.returncode, host.leftover, host.log) == (0, b"", b"")


def test_a_result_too_large_for_one_frame_comes_in_parts():
    paths = [f"{'ü' * 300}\x01\\/{number:04}" for number in range(2000)]
    with Host() as host:
        host.greet(*paths)
        assert [folder["path"] for folder in host.ask("status")["folders"]] == paths


def test_a_suggestion_overtakes_learning(data_home):
    with Host() as host:
        host.greet("Work", "Play")
        host.teach("Work", [compose()])
        # Holding the database keeps the host in the middle of learning for as long as the test needs.
        with closing(sqlite3.connect(data_home / "stores/profile-test/mail.sqlite")) as database:
            database.execute("BEGIN IMMEDIATE")
            learning = host.send("learn", folder="Play", messages=as_messages([compose("bo@else.example")]))
            assert host.suggest(compose())[0]["path"] == "Work"
        assert host.receive() == {"id": learning, "version": __version__, "result": {"wanted": [], "unreadable": 0}}


def test_eight_bit_mail_crosses_the_port_intact():
    def letter(sender, text, charset):
        return compose(sender, "Post", "TEXT", Content_Type=f"text/plain; charset={charset}").replace(
            b"TEXT", text.encode(charset)
        )

    with Host() as host:
        host.greet("A", "B")
        host.teach("A", [letter("a@one.example", "квитанция", "koi8-r")])
        host.teach("B", [letter("b@two.example", "билеты", "koi8-r")])
        best = host.suggest(letter("c@three.example", "квитанция", "utf-8"))[0]
    assert best["path"] == "A"


def test_a_slow_suggestion_holds_up_no_other_lane():
    # The suggestion lasts until a page's request has been answered.
    script = """import threading, mailmind.native.main as host
from mailmind.native.requests import ACTIONS
answered = threading.Event()
ACTIONS["suggest"].perform = lambda *_: {"overtaken": answered.wait(20)}
ACTIONS["moves"].perform = lambda *_: answered.set()
host.main()"""
    with Host([sys.executable, "-c", script]) as host:
        host.greet()
        suggestion, _ = host.send("suggest", raw="From: a@b.example\n\n"), host.send("moves")
        replies = {reply["id"]: reply for reply in (host.receive(), host.receive())}
    assert replies[suggestion]["result"] == {"overtaken": True}


def test_collected_addresses_is_known_in_thunderbirds_languages():
    names = ["Collected Addresses", "Adresses collectées", "Family", "記録用アドレス帳", "Собранные адреса", "Adressen"]
    with Host() as host:
        host.greet()
        assert host.ask("own_books", names=names)["own"] == [2, 5]
