"""Facts that must stand in two places."""

import json
import re

from mailmind import __version__, wording
from mailmind.bundle import EXTENSION
from mailmind.install.addon import addon_id, host_manifest
from mailmind.people import weights
from mailmind.people.classes import BUILT_IN
from mailmind.ranking.track_record import NAMED_FROM
from scripts import protocol_types
from tests.support.programs import ROOT


def test_the_addon_has_the_hosts_version_and_may_start_it():
    assert json.loads((EXTENSION / "manifest.json").read_bytes())["version"] == __version__
    assert host_manifest()["allowed_extensions"] == [addon_id()]


def test_overview_counts_a_folder_as_named_from_where_the_button_names_it():
    assert f"const CONFIDENT = {NAMED_FROM};" in (EXTENSION / "background/features/suggesting.js").read_text("utf-8")


def catalogue(language):
    entries = json.loads((EXTENSION / "_locales" / language / "messages.json").read_bytes())
    return {name: entry["message"] for name, entry in entries.items()}


def sources():
    files = [*EXTENSION.rglob("*.js"), *EXTENSION.rglob("*.html"), EXTENSION / "manifest.json"]
    return "".join(file.read_text("utf-8") for file in [*files, *(ROOT / "host").rglob("*.py")])


def test_every_text_that_is_asked_for_exists_and_every_text_is_used():
    code, names = sources(), catalogue("en").keys()
    asked = set(
        re.findall(r'(?:\btext\("|showNote\("|getMessage\("|data-(?:text|label)="|__MSG_)([a-zA-Z]\w*?)(?:"|__)', code)
    )
    assert len(asked) > 100
    assert asked <= names
    # The others are put together, as in `page_${name}`.
    words = set(re.findall(r"[a-zA-Z0-9]+", code))
    assert [name for name in names if "_" not in name and name not in words] == []


def test_german_has_every_text_with_the_same_placeholders():
    english, german = (
        {name: set(re.findall(r"\$\d", text)) for name, text in catalogue(language).items()}
        for language in ("en", "de")
    )
    assert english == german


def test_every_reason_for_a_folder_has_a_text_for_a_tag():
    code = "".join(file.read_text("utf-8") for file in (ROOT / "host/mailmind/ranking").rglob("*.py"))
    # These stand inside other reasons.
    parts = {"Conversation", "Subject", "With", "From", "List", "People"}
    reasons = set(re.findall(r'"reason([A-Z]\w+)"', code)) - parts
    assert {f"tag_reason{name}" for name in reasons} == {name for name in catalogue("en") if name.startswith("tag_")}


def test_every_class_and_sign_has_a_text():
    wanted = {f"class_{id_.replace('-', '_')}" for id_ in BUILT_IN} | {f"sign_{name}" for name in weights._WEIGHTS}
    assert wanted - catalogue("en").keys() == {"sign_always"}


def test_every_permission_is_in_use():
    uses = {
        "accountsFolders": "folders.create(",
        "accountsRead": "accounts.list(",
        "messagesMove": ".move(",
        "messagesRead": ".getRaw(",
        "messagesTags": "tags.create(",
        "messagesTagsList": "tags.list(",
        "messagesUpdate": "messages.update(",
        "nativeMessaging": "connectNative(",
    }
    permissions, code = json.loads((EXTENSION / "manifest.json").read_bytes())["permissions"], sources()
    assert [name for name in permissions if uses.get(name, f"messenger.{name}.") not in code] == []


def test_the_addons_types_are_those_of_the_hosts_models():
    assert protocol_types.TARGET.read_text("utf-8") == protocol_types.declarations(), "python -m scripts.protocol_types"


def test_no_statement_needs_a_newer_sqlite_than_the_oldest_that_is_accepted():
    """What SQLite added after 3.34."""
    newer = r"RETURNING|ON CONFLICT DO|DROP COLUMN|MATERIALIZED|\) STRICT|(RIGHT|FULL) JOIN|->>|unixepoch|DISTINCT FROM"
    lines = [line for file in (ROOT / "host").rglob("*.py") for line in file.read_text("utf-8").splitlines()]
    assert [line for line in lines if re.search(newer, line) and not line.startswith("#")] == []


def test_a_text_that_is_not_translated_yet_is_given_in_english(monkeypatch):
    monkeypatch.setattr(wording, "_language", "de")
    monkeypatch.delitem(wording._messages("de"), "signRelayed")
    assert wording.text("signRelayed") == catalogue("en")["signRelayed"]
