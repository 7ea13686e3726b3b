"""Writes a Thunderbird profile whose Local Folders hold given mail."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

Preferences = Mapping[str, str | int | bool]

_TURNED_OFF = (
    "app.update.enabled",
    "browser.region.update.enabled",
    "browser.safebrowsing.malware.enabled",
    "browser.safebrowsing.phishing.enabled",
    "datareporting.healthreport.uploadEnabled",
    "datareporting.policy.dataSubmissionEnabled",
    "dom.push.connection.enabled",
    "extensions.blocklist.enabled",
    "extensions.getAddons.cache.enabled",
    "extensions.systemAddon.update.enabled",
    "extensions.update.enabled",
    "mail.biff.play_sound",
    "mail.biff.show_alert",
    "mail.inappnotifications.enabled",
    "mail.provider.enabled",
    "mail.shell.checkDefaultClient",
    "mailnews.database.global.indexer.enabled",
    "mailnews.start_page.enabled",
    "media.gmp-manager.updateEnabled",
    "network.captive-portal-service.enabled",
    "network.connectivity-service.enabled",
    "network.manage-offline-status",
    "offline.autoDetect",
    "toolkit.telemetry.enabled",
)
# A profile that asks no questions and calls no server.
_PREFERENCES: Preferences = dict.fromkeys(_TURNED_OFF, False) | {
    "browser.region.network.url": "",
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "datareporting.policy.dataSubmissionPolicyBypassNotification": True,
    "mail.rights.version": 999,
    "mail.spotlight.firstRunDone": True,
    "mailnews.start_page_override.mstone": "ignore",
    "extensions.autoDisableScopes": 0,
    "mail.accountmanager.accounts": "account1",
    "mail.accountmanager.localfoldersserver": "server1",
    "mail.account.account1.server": "server1",
    "mail.account.account1.identities": "id1",
    "mail.identity.id1.valid": True,
    "mail.server.server1.type": "none",
    "mail.server.server1.hostname": "Local Folders",
    "mail.server.server1.userName": "nobody",
    "mail.server.server1.name": "Local Folders",
    "mail.server.server1.directory-rel": "[ProfD]Mail/Local Folders",
}
# Thunderbird honours `services.settings.server` only with the first of these.
ENVIRONMENT = {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1", "MOZ_CRASHREPORTER_DISABLE": "1"}

_ENVELOPE = b"From - Thu Jan  1 00:00:00 1970\nX-Mozilla-Status: 0000\nX-Mozilla-Status2: 00000000\n"


def write_profile(profile: Path, mailbox: Mapping[str, Iterable[bytes]], owner: str) -> Path:
    """Returns the directory of Local Folders."""
    local_folders = profile / "Mail" / "Local Folders"
    write_mbox_tree(local_folders, mailbox)
    add_preferences(profile, {**_PREFERENCES, "mail.identity.id1.useremail": owner})
    return local_folders


def add_preferences(profile: Path, preferences: Preferences) -> None:
    """A later line overrides an earlier one."""
    with (profile / "user.js").open("a", encoding="ascii") as file:
        file.writelines(f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())


def write_mbox_tree(root: Path, mailbox: Mapping[str, Iterable[bytes]]) -> None:
    """Folder A/B becomes the mbox A.sbd/B, as Thunderbird keeps it."""
    root.mkdir(parents=True, exist_ok=True)
    for path, messages in mailbox.items():
        *parents, name = path.split("/")
        directory = root
        for parent in parents:
            (directory / parent).touch()
            directory /= f"{parent}.sbd"
            directory.mkdir(exist_ok=True)
        with (directory / name).open("wb") as mbox:
            mbox.writelines(_ENVELOPE + re.sub(rb"\n(>*From )", rb"\n>\1", raw) + b"\n" for raw in messages)
