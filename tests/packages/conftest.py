"""Trials of the downloads in dist/. `python3 run.py trials` runs them, after `python3 run.py package`."""

import pytest

from packager import DIST
from tests.support.screen import Screen


@pytest.fixture(scope="session")
def screen():
    with Screen() as screen:
        yield screen


@pytest.fixture(scope="session")
def download():
    def download(name):
        assert (DIST / name).is_file(), f"dist/{name} is missing. Run `python3 run.py package` first."
        return DIST / name

    return download
