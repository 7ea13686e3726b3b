"""One mailbox, saved in each way, gives the same suggestions."""

from email.header import Header

import pytest

from mailmind import training
from mailmind.assistant import Assistant
from mailmind.choosing import Mailbox
from mailmind.demo.profile import write_mbox_tree, write_profile
from mailmind.demo.sample import OWNER, sample_mailbox
from mailmind.errors import MailMindError
from mailmind.mail.message import parse_message
from tests.support.mail import compose

MAIL = sample_mailbox() | {"Bücher, alt": [compose(text="One.\nFrom here on, two.\n>From a quote.")]}
DELETED = compose(subject="Your invoice is ready")


def write(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)


def mbox_tree(root):
    write_mbox_tree(root, MAIL)


def profile(root):
    local = write_profile(root, MAIL | {"Trash": [DELETED]}, OWNER)
    for name in ("prefs.js", "Mail/Local Folders/Choir.msf", "Mail/Local Folders/msgFilterRules.dat"):
        write(root / name, b"// no mail")
    for name in ("Mail/Local Folders/nstmp", "Mail/Feeds/News", "News/server/group", "cache2/entry"):
        write(root / name, b"From - x\n" + DELETED)
    with (local / "Choir").open("ab") as mbox:
        mbox.write(b"From - x\nX-Mozilla-Status: 0009\n" + DELETED)
        mbox.write(b"From - x\nX-Mozilla-Status: 0001\nX-Mozilla-Status2: 00200000\n" + DELETED)


def profiles(root):
    profile(root / "Profiles/abc.default")
    write(root / "profiles.ini", b"")


def imap_profile_with_maildir(root):
    for path, raws in MAIL.items():
        for number, raw in enumerate(raws):
            content = (b"From - x\nX-Mozilla-Status: 0001\n" + raw).replace(b"\n", b"\r\n")
            write(root / "ImapMail/imap.example" / path.replace("/", ".sbd/") / f"cur/{number}.eml", content)


def maildir(root):
    for path, raws in MAIL.items():
        for number, raw in enumerate(raws):
            write(root / path / f"cur/{number}.host", raw)


def maildir_plus_plus(root):
    for path, raws in MAIL.items():
        name = "" if path == "Inbox" else "." + path.replace("/", ".").replace("ü", "&APw-")
        for number, raw in enumerate(raws):
            write(root / name / f"cur/{number}.host", raw)


def eml_files(root):
    for path, raws in MAIL.items():
        for number, raw in enumerate(raws):
            write(root / path / f"{number}.eml", b"\xef\xbb\xbf" + raw)


def takeout(root):
    def entry(labels, raw):
        head = f"From 123@xxx Mon Jan 01 00:00:00 +0000 2024\nX-GM-THRID: 1\nX-Gmail-Labels: {labels}\n"
        return head.encode() + raw.replace(b"\n>From", b"\n>>From").replace(b"\nFrom ", b"\n>From ") + b"\n"

    def labels(path):
        text = f'Opened,Category Updates,"{path}",Important'
        return text if text.isascii() else Header(text, "utf-8").encode()

    entries = [entry(labels(path), raw) for path, raws in MAIL.items() for raw in raws]
    write(root / "Takeout/Mail/All mail.mbox", b"".join([*entries, entry("Trash,Choir", DELETED)]))


def suggestions(save, root):
    save(root)
    before = {file: file.stat().st_mtime_ns for file in root.rglob("*")}
    assistant = Assistant(None)
    trained = training.train(assistant, Mailbox(root).folders)
    assert {file: file.stat().st_mtime_ns for file in root.rglob("*")} == before
    asked = map(parse_message, [*MAIL["Inbox"], *MAIL["Bücher, alt"]])
    return trained.messages, [
        [(s.folder.path, pytest.approx(s.probability, abs=1e-4), s.reason) for s in ranking.suggestions]
        for ranking in (assistant.suggesting.suggest(message, 3) for message in asked)
    ]


@pytest.mark.parametrize(
    "save", [profile, profiles, imap_profile_with_maildir, maildir, maildir_plus_plus, eml_files, takeout]
)
def test_each_format_gives_the_same_suggestions(save, tmp_path):
    count, expected = suggestions(mbox_tree, tmp_path / "clean")
    assert suggestions(save, tmp_path / "other") == (92, expected)
    assert count == 92


def test_a_single_mbox_is_one_folder(tmp_path):
    mbox_tree(tmp_path)
    assert [folder.path for folder in Mailbox(tmp_path / "Choir").folders] == ["Choir"]


def test_accounts_are_told_apart_and_several_profiles_are_not_mixed(tmp_path):
    profiles(tmp_path)
    imap_profile_with_maildir(tmp_path / "Profiles/abc.default")
    found = {folder.key: role for folder, role in Mailbox(tmp_path).read().items()}
    assert (found["Local Folders/Choir"], found["imap.example/Choir"], found["imap.example/Inbox"]) == (
        "filing",
        "filing",
        "inbox",
    )
    profile(tmp_path / "Profiles/second")
    with pytest.raises(MailMindError, match=r"abc\.default, second"):
        Mailbox(tmp_path)
