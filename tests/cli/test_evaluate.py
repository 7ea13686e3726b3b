import random

import pytest

from mailmind.demo.profile import write_mbox_tree
from tests.support.mail import compose
from tests.support.programs import mailmind, mailmind_json


def write(directory, filed):
    mailbox = {}
    for path, raw in filed:
        mailbox.setdefault(path, []).append(raw)
    write_mbox_tree(directory, mailbox)
    return directory


def by_sender(count):
    return [(f"F{n % 4}", compose(f"p{n % 4}@s{n % 4}.example", f"Note {n}")) for n in range(count)]


def test_a_folder_is_a_miss_until_its_first_message_has_been_learned(tmp_path, data_home):
    # Its name is in each of its subjects, so any look ahead would score.
    filed = by_sender(110) + [("Okapi", compose("zoo@new.example", "Okapi")) for _ in range(30)]
    (result,) = mailmind_json("evaluate", write(tmp_path / "mail", filed), "--step", 20)
    assert (result["scored"], result["top1"], result["top3"]) == (40, 0.75, 0.75)
    assert result["sender_rule"] == {"top1": 0.75, "top3": 0.75}
    assert sum(confusion["times"] for confusion in result["confusions"] if confusion["folder"] == "Okapi") == 10
    assert sum(band["share"] for band in result["calibration"]) == pytest.approx(1)
    assert not data_home.exists()


def test_folders_chosen_at_random_cannot_be_guessed(tmp_path):
    choose = random.Random(0)
    filed = [(f"F{choose.randrange(8)}", compose(f"p{n}@s.example", f"Note {n}")) for n in range(300)]
    (result,) = mailmind_json("evaluate", write(tmp_path / "mail", filed))
    assert result["top1"] < 0.22
    assert result["calibration"][-1]["low"] < 0.8


@pytest.mark.parametrize("model", ["sender", "characters", "binary+two-layers+subnets", "one-hot+alone"])
def test_models_can_be_chosen(tmp_path, model):
    assert "100.0%" in mailmind("evaluate", write(tmp_path / "mail", by_sender(120)), "--model", model).stdout


def test_a_small_mailbox_and_an_unknown_model_are_explained(tmp_path):
    mail = write(tmp_path / "mail", by_sender(100))
    assert "larger mailbox" in mailmind("evaluate", mail, status=1).stderr
    assert "one-hot" in mailmind("evaluate", mail, "--model", "magic", status=2).stderr
