from contextlib import ExitStack

import pytest

from mailmind.demo.sample import OWNER
from tests.support.dovecot import Dovecot
from tests.support.office import open_office
from tests.support.screen import Screen
from tests.support.thunderbird import Thunderbird
from tests.support.user import User
from tests.support.warm_start import WarmStart


@pytest.fixture(scope="session")
def screen(tmp_path_factory):
    Thunderbird.warm_start = WarmStart(tmp_path_factory.mktemp("warm"))
    with Screen() as screen:
        yield screen


@pytest.fixture
def install(tmp_path, screen):
    """Makes a profile with the given Local Folders, and installs MailMind in it."""

    def install(mailbox, owner=OWNER):
        thunderbird = Thunderbird(tmp_path / "Zoë's home", screen, mailbox, owner)
        thunderbird.install()
        return thunderbird, User(thunderbird)

    return install


@pytest.fixture(scope="module")
def start_shared(tmp_path_factory, screen):
    """Starts a Thunderbird with the given Local Folders, which runs until the module's last test."""

    def start(mailbox, owner=OWNER):
        thunderbird = Thunderbird(tmp_path_factory.mktemp("shared"), screen, mailbox, owner)
        thunderbird.install()
        return User(running.enter_context(thunderbird))

    with ExitStack() as running:
        yield start


@pytest.fixture(scope="module")
def shared_office(tmp_path_factory, screen):
    with open_office(tmp_path_factory.mktemp("office"), screen) as office:
        yield office


@pytest.fixture
def office(shared_office):
    yield shared_office
    shared_office.tidy()


@pytest.fixture
def filed(sample):
    """What MailMind should learn from the sample."""
    return {path: len(messages) for path, messages in sample.items() if path != "Inbox"}


@pytest.fixture
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture
def dotted_dovecot():
    with Dovecot(separator=".") as server:
        yield server
