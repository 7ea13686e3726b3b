"""Starts Thunderbird on the demo's profile."""

import os
import subprocess
import sys
from pathlib import Path

from mailmind.demo.profile import ENVIRONMENT
from mailmind.install.addon import add_to_profile
from mailmind.install.host import manifest_file, register_host
from mailmind.install.thunderbird import OLDEST, find_thunderbird, major_version, sandbox

_GUIDE = Path(__file__).with_name("guide")
# Elsewhere, Thunderbird does not find hosts through HOME, and the demo will not change the real registration.
_HOME_DECIDES = sys.platform not in ("darwin", "win32")


def whats_missing() -> str | None:
    program = find_thunderbird()
    if not program:
        return f"It is not installed. Install Thunderbird {OLDEST} or later, or set THUNDERBIRD to its path."
    if not _HOME_DECIDES:
        registered = manifest_file(Path.home()).exists()
        return None if registered else "On this system the demo needs the host registered. Run `mailmind install`."
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return "There is no screen. Run the demo in a desktop session."
    if kind := sandbox(program, Path.home()):
        return f"Its {kind} package cannot see a throwaway profile. Set THUNDERBIRD to another copy."
    if (version := major_version(program)) and version < OLDEST:
        return f"It is version {version}. Upgrade it to {OLDEST} or later."
    return None


def run_thunderbird(home: Path, profile: Path) -> str | None:
    """Waits until the window is closed. Returns what went wrong, if anything."""
    add_to_profile(profile)
    add_to_profile(profile, _GUIDE)
    environment = os.environ | ENVIRONMENT | {"MAILMIND_HOME": str(home / "data")}
    if _HOME_DECIDES:
        register_host(home)
        # The screen's key is looked for under HOME too.
        environment.setdefault("XAUTHORITY", str(Path.home() / ".Xauthority"))
        environment |= {"HOME": str(home), "XDG_CACHE_HOME": str(home / "cache")}
    command = [str(find_thunderbird()), "--no-remote", "--profile", str(profile)]
    ended = subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    last_words = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return f"Thunderbird failed: {last_words}. Check that it starts by itself." if ended.returncode > 0 else None
