"""Each profile finds its own store, whatever has become of the add-on's id."""

import shutil

import pytest

from mailmind.assistant import Assistant
from mailmind.store.profiles import Caller, find_store, mark_left_behind, note_home, profile_of


@pytest.fixture
def start(tmp_path):
    """What `hello` does for a profile. Returns its store."""

    def start(name, id_, address="me@home.example", notes_home=True):
        directory = tmp_path / name
        directory.mkdir(exist_ok=True)
        (directory / "prefs.js").touch()
        store = find_store(Caller(id_, directory, {"account1": [address]}))
        assistant = Assistant(store)
        assistant.folders.set_own_addresses({"account1": [address]})
        assistant.close()
        note_home(store, directory if notes_home else None)
        return store

    return start


def test_two_profiles_keep_their_stores_through_a_reinstallation(start):
    work, home = start("work", "a"), start("home", "b")
    mark_left_behind()
    assert (start("home", "c"), start("work", "d")) == (home, work)


def test_stores_of_the_first_release_are_told_by_their_accounts(start):
    work, home = start("work", "a", "me@work.example", notes_home=False), start("home", "b", notes_home=False)
    mark_left_behind()
    assert (start("work", "c", "me@work.example"), start("home", "d")) == (work, home)


def test_a_copy_gets_its_own_store_with_the_originals_choices(start, tmp_path):
    original = start("work", "a")
    (original / "people.json").write_text('{"format": 2, "confirmed": {"edna@post.example": "Mother"}}')
    copy = start("copy", "a")
    assert copy != original
    assert (copy / "people.json").read_bytes() == (original / "people.json").read_bytes()
    assert (start("work", "a"), start("copy", profile_of(copy)), start("copy", "a")) == (original, copy, copy)


def test_a_moved_profile_keeps_its_store(start, tmp_path):
    store = start("work", "a")
    shutil.rmtree(tmp_path / "work")
    assert start("moved", "a") == store


def test_a_new_profile_does_not_take_the_store_of_one_that_is_there(start):
    store = start("work", "a")
    mark_left_behind()
    assert start("new", "b") != store
