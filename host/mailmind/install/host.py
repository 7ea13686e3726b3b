"""Registers the host where Thunderbird looks for it, for the current user."""

import importlib.metadata
import io
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from mailmind.errors import Code, MailMindError
from mailmind.install.addon import host_manifest
from mailmind.native.framing import PROTOCOL_VERSION, read_frame, write_frame
from mailmind.store.locations import data_directory

REINSTALL = "Run MailMind's installer again, or reinstall it with pipx or uv and run `mailmind install`."
# At the first start Python compiles every module, and a virus scanner reads every library.
_FIRST_START_SECONDS = 120


def host_program() -> Path:
    """The installer's own record knows where the program went, whether in a venv, by pipx or by --user."""
    for file in importlib.metadata.files("mailmind") or ():
        if file.name in ("mailmind-host", "mailmind-host.exe"):
            return Path(str(file.locate())).resolve()
    raise MailMindError(Code.INSTALL_FAILED, f"The program mailmind-host is missing. {REINSTALL}")


def manifest_file(home: Path) -> Path:
    directories = {
        "darwin": home / "Library/Mozilla/NativeMessagingHosts",
        "win32": data_directory(),
    }
    # On Linux, Thunderbird looks here and nowhere else, whatever XDG_CONFIG_HOME says.
    directory = directories.get(sys.platform, home / ".mozilla/native-messaging-hosts")
    return directory / f"{host_manifest()['name']}.json"


def register_host(home: Path, program: Path | None = None) -> Path:
    manifest = host_manifest() | {"path": str(program or host_program())}
    file = manifest_file(home)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(manifest, indent=2) + "\n", encoding="ascii")
    if sys.platform == "win32":
        import winreg

        winreg.SetValue(winreg.HKEY_CURRENT_USER, _registry_key(), winreg.REG_SZ, str(file))
    return file


def registered_manifest(home: Path) -> Path:
    """The file that Thunderbird would read."""
    if sys.platform == "win32":
        import winreg

        try:
            return Path(winreg.QueryValue(winreg.HKEY_CURRENT_USER, _registry_key()))
        except OSError:
            return Path("HKEY_CURRENT_USER", _registry_key())
    return manifest_file(home)


def unregister_host(home: Path) -> None:
    if sys.platform == "win32":
        import winreg

        with suppress(FileNotFoundError):
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, _registry_key())
    manifest_file(home).unlink(missing_ok=True)


def shake_hands(program: Path) -> str:
    """Starts the host as Thunderbird would, from a desktop with a bare PATH. Returns the host's version."""
    request = io.BytesIO()
    write_frame(request, json.dumps({"id": 1, "action": "hello", "protocol": PROTOCOL_VERSION}).encode())
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "VIRTUAL_ENV"))}
    try:
        ended = subprocess.run(
            [program],
            input=request.getvalue(),
            capture_output=True,
            timeout=_FIRST_START_SECONDS,
            cwd=program.parent,
            env=environment | {"PATH": os.defpath},
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = str(error)
    else:
        cause = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        with suppress(MailMindError, ValueError, TypeError, KeyError):
            reply = json.loads(read_frame(io.BytesIO(ended.stdout)) or b"")
            if "result" in reply:
                return str(reply["version"])
            cause = f"it is version {reply['version']}, and speaks another protocol"
        cause = cause or ("it prints text that is no answer" if ended.stdout else "it ends without an answer")
    raise MailMindError(Code.INSTALL_FAILED, f"The host does not work: {cause.rstrip('.')}. {REINSTALL}")


def _registry_key() -> str:
    return rf"Software\Mozilla\NativeMessagingHosts\{host_manifest()['name']}"
