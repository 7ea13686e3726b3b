"""Saves a third of the time that Thunderbird takes to start on a new profile, which most add-on tests wait for."""

import shutil

from mailmind.demo.profile import add_preferences

_THRIFT = {
    "dom.ipc.processPrelaunch.enabled": False,
    "mail.chat.enabled": False,
    "media.rdd-process.enabled": False,
    "network.process.enabled": False,
    "toolkit.storage.synchronous": 0,
    "ui.prefersReducedMotion": 1,
}
_SCANNING = "extensions.startupScanScopes"


class WarmStart:
    """Later profiles get the scripts that Thunderbird has compiled for the first."""

    def __init__(self, directory):
        self._scripts, self._version = directory / "startupCache", directory / "compatibility.ini"

    def prepare(self, thunderbird):
        add_preferences(thunderbird.profile, _THRIFT)
        if self._version.exists() and not (thunderbird.profile / "prefs.js").exists():
            shutil.copytree(self._scripts, _scripts_of(thunderbird))
            shutil.copy(self._version, thunderbird.profile)
            # With its version in the profile, Thunderbird would not look for new add-ons there.
            (thunderbird.profile / "prefs.js").write_text(f'user_pref("{_SCANNING}", 15);\n')

    def note_started(self, thunderbird):
        thunderbird.chrome("Services.prefs.clearUserPref(args[0]);", _SCANNING)

    def note_ended(self, thunderbird):
        if not self._version.exists() and _scripts_of(thunderbird).exists():
            # What it has noted about add-ons belongs to its own profile.
            shutil.copytree(_scripts_of(thunderbird), self._scripts, ignore=shutil.ignore_patterns("webext*"))
            shutil.copy(thunderbird.profile / "compatibility.ini", self._version)


def _scripts_of(thunderbird):
    return thunderbird.home / ".cache/thunderbird" / thunderbird.profile.name / "startupCache"
