import pytest

from mailmind.errors import MailMindError
from mailmind.labels import labelled_messages
from mailmind.people.classes import Classes
from mailmind.sources.mailbox import find_folders
from tests.support.mail import compose

CLEAN = 'message,sender,recipient\na.eml,Mother,"Son, Daughter"\n<b@test.example>,Friend,Friend\n'


@pytest.fixture
def read(tmp_path):
    (tmp_path / "mail/sub").mkdir(parents=True)
    (tmp_path / "mail/a.eml").write_bytes(compose(text="zorp"))
    (tmp_path / "mail/sub/b.eml").write_bytes(compose(text="zib", Message_ID="<b@test.example>"))
    for twin in ("mail/twin.eml", "mail/sub/twin.eml"):
        (tmp_path / twin).write_bytes(compose())

    def read(content):
        (tmp_path / "labels.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return labelled_messages(tmp_path / "mail", find_folders(tmp_path / "mail"), tmp_path / "labels.csv", Classes())

    return read


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper(),
        "Message;Sender;Recipient\na.eml;Mother;Son, Daughter\nb@test.example;Friend;Friend",
        "sep=;\nMy labels, 2026;;\n;;\nRecipient;File;Sender;Note\n"
        "Friend;sub\\b.eml;Friend\n;;;\n\nSon|Daughter;a.eml;Mother;x\n",
        "message\tsender\trecipient\t\n a.eml \t Mother\tSon/Daughter\t\nb.eml\tFriend\tFriend\ntwin.eml\t\t\n",
        CLEAN + "a.eml,mother,daughter;son\n",
    ],
)
def test_the_file_reads_the_same_however_a_spreadsheet_saved_it(read, content):
    assert read(content) == read(CLEAN)
    assert [(labels, "zorp" in words) for words, labels in read(CLEAN)] == [
        ((["Mother"], ["Daughter", "Son"]), True),
        ((["Friend"], ["Friend"]), False),
    ]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (CLEAN + "sub/twin.eml,Mother,Son,Daughter", "line 4: It has more cells"),
        (CLEAN + "sub/twin.eml,Muther,Son", "line 4: There is no class “Muther”"),
        (CLEAN + "a.eml,Father,Son", "line 4: Line 2 has other labels"),
        (CLEAN + "b.eml,Father,Son", "line 4: An earlier line names this message"),
        (CLEAN + "gone.eml,Father,Son", "line 4: No message"),
        (CLEAN + "twin.eml,Father,Son", "line 4: Several different messages"),
        (CLEAN + ",Father,Son", "line 4: It has labels but names no message"),
        (CLEAN + 'x,"Father,Son\n', "line 4: A quotation mark"),
        ((CLEAN + "ü,Father,Son").encode("latin-1"), "line 4: This is not UTF-8"),
        (CLEAN.encode("utf-16"), "line 1: This is not UTF-8"),
        ("message,file,sender,recipient\n", "line 1: Two columns"),
        ("a.eml,Mother,Son", "no header row"),
        ("message,sender,recipient", "no labelled row"),
    ],
)
def test_what_is_unclear_is_named_with_its_line(read, content, complaint):
    with pytest.raises(MailMindError, match=complaint):
        read(content)
