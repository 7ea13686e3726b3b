import json
import os
import signal
import subprocess
import zipfile
from itertools import pairwise

import psutil
import pytest
import typer

from mailmind.cli.main import app
from mailmind.demo.profile import write_mbox_tree
from mailmind.demo.sample import OWNER, right_folders
from mailmind.mail.message import parse_message
from tests.support.mail import compose
from tests.support.programs import PROGRAMS, as_user, linux_only, mailmind, mailmind_json, posix_only, roughly
from tests.support.waiting import wait_for


@pytest.fixture
def mail(tmp_path, sample):
    write_mbox_tree(tmp_path / "mail", sample)
    return tmp_path / "mail"


def saved(directory, *raws):
    files = [directory / f"{number}.eml" for number in range(len(raws))]
    for file, raw in zip(files, raws, strict=True):
        file.write_bytes(raw)
    return files


def test_train_then_suggest(mail, sample, tmp_path):
    before = {file: file.read_bytes() for file in mail.rglob("*") if file.is_file()}
    assert mailmind_json("train", mail, "--me", OWNER) == [
        {"messages": 91, "folders": 7, "unreadable": 0, "forgotten": 0, "tags": 0}
    ]
    assert {file: file.read_bytes() for file in mail.rglob("*") if file.is_file()} == before

    results = mailmind_json("suggest", *saved(tmp_path, *sample["Inbox"]))
    expected = [right_folders()[parse_message(raw).subject] for raw in sample["Inbox"]]
    assert [result["folders"][0]["path"] for result in results] == expected
    for result in results:
        probabilities = [folder["probability"] for folder in result["folders"]]
        assert probabilities == sorted(probabilities, reverse=True)
        assert 0 < sum(probabilities) <= 1
        assert all(folder["reason"] for folder in result["folders"])
        assert result.keys() >= {"sender", "recipient"}
    from_mbox = mailmind_json("suggest", mail / "Inbox")
    assert [result["folders"] for result in from_mbox] == [result["folders"] for result in results]


def test_train_brings_the_store_in_line(mail, sample, tmp_path):
    mailmind("train", mail)
    (mail / "Travel").rename(mail / "Trips")
    write_mbox_tree(mail, {"Choir": sample["Choir"][:2]})
    assert mailmind_json("train", mail)[0]["messages"] == 81
    (result,) = mailmind_json("suggest", "--limit", 20, *saved(tmp_path, sample["Travel"][0]))
    assert result["folders"][0]["path"] == "Trips"
    assert "Travel" not in [folder["path"] for folder in result["folders"]]


def test_a_wrong_path_is_explained_and_nothing_is_forgotten(mail, tmp_path):
    mailmind("train", mail)
    (tmp_path / "empty").mkdir()
    assert "holds no mail" in mailmind("train", tmp_path / "empty", status=1).stderr
    assert "No such file" in mailmind("train", tmp_path / "missing", status=1).stderr
    write_mbox_tree(tmp_path / "bin", {"Trash": [compose()]})
    assert "only folders such as Trash" in mailmind("train", tmp_path / "bin", status=1).stderr
    assert len(mailmind_json("suggest", *saved(tmp_path, compose()))[0]["folders"]) == 5


def test_a_bad_file_keeps_its_place_among_the_results(mail, tmp_path):
    mailmind("train", mail)
    good, bad = saved(tmp_path, compose(), b"\x89PNG")
    results = mailmind_json("suggest", bad, tmp_path / "missing.eml", good, status=1)
    assert [(bool(r["folders"]), "error" in r) for r in results] == [(False, True), (False, True), (True, False)]


def test_explain_and_suggest_before_any_training(tmp_path):
    (file,) = saved(tmp_path, compose("Jörg <Joerg@Shop.example>", "=?utf-8?q?Gr=C3=BC=C3=9Fe?=", "Anbei."))
    (read,) = mailmind_json("explain", file)
    assert (read["from"], read["subject"], read["text"]) == ("joerg@shop.example", "Grüße", "Anbei.")
    assert "mailmind train" in mailmind("suggest", file).stderr


def test_explain_shows_the_evidence(mail, sample, tmp_path):
    mailmind("train", mail)
    (file,) = saved(tmp_path, sample["Inbox"][3])
    best = mailmind_json("explain", file)[0]["folders"][0]
    assert (best["path"], max(best["evidence"], key=best["evidence"].get)) == ("Finance/Invoices", "text")
    assert best["reason"] in mailmind("explain", file).stdout


@posix_only
def test_terminal_escapes_in_mail_and_folder_names_stay_text(tmp_path):
    raw = compose('"\x1b[2J[bold]" <a@b.example>', subject="\x1b[2J[bold]\u202ehello", text="\x1b]0;title\x07")
    write_mbox_tree(tmp_path / "mail", {"\x1b[31mRed": [raw]})
    mailmind("train", tmp_path / "mail")
    for command in ("suggest", "explain"):
        shown = mailmind(command, *saved(tmp_path, raw)).stdout
        assert "[bold]" in shown
        assert "[31mRed" in shown
        assert not set(shown) & set("\x1b\x07\u202e")
    mailmind("confirm", "--folder", "\x1b[31mRed", "Friend")
    shown = mailmind("people").stdout
    assert ("[bold]" in shown, "[31mRed" in shown, "\x1b" in shown) == (True, True, False)


def test_addon_writes_the_package_and_nothing_else(tmp_path):
    mailmind("addon", tmp_path / "out/mailmind.xpi")
    with zipfile.ZipFile(tmp_path / "out/mailmind.xpi") as package:
        assert json.loads(package.read("manifest.json"))["name"] == "MailMind"
    mailmind("addon", tmp_path / "Inbox", status=2)
    assert not (tmp_path / "Inbox").exists()


@linux_only
@pytest.mark.parametrize(
    ("program", "missing"), [("/nowhere/thunderbird", "not installed"), ("/bin/true", "no screen")]
)
def test_the_demo_prints_its_suggestions_and_says_what_is_missing(tmp_path, program, missing):
    lines = mailmind("demo", env=as_user(tmp_path) | {"THUNDERBIRD": program}).stdout.splitlines()
    assert missing in lines[-1]
    for subject, path in right_folders().items():
        assert path in next(after for line, after in pairwise(lines) if line.endswith(subject))
    assert list(tmp_path.iterdir()) == []


def test_the_network_setting_is_kept_and_a_wrong_name_is_explained(mail):
    mailmind("train", mail)
    mailmind("settings", "--network", "binary+two-layers")
    assert "one-hot" in mailmind("settings", "--network", "deep", status=2).stderr
    assert mailmind_json("settings") == [{"network": "binary+two-layers", "excluded": [], "roles": {}}]


def test_a_mailbox_large_enough_for_other_processes_is_learned_the_same(mail, sample, tmp_path):
    asked = saved(tmp_path, *sample["Inbox"])
    mailmind("train", mail)
    expected = mailmind_json("suggest", *asked)
    # Deleted mail makes the files large, and is not learned.
    with (mail / "Choir").open("ab") as mbox:
        mbox.write(b"From - x\nX-Mozilla-Status: 0008\n\n" + b"x" * 31_000_000)
    elsewhere = as_user(tmp_path / "elsewhere")
    assert mailmind_json("train", mail, env=elsewhere)[0]["messages"] == 91
    assert mailmind_json("suggest", *asked, env=elsewhere) == roughly(expected)


def test_a_damaged_message_is_counted_and_stops_nothing(tmp_path):
    (tmp_path / "mail").mkdir()
    saved(tmp_path / "mail", b"\x89PNG", compose(text="!!", Content_Transfer_Encoding="base64"), compose())
    assert mailmind_json("train", tmp_path / "mail") == [
        {"messages": 2, "folders": 1, "unreadable": 2, "forgotten": 0, "tags": 0}
    ]


def test_an_excluded_folder_is_forgotten_and_not_read_again(mail):
    mailmind("train", mail)
    mailmind("settings", "--exclude", "Finance")
    assert not any(
        "Finance" in f["path"] for result in mailmind_json("suggest", mail / "Inbox") for f in result["folders"]
    )
    assert mailmind_json("train", mail)[0]["messages"] == 91 - 24
    mailmind("settings", "--include", "Finance")
    assert mailmind_json("train", mail)[0]["messages"] == 91


@posix_only
def test_ctrl_c_stops_training_cleanly_and_it_goes_on_later(tmp_path, data_home):
    write_mbox_tree(tmp_path / "mail", {f"F{n}": [compose(text="word " * 900) for _ in range(500)] for n in range(14)})
    command = [PROGRAMS / "mailmind", "train", tmp_path / "mail"]
    training = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    wait_for(lambda: any(child.cpu_times().user > 0.05 for child in psutil.Process(training.pid).children()[1:]))
    os.killpg(training.pid, signal.SIGINT)
    assert (training.communicate(timeout=60)[1].strip(), training.returncode) == ("", 130)
    assert mailmind_json("train", tmp_path / "mail")[0]["messages"] == 7000


def test_the_help_of_every_command_has_an_example():
    group = typer.main.get_command(app)
    commands = [*group.commands.values(), *group.commands["words"].commands.values()]
    assert len(commands) > 20
    assert [command.name for command in commands if "Example: mailmind" not in command.help] == []
