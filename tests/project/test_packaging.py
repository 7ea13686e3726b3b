"""MailMind installed outside the checkout, as users get it."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from mailmind import __version__
from mailmind.demo.profile import write_mbox_tree
from tests.support.programs import PROGRAMS, ROOT, Host, as_user, mailmind, mailmind_json, posix_only
from tests.support.waiting import wait_for


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


@pytest.fixture
def repository(tmp_path):
    """A repository of the files as they are now, committed or not."""
    copy = tmp_path / "source"
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split(b"\0"):
        if (file := ROOT / name.decode()).is_file():
            (copy / name.decode()).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy / name.decode())
    for words in (
        ["init", "-q"],
        ["add", "."],
        ["-c", "user.name=Test", "-c", "user.email=t@test.example", "commit", "-qmTest"],
    ):
        run("git", *words, cwd=copy)
    return copy


@posix_only
def test_from_uv_it_trains_suggests_installs_and_writes_the_addon(repository, tmp_path, sample):
    """uv builds a wheel of what git holds, so this finds a file that either leaves out."""
    home = tmp_path / "Zoë's home"
    home.mkdir()
    uv = [sys.executable, "-m", "uv", "--quiet", "tool", "install", "--python", sys.executable]
    run(*uv, f"git+{repository.as_uri()}", env=os.environ | as_user(home))
    options = {"program": home / ".local/bin/mailmind", "env": as_user(home), "cwd": home}
    shutil.rmtree(repository)

    write_mbox_tree(home / "mail", sample)
    mailmind("train", "mail", **options)
    assert mailmind_json("suggest", "mail/Inbox", **options)[0]["folders"][0]["path"] == "Travel"

    (installed,) = mailmind_json("install", **options)
    program = Path(json.loads(Path(installed["manifest"]).read_text())["path"])
    assert program.is_relative_to(home)
    with Host([program]) as host:
        assert host.exchange("hello", protocol=1)["version"] == __version__

    mailmind("addon", "out.xpi", **options)
    source = ROOT / "extension"
    with zipfile.ZipFile(home / "out.xpi") as package:
        packed = {name: package.read(name) for name in package.namelist()}
    assert packed == {f.relative_to(source).as_posix(): f.read_bytes() for f in source.rglob("*") if f.is_file()}
    assert len(mailmind_json("demo", **options)) == 7


def test_the_installer_installs_upgrades_and_uninstalls(repository, tmp_path, sample, monkeypatch):
    home = tmp_path / "Zoë's home"
    home.mkdir()
    monkeypatch.delenv("MAILMIND_HOME")
    # Compiling all of scipy and numpy would take most of the time.
    environment = os.environ | as_user(home) | {"PIP_NO_CACHE_DIR": "1", "PIP_COMPILE": "0"}
    # Not the whole PATH: pip runs any rustc that it finds, and that writes in the home.
    environment["PATH"] = os.pathsep.join([str(PROGRAMS), os.defpath])
    if sys.platform == "win32":
        environment |= {"LOCALAPPDATA": str(home), "PATH": os.environ["PATH"]}
        installer = ["powershell", "-ExecutionPolicy", "Bypass", "-File", repository / "installers/install.ps1"]
        program = home / "mailmind-program/Scripts/mailmind.exe"
    else:
        installer, program = ["sh", repository / "installers/install.sh"], home / ".local/bin/mailmind"
    options = {"program": program, "env": as_user(home)}
    assert b"The host answers" in run(*installer, env=environment)
    write_mbox_tree(tmp_path / "mail", sample)
    mailmind("train", tmp_path / "mail", **options)

    version = repository / "host/mailmind/__init__.py"
    version.write_text(version.read_text().replace(__version__, "99.0"))
    run(*installer, env=environment)
    assert "99.0" in mailmind("--version", **options).stdout
    assert mailmind_json("suggest", tmp_path / "mail/Inbox", **options)[0]["folders"][0]["path"] == "Travel"

    mailmind("uninstall", "--data", **options)
    wait_for(lambda: not any(path.is_file() or "mailmind" in path.name for path in home.rglob("*")))
