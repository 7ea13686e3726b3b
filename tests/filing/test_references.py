"""A case, ticket or order number counts as a whole."""

import random
import re

import pytest

from mailmind.mail.references import find_numbers, leading_reference
from tests.support.households import letter, order
from tests.support.mail import Mailbox, compose, now

STEPS = ("Ladung", "Beschluss", "Verfügung", "Protokoll", "Hinweis")


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("Az. 5 C 19/25.", "5c19-25"),
        ("5C 19/25", "5c19-25"),
        ("5 c 19_25", "5c19-25"),
        ("Urteil VIII ZR 19/25", "viiizr19-25"),
        ("[ABC-7] Crash", "abc-7"),
        ("INV-2025-031 is due", "inv-2025-031"),
        ("Frist ２０２５-031", "2025-031"),
        ("See 1:26-CV-01234", "1:26-cv-01234"),
        ("Order #4711 of 2025", "4711"),
        ("Lunch on 2025-03-04, 3/4/2025 or 5 of 12/25 at 12:30, call 555-010-0199, 12.50", ""),
    ],
)
def test_the_reference_of_a_subject(text, reference):
    assert leading_reference(find_numbers(text), []) == reference


def from_court(case, choose, days=0):
    step = choose.choice(STEPS)
    text = f"In dem Rechtsstreit {case} erhalten Sie anliegend: {step}. Die Geschäftsstelle"
    return compose("post@gericht.example", f"{step} {case}", text, Date=now(days))


def practice(cases, letters_each=12):
    mailbox, choose = Mailbox(), random.Random(0)
    for number in range(letters_each * len(cases), 0, -1):
        path = choose.choice(list(cases))
        mailbox.file(path, from_court(cases[path], choose, number))
    mailbox.assistant.settle()
    return mailbox, choose


@pytest.mark.parametrize(
    ("known", "new"),
    [
        (("7 O 19/25", "3 O 212/24", "12 C 88/25", "4 Ca 301/24"), "5 C 19/25"),
        (("7 O 19/25", "3 O 212/24"), "7 O 19/24"),
        (("7 O 19/25",), "5 C 19/25"),
        (("2025-031", "2025-007", "2024-118"), "2024-031"),
        (("AB-1204", "AB-977", "XY-310"), "XY-1204"),
    ],
)
def test_a_new_case_is_not_taken_for_one_that_shares_a_part_of_its_number(known, new):
    mailbox, choose = practice(dict(zip(("Adler", "Brandt", "Conrad", "Dorn"), known, strict=False)))
    stranger = mailbox.best(from_court(new, choose))
    assert stranger.probability < 0.5
    assert not re.search(r"“[\d/ -]+”", stranger.reason)
    own = mailbox.best(from_court(known[0], choose))
    assert (own.folder.path, own.probability >= 0.7) == ("Adler", True)


@pytest.mark.parametrize(
    ("name", "cited"), [("2025-031", "2025-031"), ("Yilmaz/2025-031 Miete", "2025-031"), ("5 C 19-25", "5 C 19/25")]
)
@pytest.mark.parametrize("holds_mail", [False, True])
def test_a_folder_that_is_named_by_a_reference_gets_the_mail_that_cites_it(name, cited, holds_mail):
    mailbox, choose = Mailbox(), random.Random(0)
    for days in range(90, 0, -1):
        path = choose.choice(["2025-028", "2025-029", "2025-030", "2024-031", "Büro"])
        sender = "kanzlei@own.example" if path == "Büro" else f"m{path}@mandant.example"
        mailbox.file(path, compose(sender, choose.choice([*STEPS, "Frist"]), "Bitte prüfen.", Date=now(days)))
    mailbox.create(name)
    if holds_mail:
        mailbox.file(name, compose("yilmaz@mandant.example", "Vollmacht", "Anbei unterschrieben.", Date=now(40)))
    mailbox.assistant.settle()
    best = mailbox.best(compose("kanzlei@own.example", f"Frist {cited}", "Läuft am Freitag ab.", Date=now()))
    assert (best.folder.path, best.reason) == (name, f"The folder's name matches “{cited}”")
    assert best.probability >= 0.5


def test_a_reason_quotes_no_everyday_word():
    mailbox = Mailbox()
    mailbox.create("Your things")
    mailbox.file("Shopping", *(order(days) for days in range(1, 9)))
    mailbox.file("Verein", *(compose(f"p{n}@v{n}.example", "Hallo", "Hallo, bitte dein Boot holen.") for n in range(4)))
    mailbox.file("Mum", letter(3))
    asked = compose("new@far.example", "Hallo, your kettle", "Hallo, thank you. Will your Boot come, bitte?")
    reasons = " ".join(suggestion.reason for suggestion in mailbox.ranking(asked).suggestions)
    assert {"boot"} <= set(re.findall("“(.*?)”", reasons)) <= {"boot", "kettle"}
