"""An exclusion follows a folder that is renamed with no word to MailMind, and in doubt nothing is read."""

from hypothesis import given
from hypothesis import strategies as st

from tests.support.server import UnseenServer


def test_a_renamed_folder_keeps_its_exclusion_and_its_other_choices():
    server = UnseenServer(Health=10, Bills=10)
    server.choose(excluded=("a://Health",), automatic={"a://Bills": 5})
    server.rename("Health", "Doctors")
    server.rename("Bills", "Paid")
    assert server.look() == {"Paid"}
    assert (server.settings.excluded, server.settings.automatic) == (("a://Doctors",), {"a://Paid": 5})


def test_two_folders_that_swap_names_are_asked_about():
    server = UnseenServer(Health=10, Bills=10)
    server.choose(excluded=("a://Health",))
    for old, new in (("Health", "Spare"), ("Bills", "Health"), ("Spare", "Bills")):
        server.rename(old, new)
    assert server.look() == set()
    assert server.register.questions() == {"a://Bills": "a://Health"}


def test_a_new_folder_waits_while_an_excluded_one_is_missing_and_not_after_the_answer():
    server = UnseenServer(Health=10, Bills=10)
    server.choose(excluded=("a://Health",))
    del server.folders["Health"]
    server.fill("Boats", 3)
    assert server.look() == {"Bills"}
    server.register.answer(["a://Boats"])
    server.fill("Choir", 3)
    assert server.look() == {"Bills", "Boats", "Choir"}


def test_a_label_that_shares_a_few_messages_is_read():
    server = UnseenServer(Health=10, Bills=10)
    server.choose(excluded=("a://Health",))
    server.folders["Bills"] += server.folders["Health"][:2]
    assert server.look() == {"Bills"}


NAMES = st.sampled_from(["A", "B", "C", "A/X", "B/X", "C/Y"])
STEPS = st.tuples(st.sampled_from(["rename", "rename", "fill", "look"]), NAMES, NAMES)


@given(st.lists(STEPS, max_size=12))
def test_no_renames_get_an_excluded_folders_mail_read(steps):
    server = UnseenServer(**{"A": 4, "A/X": 4, "B": 4})
    server.choose(excluded=("a://A",))
    private = {*server.folders["A"], *server.folders["A/X"]}
    for step, name, other in [*steps, ("look", "", "")]:
        if step == "rename":
            server.rename(name, other)
        elif step == "fill":
            server.fill(name, 2)
        else:
            assert not private & {mark for path in server.look() for mark in server.folders[path]}
