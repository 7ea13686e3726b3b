"""Collects what Thunderbird and Roundcube call their special folders, in each language that Thunderbird speaks.

usage: python -m scripts.folder_names LANGUAGE_PACKS ROUNDCUBE

LANGUAGE_PACKS holds Thunderbird's langpack-*.xpi files, as in Debian's thunderbird-l10n-all. ROUNDCUBE is the directory
program/localization of Debian's roundcube-core. Roundcube is the webmail of many providers, whose folders it names.
"""

import json
import re
import sys
import textwrap
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

TARGET = Path(__file__).parents[1] / "host/mailmind/languages/translations.toml"
HEAD = """\
# What programs call their special folders, from the translations of Thunderbird and Roundcube, whose translators have
# the credit. scripts/folder_names.py writes this file. Names that you add belong in the file of their language.
"""
# Templates are left out: Thunderbird flags its own, and the word is an everyday one in many languages.
_IN_THUNDERBIRD = {
    "inboxFolderName": "inbox",
    "sentFolderName": "sent",
    "archivesFolderName": "archive",
    "trashFolderName": "trash",
    "junkFolderName": "junk",
    "folder-name-spam": "junk",
    "draftsFolderName": "drafts",
    "outboxFolderName": "drafts",
    "folder-name-all-mail": "view",
    "ldap_2.servers.history.description": "collected_addresses",
}
_THUNDERBIRD_FILES = ("messenger/messenger.properties", "messenger/messenger.ftl", "/addressBook.properties")
_ROUNDCUBE_LABEL = re.compile(r"^\$labels\['(inbox|sent|trash|junk|drafts)'\]\s*=\s*'(.+)';", re.MULTILINE)


def from_thunderbird(pack: Path) -> Iterator[tuple[str, str]]:
    with zipfile.ZipFile(pack) as files:
        for file in files.namelist():
            if file.endswith(_THUNDERBIRD_FILES):
                for key, name in re.findall(r"^([\w.-]+) *= *(.+)", files.read(file).decode(), re.MULTILINE):
                    if key in _IN_THUNDERBIRD:
                        yield _IN_THUNDERBIRD[key], name


def from_roundcube(directory: Path, language: str) -> Iterator[tuple[str, str]]:
    for file in (*directory.glob(f"{language}/labels.inc"), *directory.glob(f"{language}_*/labels.inc")):
        yield from _ROUNDCUBE_LABEL.findall(file.read_text("utf-8").replace("\\'", "'"))


def as_list(names: set[str]) -> str:
    # A no-break space keeps each name on one line.
    items = " ".join(json.dumps(name, ensure_ascii=False).replace(" ", "\xa0") + "," for name in sorted(names))
    lines = textwrap.fill(items, 116, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False)
    return "[\n" + lines.replace("\xa0", " ") + "\n]"


def main(packs: str, roundcube: str) -> None:
    names: dict[str, set[str]] = defaultdict(set)
    for pack in Path(packs).glob("langpack-*.xpi"):
        language = re.split(r"[-@]", pack.name)[1]
        for role, name in (*from_thunderbird(pack), *from_roundcube(Path(roundcube), language)):
            names[role].add(" ".join(name.lower().split()))
    # A bare "all" is too short to be sure of: the Spanish one is English for a list of things to do.
    names["view"] = {name for name in names["view"] if " " in name or not name.isascii()}
    books = f"[address_books]\ncollected = {as_list(names.pop('collected_addresses'))}\n"
    folders = "".join(f"{role} = {as_list(names[role])}\n" for role in sorted(names))
    TARGET.write_text(f"{HEAD}\n[folder_names]\n{folders}\n{books}", "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
