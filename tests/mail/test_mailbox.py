import mailbox

from mailmind.demo.profile import write_mbox_tree
from mailmind.mail.message import parse_message
from mailmind.sources.mailbox import find_folders
from tests.support.mail import compose
from tests.support.programs import posix_only

MAIL = {
    "Bücher": [compose(text="One.\nFrom here on, two.\n>From a quote."), compose()],
    "Work/Plans": [compose()],
}
EXPECTED = {path: [parse_message(raw) for raw in raws] for path, raws in MAIL.items()}


def read(root):
    found = {folder.path: [parse_message(raw) for raw in folder.messages()] for folder in find_folders(root)}
    return {path: sorted(messages, key=lambda message: message.date) for path, messages in found.items()}


def test_an_mbox_tree_among_other_files(tmp_path):
    write_mbox_tree(tmp_path, MAIL)
    (tmp_path / "Bücher.msf").write_text("// <!-- <mdb:mork:z -->")
    (tmp_path / "popstate.dat").touch()
    assert read(tmp_path) == EXPECTED


def test_an_empty_folder_is_known_by_its_index(tmp_path):
    (tmp_path / "New").touch()
    (tmp_path / "New.msf").touch()
    assert read(tmp_path) == {"New": []}


def test_an_mbox_with_windows_line_ends(tmp_path):
    write_mbox_tree(tmp_path, MAIL)
    file = tmp_path / "Bücher"
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert read(file) == {"Bücher": EXPECTED["Bücher"]}


def test_an_unescaped_from_line_does_not_split_a_message(tmp_path):
    (tmp_path / "A").write_bytes(b"From - x\n" + compose(text="One.\n\nFrom here on,\nnote: it is two."))
    assert [message.text for message in read(tmp_path)["A"]] == ["One.\n\nFrom here on,\nnote: it is two."]


def test_a_message_that_thunderbird_has_not_yet_compacted_away_is_left_out(tmp_path):
    write_mbox_tree(tmp_path, MAIL)
    file = tmp_path / "Bücher"
    file.write_bytes(file.read_bytes().replace(b"X-Mozilla-Status: 0000", b"X-Mozilla-Status: 0009", 1))
    assert read(tmp_path)["Bücher"] == EXPECTED["Bücher"][1:]


@posix_only
def test_maildir_plus_plus(tmp_path):
    root = mailbox.Maildir(tmp_path / "mail")
    for path, raws in MAIL.items():
        folder = root.add_folder(path.replace("/", "."))
        for raw in raws:
            folder.add(raw)
    (tmp_path / "mail/.Bücher/tmp/half.eml").write_bytes(compose())
    (tmp_path / "mail/.Bücher/cur/1.gone:2,ST").write_bytes(compose())
    (tmp_path / "mail/.Bücher").rename(tmp_path / "mail/.B&APw-cher")
    assert read(tmp_path / "mail") == EXPECTED


def test_directories_of_eml_files(tmp_path):
    for path, raws in MAIL.items():
        (tmp_path / path).mkdir(parents=True)
        for number, raw in enumerate(raws):
            (tmp_path / path / f"{number}.EML").write_bytes(raw)
    assert read(tmp_path) == EXPECTED
