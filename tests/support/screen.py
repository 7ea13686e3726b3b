"""A virtual X screen, with real key presses and mouse clicks."""

import os
import subprocess
import time
from pathlib import Path

WIDTH, HEIGHT = 1280, 800


class Screen:
    def __enter__(self):
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nolisten", "tcp", "-noreset"]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.display = f":{self._server.stdout.readline().strip()}"
        return self

    def __exit__(self, *_):
        self._server.terminate()
        self._server.communicate()

    def _run(self, *command, check=True):
        environment = os.environ | {"DISPLAY": self.display}
        words = [str(word) for word in command]
        return subprocess.run(words, env=environment, check=check, capture_output=True, text=True, timeout=30).stdout

    def windows(self, title):
        return self._run("xdotool", "search", "--onlyvisible", "--name", title, check=False).split()

    def focus(self, title):
        """With no window manager, nothing has the keyboard until it is given."""
        self._run("xdotool", "windowfocus", "--sync", self.windows(title)[-1])

    def press(self, *keys):
        self._run("xdotool", "key", *keys)

    def type(self, text):
        self._run("xdotool", "type", "--delay", 4, text.replace("\n", "\r"))

    def press_and_type(self, keys, pause_ms, text, ms_between_letters):
        """In one call, because starting another takes longer than the pause."""
        self._run("xdotool", "key", keys, "sleep", pause_ms / 1000, "type", "--delay", ms_between_letters, text)

    def click(self, x, y, button=1):
        self._run("xdotool", "mousemove", round(x), round(y), "click", button)

    def screenshot(self, name):
        """Saved only if SCREENSHOTS names a directory."""
        if directory := os.environ.get("SCREENSHOTS"):
            Path(directory).mkdir(parents=True, exist_ok=True)
            time.sleep(0.5)  # for the window to be drawn
            self._run("import", "-window", "root", Path(directory, f"{name}.png"))
