"""Partners, relatives and managers."""

import pytest

from mailmind.assistant import asking
from mailmind.errors import MailMindError
from mailmind.mail.letter import Letter
from mailmind.mail.message import parse_message
from tests.support.mail import compose
from tests.support.people import ROBIN, exchange, office

SAM = "Sam Vik <sam@gmail.example>"


def write_notes(mailbox, to, *texts):
    mailbox.file("Sent", *(compose(ROBIN, "Tonight", text, to) for text in texts))


@pytest.mark.parametrize(
    ("notes", "to_others"),
    [
        (("Running late.", "Get milk? Love you", "Call me.", "Home at six.\nxo"), "Sam and I will come."),
        (("Wird später.", "Holst du Milch? Ich liebe dich", "Ruf an.", "Bis gleich.\nKuss"), "Sam und ich kommen."),
    ],
)
def test_a_partner_shows_in_how_the_user_writes(mailbox, people, notes, to_others):
    write_notes(mailbox, "fitz@gmail.example", to_others)
    write_notes(mailbox, SAM, *notes)
    sam = people.describe("sam@gmail.example")
    assert (sam.label, sam.in_words, sam.tag) == ("Spouse", "Your partner", "Family")


def test_a_confirmed_partner_makes_another_less_likely(mailbox, people):
    write_notes(mailbox, SAM, "Running late.", "Love you", "Call me.", "At six.")
    assert people.describe("sam@gmail.example").label == "Spouse"
    people.confirm("piet@far.example", "Husband")
    assert people.describe("sam@gmail.example").label != "Spouse"


def test_short_notes_alone_make_no_partner(mailbox, people):
    write_notes(mailbox, SAM, *["Beers tonight, mate?"] * 8)
    assert people.describe("sam@gmail.example").label == "Friend"


def test_tender_notes_to_a_mother_make_no_partner(mailbox, people):
    write_notes(mailbox, "Edna Holt <edna@post.example>", *["Call me. Love you"] * 8)
    assert people.describe("edna@post.example").label == "Mother"


@pytest.mark.parametrize(
    "letter",
    [
        "The garden is lovely this year. " * 100 + "\n\nLove,\nDad",
        "Look at this.\n\nDad\n\nReturn-Path: <list@far.example>\nReceived: by far.example\n" + "More words. " * 30,
    ],
)
def test_a_sign_off_is_found_after_a_long_letter_and_before_forwarded_headers(mailbox, letter):
    assert exchange(mailbox, "Tom Holt <tom@gmail.example>", letter, "Thanks.").in_words == "Your father"


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("I asked Anna, my sister, about it.", "sister anna"),
        ("It is for Anna (my wife).", "wife anna"),
        ("I come with my\nwife Anna.", "wife anna"),
        ("Ich frage Anna, meine Schwester.", "schwester anna"),
        ("On Sunday Anna and I are out.", "& anna"),
    ],
)
def test_people_are_introduced_in_either_order(text, mention):
    assert Letter(parse_message(compose(text=text))).mentions() == [mention]


def test_the_name_that_the_user_gives_someone_counts(mailbox, people):
    write_notes(mailbox, "Grandma <ev@gmail.example>", "We come on Sunday with the kids.")
    assert people.describe("ev@gmail.example").label == "Grandmother"


def test_a_name_that_a_reply_repeats_does_not(mailbox):
    mailbox.file("Inbox", *(compose("ev@gmail.example", Reply_To="Grandma <ev@gmail.example>") for _ in range(3)))
    assert exchange(mailbox, "Grandma <ev@gmail.example>", "", "Who is this?").tag != "Family"


def test_a_stranger_is_not_called_your_mother(mailbox):
    person = exchange(mailbox, "Edna Holt <mum.holt@gmail.example>", "New phone!\n\nLove, Mum", "")
    assert (person.in_words, person.tag) == ("Mother, by their own word", None)


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("Mother", ("Your mother", "you: Child")),
        ("Wife", ("Your wife", "")),
        ("Business", ("Business", "")),
        ("Client", ("Client", "")),
        ("Automated", ("Automated", "")),
    ],
)
def test_the_users_side_is_given_only_where_it_says_more(people, label, words):
    people.change_classes("Client", "Business", None, "", None)
    people.confirm("ann@far.example", label)
    person = people.describe("ann@far.example")
    assert (person.in_words, person.user_in_words) == words


@pytest.fixture
def at_work(mailbox):
    for path, raws in office().items():
        mailbox.file(path, *raws)


def first_names(people, role, count):
    return sorted(one.address.partition("@")[0] for one in asking.candidates(people, role, count))


@pytest.mark.usefixtures("at_work")
def test_traffic_ranks_the_manager_and_the_reports_above_a_busier_peer(people):
    assert people.by_importance()[0] == "pip@home.example"
    assert (first_names(people, "Manager", 1), first_names(people, "Employee", 2)) == (["mara"], ["ned", "ola"])
    with pytest.raises(MailMindError, match="only for Manager and Employee"):
        asking.candidates(people, "Mother", 3)


def test_questions_are_asked_of_someone_with_colleagues_until_they_are_answered(mailbox, people, request):
    def asked():
        return [question.label for question in asking.open_questions(people, people.tallies())]

    assert asked() == []
    request.getfixturevalue("at_work")
    assert asked() == ["Manager", "Employee"]
    people.confirm("mara@home.example", "Manager")
    people.confirm("ned@home.example", "Employee")
    assert asked() == ["Employee"]
    assert "ned" not in first_names(people, "Employee", 5)
    people.dismiss_question("Employee")
    assert asked() == []
