"""Dovecot 2.3 on the loopback address, for the user `me` with the password `secret`."""

import grp
import imaplib
import os
import pwd
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.support.waiting import free_port, is_listening, wait_for

_CONFIGURATION = """\
base_dir = {directory}/run
state_dir = {directory}/state
log_path = {directory}/log
protocols = imap
listen = 127.0.0.1
ssl = no
disable_plaintext_auth = no
mail_fsync = never
default_login_user = {user.pw_name}
default_internal_user = {user.pw_name}
default_internal_group = {group}
mail_max_userip_connections = 50
mail_location = maildir:{directory}/mail{layout}
mail_plugins = acl
protocol imap {{
  mail_plugins = acl imap_acl
}}
plugin {{
  acl = vfile
}}
namespace inbox {{
  inbox = yes
  mailbox Everything {{
    special_use = \\All
  }}
  mailbox Virtual{separator}All {{
    special_use = \\All
  }}
  mailbox Verschickt {{
    special_use = \\Sent
  }}
}}
passdb {{
  driver = static
  args = password=secret
}}
userdb {{
  driver = static
  args = uid={user.pw_uid} gid={user.pw_gid} home={directory}/mail
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = 0
  }}
}}
"""


class Dovecot:
    def __init__(self, separator="/"):
        """With `.`, it keeps Maildir++, as it does by default."""
        self._names = {"separator": separator, "layout": ":LAYOUT=fs" * (separator == "/")}

    def __enter__(self):
        # Dovecot will not touch mail as root, and `nobody` cannot enter pytest's directories.
        user = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
        self._directory, self.port = Path(tempfile.mkdtemp(prefix="dovecot-")), free_port()
        self._directory.chmod(0o755)
        (self._directory / "mail").mkdir()
        shutil.chown(self._directory / "mail", user.pw_uid, user.pw_gid)
        file = self._directory / "dovecot.conf"
        group = grp.getgrgid(user.pw_gid).gr_name
        places = {"directory": self._directory, "user": user, "group": group, "port": self.port}
        file.write_text(_CONFIGURATION.format(**places, **self._names))
        self._process = subprocess.Popen(["/usr/sbin/dovecot", "-F", "-c", file])
        wait_for(lambda: is_listening(self.port))
        self.client = imaplib.IMAP4("127.0.0.1", self.port, timeout=30)
        self.client.login("me", "secret")
        return self

    def __exit__(self, *_):
        self.client.logout()
        self._process.terminate()
        self._process.wait()
        shutil.rmtree(self._directory, ignore_errors=True)

    def deliver(self, folder, messages, flags=None):
        folder = f'"{folder}"'
        self.client.create(folder)
        self.client.subscribe(folder)
        for raw in messages:
            self.client.append(folder, flags, None, raw)

    def pour(self, folder, messages):
        """Writes them into its Maildir, which for much mail is far quicker. The separator must be a slash."""
        self.deliver(folder, [])
        maildir = self._directory / "mail" / ("" if folder == "INBOX" else folder) / "cur"
        maildir.mkdir(exist_ok=True)
        for number, raw in enumerate(messages):
            file = maildir / f"{number}.poured:2,S"
            file.write_bytes(raw)
            os.chown(file, maildir.parent.stat().st_uid, -1)

    def folders(self):
        return {line.decode().split(" ", 1)[1].rpartition('" ')[2].strip('"') for line in self.client.list()[1]}

    def selectable(self):
        parents = [line.decode() for line in self.client.list()[1] if rb"\Noselect" in line]
        return {name for name in self.folders() if not any(line.rstrip('"').endswith(name) for line in parents)}

    def rename(self, old, new):
        """As another client would, with its subfolders."""
        self.client.select("INBOX", readonly=True)
        before = self.folders()
        assert self.client.rename(f'"{old}"', f'"{new}"')[0] == "OK"
        after = self.folders()
        for name in after - before:
            self.client.subscribe(f'"{name}"')
        for name in before - after:
            self.client.unsubscribe(f'"{name}"')

    def count(self, folder, criterion="UNDELETED"):
        self.client.select(folder, readonly=True)
        return len(self.client.search(None, criterion)[1][0].split())

    def keywords(self, folder, message_id):
        self.client.select(folder, readonly=True)
        (number,) = self.client.search(None, "HEADER", "Message-ID", message_id)[1][0].split()
        flags = map(bytes.decode, imaplib.ParseFlags(self.client.fetch(number, "FLAGS")[1][0]))
        return {flag for flag in flags if not flag.startswith("\\")}

    def messages(self, folder):
        """The Message-ID of each, by its UID."""
        self.client.select(folder, readonly=True)
        _, parts = self.client.uid("FETCH", "1:*", "(FLAGS BODY.PEEK[HEADER.FIELDS (Message-ID)])")
        found = (part for part in parts if isinstance(part, tuple) and b"\\Deleted" not in part[0])
        return {
            re.search(rb"UID (\d+)", head)[1].decode(): re.search(rb"<(.*)>", body)[1].decode() for head, body in found
        }

    def move(self, folder, uid, destination=None):
        """As another client would. With no destination, it is deleted for good."""
        self.client.select(folder)
        if destination:
            self.client.uid("COPY", uid, destination)
        self.client.uid("STORE", uid, "+FLAGS", r"(\Deleted)")
        self.client.uid("EXPUNGE", uid)
