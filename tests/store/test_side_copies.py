"""Nothing that was erased lives on in another file."""

import shutil

import pytest

from tests.support.mail import compose
from tests.support.programs import Host
from tests.support.stores import files_with

SECRET = compose("axolotl@pond.example", "Results", "axolotl")
SECRET_KEY = "1700000000 m1@pond.example axolotl@pond.example"


@pytest.fixture
def store(data_home):
    with Host() as host:
        host.greet("Inbox", "Health", "Work")
        host.teach("Work", [compose() for _ in range(3)])
        host.ask("learn", folder="Health", messages=[{"key": SECRET_KEY, "raw": SECRET.decode()}])
        host.ask("confirm", address="ann@north.example", label="Aunt")
        host.ask("settle", rebuild=True)
    return data_home / "stores/profile-test"


def delete(host):
    host.ask("forget", folder="Health", keys=[SECRET_KEY])


def exclude(host):
    host.ask("settings", excluded={"Health": True})
    host.ask("set_folders", folders=[{"key": path, "path": path} for path in ("Inbox", "Health", "Work")])


@pytest.mark.parametrize("erase", [delete, exclude])
@pytest.mark.parametrize("name", ["folders.snapshot.partial-x1", "damaged-1700000000/mail.sqlite"])
def test_what_a_killed_host_or_an_old_release_set_aside_goes_too(store, name, erase):
    (store / name).parent.mkdir(exist_ok=True)
    shutil.copy(store / "mail.sqlite", store / name)
    with Host() as host:
        host.greet()
        erase(host)
        host.ask("settle")
        assert files_with("axolotl", store) == []
        assert host.ask("people", search="ann")["people"][0]["label"] == "Aunt"


@pytest.mark.parametrize("erase", [delete, exclude])
def test_the_log_of_an_automatic_move_does_not_keep_the_sender(store, erase):
    """The message goes before it is seen to arrive."""
    with Host() as host:
        host.greet()
        host.ask("log_move", key=SECRET_KEY, source="Health", folder="Work", probability=0.99)
        erase(host)
        host.ask("settle")
        assert "axolotl" not in str(host.ask("moves"))
        assert files_with("axolotl", store) == []
