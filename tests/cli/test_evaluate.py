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


def test_probabilities_are_scored_on_all_mail_that_was_kept_and_the_order_on_filed_mail(tmp_path):
    def arrives(n):
        if n % 3:
            return f"F{n % 3}", compose(f"p{n % 3}@s{n % 3}.example", f"Note {n}", f"About matter{n % 3}.")
        return ("Inbox", "Archives", "Trash")[n // 3 % 3], compose("news@paper.example", f"Issue {n}", "Headlines.")

    mail = [arrives(n) for n in range(1, 270)]
    waiting = [("Inbox", compose("p1@s1.example", "Note")) for _ in range(40)]
    (result,) = mailmind_json("evaluate", write(tmp_path / "mail", mail + waiting))
    (filed_only,) = mailmind_json("evaluate", write(tmp_path / "filed", [one for one in mail if one[0][0] == "F"]))
    assert (result["scored"], result["top1"]) == (filed_only["scored"], filed_only["top1"]) == (80, 1)
    # From the 31st filing on, and without Trash and the mail that waits.
    figures = result["arrivals"]
    assert (figures["asked"], figures["filed"]) == (sum(path != "Trash" for path, _ in mail[45:]), 150)
    assert (figures["right70"], figures["reach70"] > 0.8) == (1, True)
    assert result["calibration"][0]["share"] > 0.2
    assert "From 90%" in mailmind("evaluate", tmp_path / "mail").stdout
