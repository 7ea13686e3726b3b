"""A fresh Windows of Wine's, with no Python in it."""

import os
import re
import subprocess
from pathlib import Path, PureWindowsPath

import psutil

from tests.support.waiting import wait_for

USER = "Jörg Müller"
QUIET = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
# No debugger, browser or .NET, which would wait for a click or a download. numpy needs Microsoft's own ucrtbase, and
# Python's `platform` would call through _wmi a function that Wine 8 lacks. Each `stat` would ask the mount manager for
# its drive's serial number, which makes the host's start five times as long.
_OVERRIDES = "winedbg.exe,winemenubuilder.exe,mscoree,mshtml,_wmi.pyd,mountmgr.sys=d;ucrtbase=n,b"
# Extensions written in Rust take their random numbers from this library, which Wine 8 lacks too.
_RANDOM_NUMBERS = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


class Wine:
    def __init__(self, directory, display=None):
        self.drive = Path(directory, "prefix/drive_c")
        self.home = self.drive / "users" / USER
        self.environment = {"PATH": os.defpath, "HOME": str(directory), "USER": USER, "LANG": "C.UTF-8"}
        self.environment |= {"WINEPREFIX": str(self.drive.parent), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": _OVERRIDES}
        self.environment |= {"DISPLAY": display} if display else {}

    def __enter__(self):
        self.drive.parent.mkdir(parents=True)
        try:
            self._set_up()
            # Wine's services and desktop start with the first program, and would keep its pipes open. This one has
            # none, and keeps them running.
            self._first_program = self.start("notepad", **QUIET)
            wait_for(lambda: {"notepad.exe", "explorer.exe"} <= set(self.programs()), 120)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        """Ends the programs of this Windows, and of no other."""
        for option in ("--kill", "--wait"):
            subprocess.run(["wineserver", option], env=self.environment, timeout=60)

    def _set_up(self):
        driver = "x11" if "DISPLAY" in self.environment else "null"
        graphics = ["reg", "add", r"HKCU\Software\Wine\Drivers", "/v", "Graphics", "/d", driver]
        for command in (["wineboot"], ["winecfg", "-v", "win10"], graphics):
            assert self.start(*command, **QUIET).wait(600) == 0, command
        self.__exit__()
        exports = self.drive / "exports.def"
        exports.write_text(_RANDOM_NUMBERS)
        library = self.drive / "windows/system32/bcryptprimitives.dll"
        subprocess.run(["x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, exports], check=True)

    def start(self, *command, **options):
        return subprocess.Popen(["wine", *map(str, command)], env=self.environment, **options)

    def run(self, *command, seconds=600, **options):
        """Returns the status and all that was printed. Wine gives Python usable handles for pipes, not for files."""
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = self.start(*command, **streams, **options)
        printed = process.communicate(timeout=seconds)[0]
        return process.returncode, printed.decode(errors="replace")

    def programs(self):
        """The file names of those that are running."""
        found = [process.info for process in psutil.process_iter(["cmdline", "environ"])]
        ours = [one for one in found if (one["environ"] or {}).get("WINEPREFIX") == self.environment["WINEPREFIX"]]
        return [PureWindowsPath(one["cmdline"][0]).name for one in ours if one["cmdline"]]

    def registry(self, key):
        """The values of a key of the user's by name, with "" for its default. None if there is no such key."""
        # An export is in UTF-16, where a query would print in a code page.
        if self.run("reg", "export", rf"HKCU\{key}", r"C:\key.reg", "/y")[0]:
            return None
        values = re.findall(r'^(?:@|"(.*?)")="?(.*?)"?$', (self.drive / "key.reg").read_text("utf-16"), re.MULTILINE)
        return {_unescaped(name): _unescaped(value) for name, value in values}

    def path(self, file):
        return str(PureWindowsPath("C:/", file.relative_to(self.drive)))

    def file(self, windows_path):
        return self.drive.joinpath(*PureWindowsPath(windows_path).parts[1:])


def _unescaped(text):
    return re.sub(r"\\(.)", r"\1", text)
