import os
import signal
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

from tests.support.programs import PROGRAMS, as_user
from tests.support.waiting import wait_for


def test_the_demo_opens_thunderbird_with_the_addon_working_and_leaves_nothing(screen, tmp_path):
    with tempfile.TemporaryDirectory() as scratch:
        environment = as_user(tmp_path) | {"DISPLAY": screen.display, "TMPDIR": scratch}
        command = [PROGRAMS / "mailmind", "demo"]
        demo = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True)

        def roof_has_the_message():
            (mbox,) = Path(scratch).glob("*/profile/Mail/Local Folders/Projects.sbd/Library Roof")
            return b"The dormer again" in mbox.read_bytes()

        def has_learned_everything():
            for file in Path(scratch).glob("*/data/stores/*/mail.sqlite"):
                with closing(sqlite3.connect(file)) as store, suppress(sqlite3.OperationalError):
                    return store.execute("SELECT sum(NOT provisional) FROM messages").fetchone() == (91,)
            return False

        try:
            wait_for(has_learned_everything, 90)
            wait_for(lambda: screen.windows("^Inbox"))
            screen.focus("Thunderbird$")
            # Nothing can look inside this Thunderbird, so the pauses stand for a person's.
            time.sleep(2)
            screen.press("alt+shift+s")
            time.sleep(3)
            screen.screenshot("demo")
            screen.press("Return")
            wait_for(roof_has_the_message)
            screen.press("ctrl+q")
            assert "Opening Thunderbird" in demo.communicate(timeout=60)[0]
        finally:
            if demo.poll() is None:
                os.killpg(demo.pid, signal.SIGKILL)
        assert demo.returncode == 0
        assert list(Path(scratch).glob("mailmind-demo-*")) == []
    assert list(tmp_path.iterdir()) == []
