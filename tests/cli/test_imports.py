"""An import only adds, and one that is refused changes nothing."""

import json
import re

import pytest

from tests.support.programs import Host, mailmind, mailmind_json


def as_file(content):
    return {"name": "backup.json", "content": content.encode().decode("latin-1")}


def exported(profile, addresses, **settings):
    with Host() as host:
        host.greet(profile=profile)
        host.ask("set_folders", folders=[], own_addresses=addresses)
        host.ask("settings", **settings)
        return as_file(host.ask("export")["content"])


@pytest.mark.parametrize(
    ("switched_off", "setting", "expected"),
    [
        ({"untagged_accounts": {"account2": True}}, "untagged_accounts", ["account2"]),
        ({"tag_automated": False}, "tag_automated", False),
        ({"tagging": False}, "tagging_since", None),
        ({"excluded": {"account2://Health": True}}, "excluded", ["account2://Health"]),
        ({"automatic": {"account2://Bills": False}}, "automatic", {}),
    ],
)
def test_an_import_turns_nothing_on_again(switched_off, setting, expected):
    backup = exported("test", {}, tagging=True, automatic={"account2://Bills": True})
    with Host() as host:
        host.greet()
        host.ask("settings", **switched_off)
        host.ask("import", **backup)
        assert host.ask("settings")[setting] == expected


def test_an_exclusion_reaches_the_same_account_under_another_number():
    backup = exported("desk", {"account2": ["me@work.example"]}, excluded={"account2://Health": True})
    with Host() as host:
        host.greet(profile="laptop")
        addresses = {"account2": ["me@home.example"], "account5": ["me@work.example"]}
        host.ask("set_folders", folders=[], own_addresses=addresses)
        host.ask("import", **backup)
        assert host.ask("settings")["excluded"] == ["account5://Health"]


def test_an_import_keeps_what_was_confirmed_since(tmp_path):
    mailmind("confirm", "kim@club.example", "Friend")
    mailmind("confirm", "edna@post.example", "Mother")
    mailmind("export", tmp_path / "backup.json")
    mailmind("erase", "--yes")
    mailmind("confirm", "kim@club.example", "Colleague")
    mailmind("import", tmp_path / "backup.json")
    labels = {person["address"]: person["label"] for person in mailmind_json("people")}
    assert labels == {"kim@club.example": "Colleague", "edna@post.example": "Mother"}


def count_of(word):
    return {score["label"]: score["counts"][0] for score in mailmind_json("words", "show", word)[0]["scores"]}["Niece"]


@pytest.mark.parametrize("number", ["NaN", "1e999", "-Infinity", "1e300"])
def test_a_backup_with_an_impossible_number_is_refused(tmp_path, number):
    file = tmp_path / "backup.json"
    mailmind("words", "set", "zorp", "sender", "Niece", "30")
    mailmind("export", file)
    file.write_text(re.sub(r'("Niece": )[\d.]+', rf"\g<1>{number}", json.dumps(json.loads(file.read_text()))))
    mailmind("erase", "--yes")
    mailmind("words", "set", "zib", "sender", "Niece", "7")
    assert "zorp" in mailmind("import", file, status=1).stderr
    assert count_of("zib") == 7


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("word,side,Niece\n", "no word"),
        ("word;side;Niece\nzib;sender;1.200\n", "1.200"),
        ('word,side,Niece\nzib,sender,"1,200"\n', "1,200"),
    ],
)
def test_an_empty_or_ambiguous_lexicon_is_refused(tmp_path, content, cause):
    mailmind("words", "set", "zib", "sender", "Niece", "7")
    (tmp_path / "words.csv").write_text(content)
    assert cause in mailmind("words", "import", tmp_path / "words.csv", status=1).stderr
    assert count_of("zib") == 7
