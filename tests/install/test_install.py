import json
import sqlite3
import sys
from contextlib import closing

import pytest

import run
from mailmind.errors import MailMindError
from mailmind.install import host, thunderbird
from mailmind.install.addon import addon_id
from mailmind.install.connecting import connect
from tests.support.mail import compose
from tests.support.programs import PROGRAMS, Host, linux_only, mailmind, mailmind_json

MANIFEST = ".mozilla/native-messaging-hosts/mailmind.json"
PACKAGE = f".thunderbird/used/extensions/{addon_id()}.xpi"
STORE = "data/stores/profile-test"


def script(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    file.chmod(0o755)
    return file


@pytest.fixture
def home(tmp_path, monkeypatch):
    """With MailMind installed, and something learned."""
    for name in ("old", "used"):
        (tmp_path / ".thunderbird" / name).mkdir(parents=True)
    ini = "[InstallABC]\nDefault=used\n[Profile0]\nPath=old\nDefault=1\n[Profile1]\nPath=used\n"
    (tmp_path / ".thunderbird/profiles.ini").write_text(ini)
    monkeypatch.setenv("THUNDERBIRD", str(script(tmp_path / "tb", "#!/bin/sh\necho Mozilla Thunderbird 140.2.0esr")))
    mailmind("install")
    with Host() as running:
        running.greet("Work")
        running.teach("Work", [compose()])
    return tmp_path


def change_manifest(home, **fields):
    (home / MANIFEST).write_text(json.dumps(json.loads((home / MANIFEST).read_text()) | fields))


def other_host(text):
    return lambda home: change_manifest(home, path=str(script(home / "host", text)))


def newer_store(home):
    with closing(sqlite3.connect(home / STORE / "mail.sqlite")) as database:
        database.execute("PRAGMA user_version = 9")


def turned_off(home):
    (home / ".thunderbird/used/extensions.json").write_text(
        json.dumps({"addons": [{"id": addon_id(), "active": False}]})
    )


@linux_only
def test_install_serves_the_default_profile_and_doctor_finds_it_sound(home):
    mailmind("install")
    assert (PROGRAMS / "mailmind-host").samefile(json.loads((home / MANIFEST).read_text())["path"])
    assert list(home.glob(".thunderbird/*/extensions/*")) == [home / PACKAGE]
    checks = [finding["check"] for finding in mailmind_json("doctor")]
    assert checks == ["thunderbird", "packaging", "manifest", "interpreter", "handshake", "add-on", "store"]


@linux_only
@pytest.mark.parametrize(
    ("damage", "check", "cause"),
    [
        (lambda home: script(home / "tb", "#!/bin/sh\necho Thunderbird 128.1"), "thunderbird", "128 is too old"),
        (lambda home: (home / MANIFEST).unlink(), "manifest", "not registered"),
        (lambda home: (home / MANIFEST).write_text("{"), "manifest", "cannot be read"),
        (lambda home: change_manifest(home, allowed_extensions=[]), "manifest", "wrong allowed_extensions"),
        (lambda home: change_manifest(home, path="/gone/host"), "program", "does not exist"),
        (other_host("#!/gone/python3\n"), "interpreter", "/gone/python3, is missing"),
        (other_host(f"#!{sys.executable}\nimport gone"), "handshake", "No module named 'gone'"),
        (other_host("#!/bin/sh\necho hello"), "handshake", "no answer"),
        (lambda home: (home / PACKAGE).unlink(), "add-on", "missing from the profile"),
        (turned_off, "add-on", "turned off"),
        (lambda home: (home / STORE / "mail.sqlite").write_bytes(b"junk" * 999), "store", "damaged"),
        (newer_store, "store", "newer release"),
    ],
)
def test_doctor_names_the_cause_and_a_remedy(home, damage, check, cause):
    damage(home)
    (fault,) = (finding for finding in mailmind_json("doctor", status=1) if finding["state"] == "fault")
    assert (fault["check"], cause in fault["detail"], bool(fault["remedy"])) == (check, True, True)


@linux_only
@pytest.mark.parametrize(
    ("place", "words", "status"),
    [("snap/thunderbird", "portal", 0), (".local/share/flatpak/app/org.mozilla.Thunderbird", "will not open", 1)],
)
def test_a_sandbox_is_recognised_and_left_as_it_is(home, monkeypatch, place, words, status):
    monkeypatch.setenv("THUNDERBIRD", "/nowhere")
    (home / place).mkdir(parents=True)
    assert words in mailmind("install").stdout
    assert words in mailmind("doctor", status=status).stdout
    assert list((home / place).iterdir()) == []


@linux_only
def test_uninstall_keeps_the_data_for_the_next_installation_unless_asked(home):
    assert mailmind_json("uninstall")[0]["kept"] == str(home / "data")
    assert not any((home / path).exists() for path in (".mozilla", PACKAGE, "data/mailmind.xpi"))
    with Host() as running:
        running.greet(profile="another-id")
        assert running.ask("status")["messages"] == 1
    mailmind("uninstall", "--data")
    assert sorted(path.name for path in home.rglob("*")) == [
        ".thunderbird",
        "extensions",
        "old",
        "profiles.ini",
        "tb",
        "used",
    ]


def test_the_places_on_macos(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    (tmp_path / "Library/Thunderbird/Profiles/a").mkdir(parents=True)
    (tmp_path / "Library/Thunderbird/profiles.ini").write_text("[Profile0]\nPath=Profiles/a\n")
    assert host.register_host(tmp_path) == tmp_path / "Library/Mozilla/NativeMessagingHosts/mailmind.json"
    assert thunderbird.find_profiles(tmp_path) == [tmp_path / "Library/Thunderbird/Profiles/a"]


def test_the_microsoft_stores_python_is_refused_before_anything_is_written(tmp_path, monkeypatch):
    store = "C:/Program Files/WindowsApps/PythonSoftwareFoundation.Python.3.13_3.13.2032.0_x64__qbz5n2kfra8p0"
    monkeypatch.setattr(sys, "base_prefix", store)
    with pytest.raises(MailMindError, match=r"Microsoft Store.*mailmind-setup\.exe"):
        connect(tmp_path)
    with pytest.raises(SystemExit) as ended:
        run.install()
    assert (ended.value.code, list(tmp_path.iterdir())) == (run.UNSUITABLE_PYTHON, [])
