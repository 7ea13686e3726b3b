"""mailmind-setup.exe under Wine."""

import json
import shutil
import subprocess
import zipfile
from contextlib import contextmanager

import lief
import pytest

from mailmind import __version__
from mailmind.install.addon import package_in
from packager.targets import WINDOWS
from tests.support.programs import Host
from tests.support.waiting import wait_for
from tests.support.wine import QUIET, Wine

REGISTRATION = r"Software\Mozilla\NativeMessagingHosts\mailmind"
INSTALLED_APPS = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\MailMind"
RUN_ONCE = r"Software\Microsoft\Windows\CurrentVersion\RunOnce"
PROGRAM, DATA = "AppData/Local/Programs/MailMind", "AppData/Local/mailmind"
USUAL = "AppData/Roaming/Thunderbird"
FROM_STORE = "AppData/Local/Packages/MozillaThunderbird.MZLA_test/LocalCache/Roaming/Thunderbird"


@pytest.fixture
def wine(tmp_path, screen):
    with Wine(tmp_path, screen.display) as wine:
        yield wine


def make_profile(root):
    (root / "Profiles/test/extensions").mkdir(parents=True)
    (root / "profiles.ini").write_text("[Profile0]\nIsRelative=1\nPath=Profiles/test\nDefault=1\n")
    return root / "Profiles/test"


def install_silently(wine, installer):
    assert wine.start(installer, "/S", **QUIET).wait(600) == 0


def uninstall_silently(wine, *options):
    """The uninstaller hands its work to a copy of itself, and ends at once."""
    uninstaller, option = wine.registry(INSTALLED_APPS)["QuietUninstallString"].rsplit(" ", 1)
    wine.start(wine.file(uninstaller.strip('"')), option, *options, **QUIET).wait(60)
    wait_for(lambda: wine.registry(INSTALLED_APPS) is None, 300)


def registered_host(wine):
    """Found as Thunderbird finds it."""
    manifest = wine.file(wine.registry(REGISTRATION)[""])
    return wine.file(json.loads(manifest.read_bytes())["path"])


def start_host(wine):
    return Host(["wine", registered_host(wine)], env=wine.environment)


@contextmanager
def held_open(wine, file):
    """As Thunderbird holds an add-on: it can be read, but neither replaced nor deleted."""
    python = wine.drive / "holder"
    if not python.exists():
        shutil.copytree(wine.home / PROGRAM, python, ignore=shutil.ignore_patterns("site-packages"))
    script = "import sys; file = open(sys.argv[1]); print(flush=True); sys.stdin.read()"
    pipes = QUIET | {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with wine.start(python / "python.exe", "-c", script, wine.path(file), **pipes) as holder:
        assert holder.stdout.readline()
        yield


def files_in(addon):
    """A zip file's own bytes differ by the system that wrote it."""
    with zipfile.ZipFile(addon) as package:
        return {entry.filename: entry.CRC for entry in package.infolist()}


def own_files(wine):
    """Windows itself deletes the uninstaller's copy in Temp."""
    return {path for path in wine.home.rglob("*") if path.is_file() and "Temp" not in path.parts}


def test_it_installs_learns_upgrades_while_running_and_leaves_nothing(wine, download, sample):
    installer = download(WINDOWS.file)
    addons = [package_in(make_profile(wine.home / root)) for root in (USUAL, FROM_STORE)]
    before = own_files(wine)
    assert list(wine.drive.rglob("python*.exe")) == []

    install_silently(wine, installer)
    assert wine.registry(INSTALLED_APPS)["DisplayVersion"] == __version__
    assert files_in(addons[0]) == files_in(addons[1]) == files_in(download("mailmind.xpi"))
    assert lief.PE.parse(registered_host(wine)).optional_header.subsystem.name == "WINDOWS_GUI"
    filed = {path: messages for path, messages in sample.items() if path != "Inbox"}
    with start_host(wine) as host:
        host.greet(*filed)
        for path, messages in filed.items():
            host.teach(path, messages)
        assert host.suggest(sample["Inbox"][0])[0]["path"] == "Travel"
        assert {"python.exe", "pythonw.exe"} & set(wine.programs()) == {"pythonw.exe"}

        addons[0].write_bytes(b"an older add-on")
        (wine.home / PROGRAM / "older.dll").touch()
        with held_open(wine, addons[0]):
            install_silently(wine, installer)
            assert host.process.poll() is not None
            assert (addons[0].read_bytes(), len(wine.registry(RUN_ONCE))) == (b"an older add-on", 1)
    wait_for(lambda: not wine.registry(RUN_ONCE), 120)
    assert addons[0].read_bytes() == addons[1].read_bytes()
    assert not (wine.home / PROGRAM / "older.dll").exists()

    uninstall_silently(wine)
    kept = own_files(wine) - before
    assert {path.relative_to(wine.home / DATA).parts[0] for path in kept} == {"stores"}

    install_silently(wine, installer)
    with start_host(wine) as host, held_open(wine, addons[0]):
        host.greet()
        assert host.suggest(sample["Inbox"][0])[0]["path"] == "Travel"
        uninstall_silently(wine, "/DATA")
        assert own_files(wine) - before == {addons[0]}
    wait_for(lambda: not wine.registry(RUN_ONCE), 120)
    assert own_files(wine) == before
    assert (wine.registry(REGISTRATION), list(wine.home.rglob("[Mm]ail[Mm]ind*"))) == (None, [])


def test_its_dialogs_install_and_remove_it(wine, download, screen):
    """With SCREENSHOTS set, each one is saved."""

    def press_until(is_done):
        """Enter does nothing while files are copied, and closes the last page."""
        wait_for(lambda: is_done() or screen.press("Return"), 60)

    def see_first_page(title, name):
        wait_for(lambda: screen.windows(title), 120)
        screen.focus(title)
        screen.screenshot(name)

    addon = package_in(make_profile(wine.home / USUAL))
    installer = wine.start(download(WINDOWS.file), **QUIET)
    see_first_page("MailMind Setup", "setup-welcome")
    screen.press("Return")
    screen.screenshot("setup-copying")
    wait_for(lambda: addon.exists() and "mailmind.exe" not in wine.programs(), 600)
    screen.screenshot("setup-done")
    press_until(lambda: installer.poll() is not None)
    assert installer.returncode == 0

    wine.start(wine.home / PROGRAM / "uninstall.exe", **QUIET).wait(60)
    see_first_page("MailMind Uninstall", "uninstall-question")
    screen.press("Return")
    wait_for(lambda: wine.registry(INSTALLED_APPS) is None, 300)
    screen.screenshot("uninstall-done")
    press_until(lambda: not screen.windows("MailMind Uninstall"))
    assert (addon.exists(), (wine.home / PROGRAM).exists()) == (False, False)
