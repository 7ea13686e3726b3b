"""The Linux package with real Thunderbird, for someone who is not root and has no Python on the PATH."""

import configparser
import io
import os
import shlex
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import pytest

from mailmind import __version__
from mailmind.demo.sample import OWNER
from mailmind.install.addon import package_in
from mailmind.install.thunderbird import find_thunderbird
from packager.targets import LINUX
from tests.support.programs import PROGRAMS, ROOT, as_user
from tests.support.thunderbird import Thunderbird
from tests.support.user import User
from tests.support.waiting import wait_for

RELEASE_0_1_0 = "b945d36"
FLATPAK = "org.mozilla.Thunderbird"
DORMER, ROOF = "inbox.0@sample.example", "Projects/Library Roof"
NOBODY = 65534


class Account:
    """Under root it is the user `nobody`'s. Anyone else can only be themselves, in a new home."""

    def __init__(self, directory, archive):
        self.home, self._directory = directory / "Zoë's home", directory
        with tarfile.open(archive) as package:
            package.extractall(self.home / "Downloads", filter="tar")
        commands = directory / "bin"
        commands.mkdir()
        for command in Path("/usr/bin").iterdir():
            if not command.name.startswith(("python", "pypy")):
                (commands / command.name).symlink_to(command)
        self._become = ["env", f"PATH={commands}", f"HOME={self.home}"]
        if os.geteuid() == 0:
            self._become += ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]

    def own_home(self):
        if os.geteuid() == 0:
            subprocess.run(["chown", "-hR", f"{NOBODY}:{NOBODY}", self._directory], check=True)

    def run(self, *command):
        self.own_home()
        ended = subprocess.run([*self._become, *command], env=as_user(self.home), cwd=self.home, capture_output=True)
        assert ended.returncode == 0, ended.stdout + ended.stderr
        return ended.stdout.decode()

    def install(self):
        return self.run(self.home / "Downloads/mailmind/install.sh")

    def mailmind(self, *arguments):
        return self.run(self.home / ".local/bin/mailmind", *arguments)

    def starts_thunderbird(self, monkeypatch, sandbox=()):
        starter = self._directory / "thunderbird"
        starter.write_text(
            f'#!/bin/sh\nexec {shlex.join(map(str, [*self._become, *sandbox, find_thunderbird()]))} "$@"\n'
        )
        starter.chmod(0o755)
        monkeypatch.setenv("THUNDERBIRD", str(starter))
        self.own_home()


@pytest.fixture
def account(download):
    # pytest's own directories are closed to other users.
    with tempfile.TemporaryDirectory() as directory:
        yield Account(Path(directory), download(LINUX.file))


def check_suggestion(thunderbird, sample):
    user = User(thunderbird)
    user.wait_until_learned({path: len(messages) for path, messages in sample.items() if path != "Inbox"}, 120)
    user.open_picker("Inbox", DORMER)
    assert user.suggestions()[0]["path"] == ROOF
    user.close_picker()
    assert user.ask("about")["version"] == __version__


def test_after_the_addon_alone_it_installs_suggests_and_leaves_nothing(account, download, screen, sample, monkeypatch):
    thunderbird = Thunderbird(account.home, screen, sample, OWNER)
    package_in(thunderbird.profile).parent.mkdir()
    shutil.copy(download("mailmind.xpi"), package_in(thunderbird.profile))
    account.starts_thunderbird(monkeypatch)
    with thunderbird:
        User(thunderbird).wait_to_see(LINUX.file)
        assert "The host answers" in account.install()
        wait_for(lambda: User(thunderbird).sees("tab", "#try"), 60)
        check_suggestion(thunderbird, sample)

        (before,) = thunderbird.hosts()
        account.install()
        assert not before.is_running()
        check_suggestion(thunderbird, sample)
    assert "FAULT" not in account.mailmind("doctor")
    account.mailmind("uninstall", "--data")
    assert [*account.home.glob(".local/**/mailmind*"), *account.home.glob(".mozilla/**/mailmind*")] == []
    assert not package_in(thunderbird.profile).exists()


def test_it_takes_over_from_release_0_1_0_with_its_data(account, screen, sample, monkeypatch, tmp_path):
    source = subprocess.run(["git", "archive", RELEASE_0_1_0], cwd=ROOT, check=True, capture_output=True).stdout
    with tarfile.open(fileobj=io.BytesIO(source)) as archive:
        archive.extractall(tmp_path / "clone", filter="tar")
    thunderbird = Thunderbird(account.home, screen, sample, OWNER)
    user = User(thunderbird)
    environment = os.environ | as_user(account.home) | {"PATH": f"{PROGRAMS}:{os.defpath}", "MAILMIND_HOME": ""}
    subprocess.run(["sh", tmp_path / "clone/installers/install.sh"], env=environment, check=True)
    assert "0.1.0" in subprocess.check_output([account.home / ".local/bin/mailmind", "--version"], text=True)
    with thunderbird:
        wait_for(lambda: any(one["messages"] for one in (user.ask("status") or {}).get("folders", ())), 120)
        user.ask("classes", add="Bookseller")
        assert "Bookseller" in [one["name"] for one in user.ask("classes")["classes"]]
    store = user.store()

    assert "Restart Thunderbird to finish" in account.install()
    assert not (account.home / ".local/lib/mailmind-program/pyvenv.cfg").exists()
    account.starts_thunderbird(monkeypatch)
    with thunderbird:
        # After an upgrade, the add-on closes the dead tab that Thunderbird restores.
        thunderbird.chrome("tabmail.closeOtherTabs(0);")
        user.open_dashboard()
        check_suggestion(thunderbird, sample)
        assert "Bookseller" in [one["name"] for one in user.ask("classes")["classes"]]
    assert user.store() == store


def like_flatpak(home):
    """A read-only system with no Python, and of the home only the app's own directory and what it keeps there."""
    own = home / ".var/app" / FLATPAK
    overrides = configparser.ConfigParser()
    overrides.read(home / ".local/share/flatpak/overrides" / FLATPAK)
    assert dict(overrides["Context"]) == {"persistent": ".mozilla;"}, "the sandbox has been opened"
    words = ["bwrap", "--unshare-pid", "--die-with-parent", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    for system in ("/usr", "/etc", "/bin", "/lib", "/lib64", "/tmp/.X11-unix"):
        words += ["--ro-bind", system, system]
    for library in Path("/usr/lib").glob("python3*"):
        words += ["--tmpfs", library]
    words += ["--bind", own, own, "--setenv", "PATH", "/app/bin:/usr/bin"]
    for kept in (".thunderbird", ".mozilla"):
        words += ["--bind", own / kept, home / kept]
    for kind in ("data", "config", "cache"):
        words += ["--setenv", f"XDG_{kind.upper()}_HOME", own / kind]
    return words


def test_it_suggests_inside_a_sandbox_like_the_flatpaks(account, screen, sample, monkeypatch):
    own = account.home / ".var/app" / FLATPAK
    (account.home / ".local/share/flatpak/app" / FLATPAK).mkdir(parents=True)
    thunderbird = Thunderbird(own, screen, sample, OWNER)
    account.install()
    account.starts_thunderbird(monkeypatch, like_flatpak(account.home))
    with thunderbird:
        check_suggestion(thunderbird, sample)
        assert Path(User(thunderbird).ask("about")["directory"]).is_relative_to(own)
    assert f"messages in {own}" in account.mailmind("doctor")
    account.mailmind("uninstall", "--data")
    assert [path for path in own.rglob("mailmind*") if path.is_file() or any(path.iterdir())] == []
