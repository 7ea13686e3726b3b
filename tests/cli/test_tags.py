from mailmind.demo.profile import write_mbox_tree, write_profile
from tests.support.mail import ME
from tests.support.programs import mailmind, mailmind_json
from tests.support.tags import about, history, with_keywords


def test_train_reads_tags_with_their_labels_and_suggest_gives_them(tmp_path):
    profile, asked = tmp_path / "profile", tmp_path / "asked.eml"
    mail = history(36)
    inbox = [b"X-Mozilla-Keys: " + " ".join(topics).encode().ljust(80) + b"\n" + raw for topics, raw in mail]
    local_folders = write_profile(profile, {"Inbox": inbox}, ME)
    (profile / "prefs.js").write_text('user_pref("mailnews.tags.invoice.tag", "Für \\"Büro\\"");\n', "utf-8")
    asked.write_bytes(about("invoice"))

    assert mailmind_json("train", profile)[0]["tags"] == 2
    first, second = mailmind_json("suggest", asked)[0]["tags"]
    assert (first["label"], second["label"]) == ('Für "Büro"', "travel")
    assert first["probability"] > 0.7 > 0.3 > second["probability"]

    write_mbox_tree(local_folders, {"Inbox": [raw for _, raw in mail]})
    trained = mailmind_json("train", profile)[0]
    assert (trained["messages"], trained["forgotten"], trained["tags"]) == (36, 0, 0)


def test_evaluate_scores_the_tags_of_someone_with_no_folder(tmp_path):
    write_mbox_tree(tmp_path / "mail", {"Inbox": [with_keywords(*one) for one in history(304)]})
    score = mailmind_json("evaluate", tmp_path / "mail")[0]["tags"]
    assert (score["messages"], score["tags"]) == (204, 170)
    assert score["average_precision"] > 0.95
    assert score["automatic_right"] == score["automatic"] > 50


def test_evaluate_never_sees_a_tag_before_it_is_given(tmp_path):
    mail = [with_keywords(topics if n >= 100 else (), raw) for n, (topics, raw) in enumerate(history(130))]
    write_mbox_tree(tmp_path / "mail", {"Inbox": mail})
    assert "suggestions: 0.0%" in mailmind("evaluate", tmp_path / "mail").stdout
