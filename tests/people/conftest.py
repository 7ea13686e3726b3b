import pytest

from tests.support.mail import Mailbox, acquaintances


@pytest.fixture
def mailbox():
    mailbox = Mailbox()
    for path, raws in acquaintances().items():
        mailbox.file(path, *raws)
    return mailbox


@pytest.fixture
def people(mailbox):
    return mailbox.assistant.people
