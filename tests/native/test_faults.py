import sqlite3
import sys
from contextlib import closing

import pytest

from tests.support.faults import learn_despite_kills, survive_mutations
from tests.support.mail import compose
from tests.support.programs import Host, as_messages, posix_only
from tests.support.stores import files_with


@pytest.fixture
def store(data_home):
    with Host() as host:
        host.greet("Work")
        host.teach("Work", [compose() for _ in range(3)])
        host.ask("confirm", address="ann@north.example", label="Aunt")
        host.ask("settings", excluded={"Private": True})
    return data_home / "stores/profile-test"


def test_kills_during_learning_change_nothing():
    learn_despite_kills(6, seed=0)


def test_mutated_frames_and_messages_get_answers():
    survive_mutations(2000, seed=0)


@pytest.mark.parametrize(
    "found_later", [None, "UPDATE messages SET record = x'c1'", "ALTER TABLE exchanges RENAME name TO other"]
)
def test_a_damaged_store_is_begun_anew_and_what_was_typed_survives(store, found_later):
    file = store / "mail.sqlite"
    if found_later:
        with closing(sqlite3.connect(file)) as database, database:
            database.execute(found_later)
        with Host() as host:
            host.greet()
            assert host.exchange("people")["error"]["code"] == "store_damaged"
    else:
        file.write_bytes(b"junk" * 999)
    with Host() as host:
        host.greet("Work")
        assert host.ask("status")["messages"] == 0
        assert host.ask("people")["people"][0]["label"] == "Aunt"
        assert host.ask("settings")["excluded"] == ["Private"]
    assert files_with("north", store) == ["people.json"]


@posix_only
def test_a_full_disk_is_named_and_loses_nothing(store):
    """A limit on the size of files stands in for it."""
    script = """import resource, mailmind.native.main as host
resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000)); host.main()"""
    with Host([sys.executable, "-c", script]) as host:
        host.greet()
        many = [compose(text=" ".join(f"w{n}x{m}" for m in range(300))) for n in range(500)]
        error = host.exchange("learn", folder="Work", messages=as_messages(many))["error"]
        assert (error["code"], "disk has room" in error["message"]) == ("store_failed", True)
        assert host.suggest(compose())[0]["path"] == "Work"
    with Host() as host:
        host.greet()
        assert host.ask("status")["messages"] == 3


@posix_only
def test_a_read_only_directory_is_named(store):
    # Root may write anywhere, so the host gives that up once it has loaded.
    script = f"""import os, concurrent.futures.thread, encodings.idna, mailmind.native.server
import mailmind.native.main as host, mailmind.wording as w
w.text("name"); w.use_language = str; import mailmind.native.session as s; s.Hello.model_rebuild()
mailmind.native.protocol.Envelope.model_rebuild()
os.chdir({str(store.parents[1])!r}); os.environ["MAILMIND_HOME"] = "/proc/self/cwd"
os.getuid() or os.setuid(65534); host.main()"""
    modes = {path: path.stat().st_mode for path in [store.parents[1], store.parent, store, *store.iterdir()]}
    for path in modes:
        path.chmod(0o555)
    try:
        with Host([sys.executable, "-c", script]) as host:
            error = host.exchange("hello", protocol=1, profile="test")["error"]
    finally:
        for path, mode in modes.items():
            path.chmod(mode)
    assert (error["code"], "may write there" in error["message"]) == ("store_failed", True)


def test_a_second_host_on_one_store_is_refused_and_the_first_goes_on(store):
    with Host() as first, Host() as second:
        first.greet()
        assert second.exchange("hello", protocol=1, profile="test")["error"]["code"] == "store_in_use"
        assert first.teach("Work", [compose()]) == {"wanted": [], "unreadable": 0}


def test_unreadable_and_huge_messages_stop_nothing():
    nested = b"".join(b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n" % (n, n) for n in range(5000))
    raws = [b"\x89PNG", b"From: deep@odd.example\n" + nested, compose(text="word " * 500_000), compose()]
    with Host() as host:
        host.greet("Work")
        assert host.teach("Work", raws)["unreadable"] == 2
        assert host.ask("status")["messages"] == 3


def test_the_host_speaks_german_to_a_german_thunderbird():
    with Host() as host:
        host.ask("hello", protocol=1, profile="test", language="de")
        host.ask("set_folders", folders=[{"key": "A", "path": "A"}])
        host.teach("A", [compose(subject="Eins")])
        assert "hier" in host.suggest(compose(subject="Zwei"))[0]["reason"]
        assert host.ask("confirm", address="ann@north.example", label="Mutter")["user_is"] == "Kind"
