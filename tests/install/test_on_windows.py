"""What only Windows has: the registry, and files that cannot be replaced or deleted while they are open."""

import json
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from mailmind.files import replacing
from mailmind.install.addon import package_in
from tests.support.programs import PROGRAMS, mailmind, mailmind_json, windows_only
from tests.support.waiting import wait_for

pytestmark = windows_only
with suppress(ImportError):
    import winreg

REGISTRATION = r"Software\Mozilla\NativeMessagingHosts\mailmind"
RUN_ONCE = r"Software\Microsoft\Windows\CurrentVersion\RunOnce"
FROM_STORE = "AppData/Local/Packages/MozillaThunderbird.MZLA_test/LocalCache/Roaming/Thunderbird"


def registration():
    with suppress(FileNotFoundError):
        return winreg.QueryValue(winreg.HKEY_CURRENT_USER, REGISTRATION)
    return None


def postponed_jobs():
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_ONCE) as key:
        names = []
        with suppress(OSError):
            while True:
                names.append(winreg.EnumValue(key, len(names))[0])
    return [name for name in names if name.startswith("MailMind")]


@pytest.fixture
def addon(tmp_path):
    """Its place in a profile of the Microsoft Store's Thunderbird. Whoever runs the tests keeps their registration."""
    profile = tmp_path / FROM_STORE / "Profiles/test"
    (profile / "extensions").mkdir(parents=True)
    (tmp_path / FROM_STORE / "profiles.ini").write_text("[Profile0]\nPath=Profiles/test\n")
    before = registration()
    yield package_in(profile)
    if before:
        winreg.SetValue(winreg.HKEY_CURRENT_USER, REGISTRATION, winreg.REG_SZ, before)


def test_it_is_registered_upgraded_and_removed_while_thunderbird_holds_the_addon(addon):
    addon.write_bytes(b"older")
    with addon.open("rb"):
        (installed,) = mailmind_json("install")
        assert (addon.read_bytes(), postponed_jobs()) == (b"older", ["MailMind upgrades its add-on"])
    wait_for(lambda: not postponed_jobs(), 120)
    assert addon.read_bytes() == Path(installed["addon"]).read_bytes()
    assert (PROGRAMS / "mailmind-host.exe").samefile(json.loads(Path(registration()).read_bytes())["path"])

    with addon.open("rb"):
        assert "next sign in" in mailmind("uninstall").stdout
    assert (registration(), postponed_jobs()) == (None, [f"MailMind removes {addon}"])

    mailmind("install")
    assert postponed_jobs() == []
    assert "FAULT" not in mailmind("doctor").stdout
    mailmind("uninstall")
    assert (registration(), addon.exists()) == (None, False)


def test_a_file_is_replaced_once_its_reader_has_let_go(tmp_path):
    file = tmp_path / "settings.json"
    file.write_bytes(b"old")
    reader = file.open("rb")
    with replacing(file) as stream:
        stream.write(b"new")
        threading.Timer(0.1, reader.close).start()
    assert file.read_bytes() == b"new"
