from contextlib import closing

from mailmind.assistant import everyone
from tests.support.mail import Mailbox, acquaintances


def test_people_are_described_alike_alone_together_and_in_several_processes(tmp_path, monkeypatch):
    monkeypatch.setattr(everyone, "_WORTH_A_PROCESS", 2)
    monkeypatch.setattr(everyone.os, "cpu_count", lambda: 2)
    mailbox = Mailbox(tmp_path / "store")
    with closing(mailbox.assistant) as assistant:
        for path, raws in acquaintances().items():
            mailbox.file(path, *raws)
        assistant.people.confirm("fitz@gmail.example", "Cousin")
        addresses = assistant.people.by_importance()
        alone = [_rounded(assistant.people.describe(address)) for address in addresses]
        assert len({person["label"] for person in alone}) == 5
        assert list(map(_rounded, assistant.people.describe_each(addresses))) == alone
        assert list(map(_rounded, everyone.describe_everyone(assistant, addresses))) == alone


def _rounded(person):
    return vars(person) | {"probability": round(person.probability, 4)}
