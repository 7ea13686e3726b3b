"""What the user has excluded stays unread by every command, wherever it goes."""

import pytest

from mailmind.demo.profile import write_mbox_tree
from tests.support.mail import compose, message_id
from tests.support.programs import mailmind, mailmind_json
from tests.support.stores import files_with

HEALTH = [compose("doc@axolotl.example", f"Result {n}", "axolotl") for n in range(30)]
BILLS = [compose("pay@shop.example", f"Bill {n}", "Amount due.") for n in range(30)]
BOATS = [compose("kim@club.example", f"Berth {n}", "The berth is free.") for n in range(30)]


@pytest.fixture
def account(tmp_path):
    """The only account of a profile, learned with Private excluded."""
    account = tmp_path / "profile/Mail/Local Folders"
    write_mbox_tree(account, {"Private/Health": HEALTH, "Bills": BILLS, "Boats": BOATS})
    mailmind("train", tmp_path / "profile")
    mailmind("settings", "--exclude", "Private")
    return account


def train(path):
    return mailmind_json("train", path)[0]["messages"]


def test_it_holds_when_a_second_account_is_added(account, data_home):
    write_mbox_tree(account.with_name("pop.example"), {"Choir": [compose()]})
    assert train(account.parents[1]) == 61
    assert files_with("axolotl", data_home) == []


def test_it_holds_when_training_starts_inside_the_excluded_folder(account, data_home):
    assert "excluded" in mailmind("train", account / "Private.sbd", status=1).stderr
    assert files_with("axolotl", data_home) == []


def test_it_follows_a_renamed_folder(account, data_home):
    for suffix in ("", ".sbd"):
        (account / f"Private{suffix}").rename(account / f"Mine{suffix}")
    assert train(account) == 60
    assert mailmind_json("settings")[0]["excluded"] == ["Mine"]
    assert files_with("axolotl", data_home) == []


def test_it_follows_a_subfolder_that_is_moved_out(account, data_home):
    (account / "Private.sbd/Health").rename(account / "Doctors")
    assert train(account) == 60
    assert files_with("axolotl", data_home) == []
    mailmind("settings", "--include", "Doctors")
    assert train(account) == 90


def test_a_folder_that_has_taken_in_excluded_mail_is_asked_about(account, data_home):
    (account / "Private.sbd/Health").unlink()
    write_mbox_tree(account, {"Boats": BOATS + HEALTH})
    assert "--include" in mailmind("train", account).stderr
    assert files_with("axolotl", data_home) == []
    mailmind("settings", "--include", "Boats")
    assert train(account) == 90


def test_evaluate_leaves_it_out(account):
    assert "has 60 filed messages" in mailmind("evaluate", account, status=1).stderr


def test_words_train_leaves_it_out(account, tmp_path, data_home):
    rows = (f"{message_id(raw)},Friend,Friend" for raw in HEALTH + BILLS)
    (tmp_path / "labels.csv").write_text("\n".join(["message,sender,recipient", *rows]))
    assert "line 2" in mailmind("words", "train", account, tmp_path / "labels.csv", status=1).stderr
    assert files_with("axolotl", data_home) == []


def test_training_on_other_mail_says_how_much_it_forgot(account, tmp_path):
    (tmp_path / "Downloads").mkdir()
    (tmp_path / "Downloads/one.eml").write_bytes(compose())
    assert "no longer read: 60." in mailmind("train", tmp_path / "Downloads").stdout
