"""Facts that must stand in two places."""

import json
import re

from mailmind import __version__
from mailmind.install.addon import EXTENSION, addon_id, host_manifest


def test_the_addon_has_the_hosts_version_and_may_start_it():
    assert json.loads((EXTENSION / "manifest.json").read_bytes())["version"] == __version__
    assert host_manifest()["allowed_extensions"] == [addon_id()]


def test_every_text_that_the_addon_asks_for_exists():
    sources = "".join(f.read_text("utf-8") for f in EXTENSION.rglob("*") if f.suffix in (".js", ".html", ".json"))
    asked = set(re.findall(r'(?:text\("|showNote\("|getMessage\("|data-text="|__MSG_)([a-zA-Z]+)', sources))
    assert len(asked) > 20
    assert asked <= json.loads((EXTENSION / "_locales/en/messages.json").read_bytes()).keys()
