import pytest

from mailmind.demo.profile import write_mbox_tree
from tests.support.mail import ME, acquaintances, compose, message_id
from tests.support.people import office
from tests.support.programs import Host, mailmind, mailmind_json


@pytest.fixture
def mail(tmp_path):
    write_mbox_tree(tmp_path / "mail", acquaintances())
    mailmind("train", tmp_path / "mail", "--me", ME)
    return tmp_path / "mail"


def people(*arguments):
    return {p["address"]: (p["label"], p["confirmed"], p["tag"]) for p in mailmind_json("people", *arguments)}


def test_a_confirmation_survives_training_and_export_and_goes_with_erase(mail, tmp_path, data_home):
    assert people()["edna@post.example"] == ("Mother", False, "Family")
    assert "no class" in mailmind("confirm", "edna@post.example", "Mumm", status=1).stderr
    mailmind("classes", "--add", "Godmother", "--implies", "Family")
    mailmind("confirm", "Edna@post.example", "godmother")
    mailmind("join", "edna@post.example", "edna@phone.example")
    mailmind("train", mail)
    confirmed = {"edna@post.example": ("Godmother", True, "Godmother")}
    assert people("edna") == confirmed

    mailmind("export", tmp_path / "all.json")
    mailmind("erase", status=2, input="")
    mailmind("erase", "--yes")
    assert list(data_home.iterdir()) == []
    assert "not a MailMind backup" in mailmind("import", mail / "Inbox", status=1).stderr
    mailmind("import", tmp_path / "all.json")
    assert people() == confirmed


def test_suggest_gives_both_sides_for_people_and_for_strangers(mail, tmp_path):
    raws = [
        compose("edna@post.example"),
        compose(ME, to="edna@post.example"),
        compose("new@far.example", text="Hi Grandpa,\nmy exams are over.\n\nLove, Kit"),
    ]
    write_mbox_tree(tmp_path, {"asked": raws})
    sides = [
        (r["sender"][0]["label"], r["recipient"][0]["label"]) for r in mailmind_json("suggest", tmp_path / "asked")
    ]
    assert sides == [("Mother", "Child"), ("Child", "Mother"), ("Grandchild", "Grandfather")]


def test_words_are_trained_tested_edited_and_carried_over(tmp_path):
    kinds = [("Aunt", "zorp zib"), ("Friend", "zonk zib")] * 10
    raws = [compose(text=text) for _, text in kinds]
    write_mbox_tree(tmp_path / "mail", {"All": raws})
    rows = (f"{message_id(raw)};{label};{label}" for raw, (label, _) in zip(raws, kinds, strict=True))
    (tmp_path / "labels.csv").write_text("\n".join(["message;sender;recipient", *rows]))
    (result,) = mailmind_json("words", "train", tmp_path / "mail", tmp_path / "labels.csv")
    assert (result["training"], result["test"], result["weighted"]["top1"]) == (18, 2, 1)

    assert "█ 30" in mailmind("words", "set", "zorp", "sender", "Niece", "30").stdout.replace("#", "█")
    mailmind("words", "export", tmp_path / "words.csv")
    mailmind("erase", "--yes")
    mailmind("words", "import", tmp_path / "words.csv")
    counts = {score["label"]: score["counts"] for score in mailmind_json("words", "show", "Zorp")[0]["scores"]}
    assert (counts["Aunt"], counts["Niece"]) == ([9, 9], [30, 0])


def test_the_command_line_shows_thunderbirds_people_and_does_not_disturb_it(mail):
    with Host() as host:
        host.greet("Work")
        host.teach("Work", [compose("kim@club.example")])
        mailmind("train", mail)
        assert list(people("--thunderbird")) == ["kim@club.example"]
        assert "close its Thunderbird" in mailmind("erase", "--yes", status=1).stderr
        assert host.ask("status")["messages"] == 1
    assert len(people()) == 5


def test_candidates_are_ranked_questions_put_first_and_tags_switched(tmp_path):
    write_mbox_tree(tmp_path / "work", {path: raws + office()[path] for path, raws in acquaintances().items()})
    mailmind("train", tmp_path / "work", "--me", ME)
    assert mailmind_json("people", "--candidates", "manager")[0]["address"] == "mara@home.example"
    assert [next(iter(people(*ask))).endswith("@home.example") for ask in ([], ["--ask"])] == [True, False]
    assert "Colleague (no tag)" in mailmind("classes", "--no-tag", "colleague").stdout
    assert people("mara") == {"mara@home.example": ("Colleague", False, None)}
