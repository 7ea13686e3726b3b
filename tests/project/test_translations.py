"""A text that is not translated yet is shown in English, so only what is there is checked."""

import json
import re

import pytest

from mailmind import wording
from mailmind.bundle import EXTENSION

LOCALES = EXTENSION / "_locales"
CODES = sorted(directory.name for directory in LOCALES.iterdir() if directory.name != "en")


def placeholders(code):
    entries = json.loads((LOCALES / code / "messages.json").read_bytes())
    return {name: set(re.findall(r"\$\d", entry["message"])) for name, entry in entries.items()}


@pytest.mark.parametrize("code", CODES)
def test_each_translation_has_the_placeholders_of_an_english_text(code):
    english = placeholders("en")
    assert [name for name, own in placeholders(code).items() if english.get(name) != own] == []


@pytest.mark.parametrize("code", CODES)
def test_the_host_speaks_each_language_of_the_addon(code, monkeypatch):
    monkeypatch.setattr(wording, "_language", "en")
    wording.use_language(code)
    assert wording.text("language") == code
