"""Registers the host where Thunderbird looks for it, for the current user."""

import importlib.metadata
import io
import json
import subprocess
import sys
from pathlib import Path

from mailmind.errors import Code, MailMindError
from mailmind.install.addon import host_manifest
from mailmind.native.framing import read_frame, write_frame
from mailmind.native.protocol import PROTOCOL_VERSION
from mailmind.store.locations import data_directory

_REINSTALL = "Install MailMind again, with `python3 run.py install` in its source folder."


def host_program() -> Path:
    """The installer's own record knows where the program went, whether in a venv, by pipx or by --user."""
    for file in importlib.metadata.files("mailmind") or ():
        if file.name in ("mailmind-host", "mailmind-host.exe"):
            return Path(str(file.locate())).resolve()
    raise MailMindError(Code.INSTALL_FAILED, f"The program mailmind-host is missing. {_REINSTALL}")


def manifest_file(home: Path) -> Path:
    directories = {
        "darwin": home / "Library/Mozilla/NativeMessagingHosts",
        "win32": data_directory(),
    }
    # On Linux, Thunderbird looks here and nowhere else, whatever XDG_CONFIG_HOME says.
    directory = directories.get(sys.platform, home / ".mozilla/native-messaging-hosts")
    return directory / f"{host_manifest()['name']}.json"


def register_host(home: Path) -> Path:
    manifest = host_manifest() | {"path": str(host_program())}
    file = manifest_file(home)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(manifest, indent=2) + "\n", encoding="ascii")
    if sys.platform == "win32":
        import winreg

        key = rf"Software\Mozilla\NativeMessagingHosts\{manifest['name']}"
        winreg.SetValue(winreg.HKEY_CURRENT_USER, key, winreg.REG_SZ, str(file))
    return file


def check_host() -> None:
    """Start the host as Thunderbird would, and shake hands."""
    request = io.BytesIO()
    write_frame(request, json.dumps({"id": 1, "action": "hello", "protocol": PROTOCOL_VERSION}).encode())
    try:
        ended = subprocess.run([host_program()], input=request.getvalue(), capture_output=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = str(error)
    else:
        if "result" in json.loads(read_frame(io.BytesIO(ended.stdout)) or "{}"):
            return
        cause = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it gave no answer"
    raise MailMindError(Code.INSTALL_FAILED, f"The host does not start: {cause}. {_REINSTALL}")
