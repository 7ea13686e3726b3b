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
    "tests/store/test_store.py",
    "tests/store/test_profiles.py",
    "tests/store/test_migration.py",
    "tests/mail/test_mailbox.py",
    "tests/native/test_protocol.py",
    "tests/native/test_faults.py::test_a_second_host_on_one_store_is_refused_and_the_first_goes_on",
    "tests/cli/test_commands.py::test_train_then_suggest",
    "tests/cli/test_commands.py::test_a_mailbox_large_enough_for_other_processes_is_learned_the_same",
)
# The others need Thunderbird, git or Wine itself.
ALL = ("--ignore=tests/addon", "--ignore=tests/project/test_packaging.py", "--ignore=tests/windows", "tests")
PYTEST = ("-m", "pytest", "-q", "-p", "no:cacheprovider")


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
            status, printed = wine.run(program / "python.exe", *PYTEST, *chosen, cwd=ROOT, seconds=7200)
    print(printed)
    assert status == 0
    assert re.search(r"\b\d+ passed", printed)
