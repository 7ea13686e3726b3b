"""What can be told of the downloads without running them. For the Macs' there is nothing else."""

import hashlib
import plistlib
import re
import tarfile
from dataclasses import replace

import pytest

from packager.binaries import check_binaries
from packager.targets import MACS, PYTHON, TARGETS, WINDOWS
from packager.wheels import RUNTIME_LOCK
from packager.windows import MOST_BYTES


@pytest.mark.parametrize("target", MACS, ids=lambda target: target.name)
def test_a_macs_package_has_its_processors_binaries_and_says_that_it_never_ran(target, download, tmp_path):
    with tarfile.open(download(target.file)) as archive:
        archive.extractall(tmp_path, filter="data")
    application = tmp_path / "MailMind/Install MailMind.app/Contents"
    program = application / "Resources/program"
    script = application / "MacOS" / plistlib.loads((application / "Info.plist").read_bytes())["CFBundleExecutable"]
    commands = [script, *(program / "bin" / name for name in (f"python{PYTHON}", "mailmind", "mailmind-host"))]
    assert [command for command in commands if not command.stat().st_mode & 0o100] == []
    assert "never been run" in (tmp_path / "MailMind/Never run on a Mac.txt").read_text()

    assert check_binaries(target, program) > 100
    (other,) = set(MACS) - {target}
    with pytest.raises(SystemExit, match=f"python{PYTHON} is for macos on {target.processor}"):
        check_binaries(replace(target, processor=other.processor), program)


def test_the_installer_is_small(download):
    assert download(WINDOWS.file).stat().st_size <= MOST_BYTES


def test_each_download_has_its_checksum(download):
    sums = {name: digest for digest, name in map(str.split, download("SHA256SUMS").read_text().splitlines())}
    for name in ("mailmind.xpi", *(target.file for target in TARGETS)):
        assert sums[name] == hashlib.sha256(download(name).read_bytes()).hexdigest()


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.name)
def test_the_notices_name_python_and_each_pinned_wheel(target, download):
    notices = download(f"notices-{target.name}.txt").read_text("utf-8").lower().replace("_", "-")
    on_all_systems = re.findall(r"^(\S+)==(\S+) \\$", RUNTIME_LOCK.read_text(), re.MULTILINE)
    wanted = [f"python {PYTHON}.", *(f"{name} {version} (" for name, version in on_all_systems)]
    assert len(wanted) > 10
    assert [heading for heading in wanted if f"\n{heading}" not in notices] == []
