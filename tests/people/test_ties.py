"""A confirmation reaches those who are like that person."""

import pytest

from tests.support.mail import ME, compose
from tests.support.people import ROBIN, exchange

TERMS = "Enclosed are the terms.", "Thank you, we accept the proposal."


@pytest.fixture(autouse=True)
def client_class(people):
    people.change_classes("Client", "Business", None, "", None)


def test_one_client_at_a_firm_proposes_its_other_people_until_it_is_taken_back(mailbox, people):
    exchange(mailbox, "ada@mill.example", *TERMS)
    before = exchange(mailbox, "bo@sales.mill.example", "See you at ten.", "Fine.")
    people.confirm("ada@mill.example", "Client")
    bo = people.describe("bo@sales.mill.example")
    assert (bo.label, bo.confirmed, bo.tag) == ("Client", False, "Business")
    assert bo.evidence[0] == "You confirmed “Client” at mill.example"
    people.confirm("ada@mill.example", None)
    assert people.describe("bo@sales.mill.example") == before


@pytest.mark.parametrize("other", ["noreply@mill.example", "bo@mill.example.evil.example"])
def test_neither_a_firms_robot_nor_a_lookalike_becomes_a_client(mailbox, people, other):
    people.confirm("ada@mill.example", "Client")
    assert exchange(mailbox, other, "Your order has shipped.", "").label != "Client"


@pytest.mark.parametrize("domain", ["gmail.example", "home.example"])
def test_a_provider_and_the_users_own_domain_are_no_firm(mailbox, people, domain):
    people.confirm(f"ada@{domain}", "Client")
    assert exchange(mailbox, f"bo@{domain}", *TERMS).label != "Client"


def test_a_firm_of_both_clients_and_suppliers_proposes_neither(mailbox, people):
    people.change_classes("Supplier", "Business", None, "", None)
    people.confirm("ada@mill.example", "Client")
    people.confirm("cy@mill.example", "Supplier")
    assert exchange(mailbox, "bo@mill.example", *TERMS).label == "Business"


def test_a_relatives_firm_holds_no_other_relatives(mailbox, people):
    before = exchange(mailbox, "bo@mill.example", *TERMS)
    people.confirm("ada@mill.example", "Sister")
    assert people.describe("bo@mill.example").probability == pytest.approx(before.probability)


def test_those_in_a_friends_threads_are_friends(mailbox, people):
    both = "ada@mill.example, bo@bank.example"
    mailbox.file("Sent", *(compose(ROBIN, f"Dates {n}", "Which day suits? Please confirm.", both) for n in range(4)))
    assert people.describe("bo@bank.example").label == "Business"
    people.confirm("ada@mill.example", "Friend")
    assert people.describe("bo@bank.example").label == "Friend"


def test_a_stranger_gains_nothing_by_copying_in_a_relative(mailbox, people):
    mailbox.file("Inbox", *(compose("sam@far.example", to=f"{ME}, edna@post.example") for _ in range(5)))
    people.confirm("edna@post.example", "Mother")
    assert not any("threads" in line for line in people.describe("sam@far.example").evidence)


def test_two_examples_in_a_folder_propose_a_class_for_its_other_senders(mailbox, people):
    for name in ("ada", "bo", "cy"):
        exchange(mailbox, f"{name}@{name}.example", f"About {name}: the invoice.", "", folder="North")
    labels = []
    for name in ("ada", "bo"):
        people.confirm(f"{name}@{name}.example", "Client")
        labels.append(people.describe("cy@cy.example").label)
    assert labels == ["Business", "Client"]


def test_two_examples_propose_a_class_for_those_who_write_of_the_same_things(mailbox, people):
    people.change_classes("Student", None, None, "", None)
    texts = (
        "Could you read the thesis chapter before the seminar? The supervisor form is due this semester.",
        "The seminar essay is late. May I discuss my thesis topic with you as supervisor this semester?",
        "My thesis needs a supervisor next semester, and I missed the seminar essay.",
    )
    for number, text in enumerate(texts):
        exchange(mailbox, f"s{number}@gmail.example", text, "Come to my office hour.")
    people.confirm("s0@gmail.example", "Student")
    assert people.describe("s2@gmail.example").label != "Student"
    people.confirm("s1@gmail.example", "Student")
    assert people.describe("s2@gmail.example").label == "Student"
    assert [people.describe(one).label for one in ("fitz@gmail.example", "cora@home.example")] == [
        "Friend",
        "Colleague",
    ]


def test_a_relatives_other_address_is_proposed_by_name_but_earns_no_tag(mailbox, people):
    exchange(mailbox, "Ada Vik <ada@gmail.example>", "Yes.", "Good.")
    people.confirm("ada@gmail.example", "Sister")
    at_work = exchange(mailbox, '"Vik, Ada" <av@mill.example>', "Yes.", "Good.")
    assert (at_work.label, at_work.tag) == ("Sister", None)
    assert exchange(mailbox, "Ada Vik <ada@evil.example>", "Send money.", "Who is this?", 1).label != "Sister"


def test_a_friends_new_address_is_known_by_a_long_name_before_the_at_but_earns_no_tag(mailbox, people):
    for handle in ("tmarlowe", "tom"):
        people.confirm(f"{handle}@gmail.example", "Friend")
    moved, other = (exchange(mailbox, f"{handle}@mill.example", "See below.", "", 4) for handle in ("tmarlowe", "tom"))
    assert (moved.label, moved.tag) == ("Friend", None)
    assert other.label != "Friend"
