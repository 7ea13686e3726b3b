"""The host's tests once more, on the Windows package's own Python under Wine."""

import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from packager.program import assemble_program
from packager.targets import WINDOWS
from packager.wheels import WINE_LOCK, build_wheel, install_locked
from tests.support.programs import ROOT
from tests.support.wine import Wine

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("wine"), reason="it needs Wine")

# Each start of a program takes seconds under Wine, so the usual run has only the tests of what systems do differently.
OF_THE_SYSTEM = (
    "tests/install/test_on_windows.py",
)
# The others need Thunderbird, git or Wine itself.
ALL = ("--ignore=tests/addon", "--ignore=tests/project/test_packaging.py", "--ignore=tests/windows", "tests")


def add_python(program, scratch):
    assemble_program(WINDOWS, build_wheel(ROOT, scratch), program)
    install_locked(WINDOWS, WINE_LOCK, program)


def test_the_hosts_tests_pass_on_windows_python(tmp_path, pytestconfig):
    program = tmp_path / "program"
    with ThreadPoolExecutor() as background:
        downloading = background.submit(add_python, program, tmp_path)
        with Wine(tmp_path) as wine:
            downloading.result()
            program = program.rename(wine.home / "MailMind")
            chosen = ALL if pytestconfig.getoption("--all-under-wine") else OF_THE_SYSTEM
            options = ("-q", "-p", "no:cacheprovider", "--durations=10")
            status, printed = wine.run(program / "python.exe", "-m", "pytest", *options, *chosen, cwd=ROOT, seconds=3600)
    print(printed)
    assert status == 0
    assert re.search(r"\b\d+ passed", printed)
