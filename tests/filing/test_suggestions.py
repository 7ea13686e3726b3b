"""How the shipped ranker behaves on invented mail with what the filing corpus lacks."""

import random
from email.utils import formatdate

import pytest

from mailmind.demo.sample import right_folders
from mailmind.evaluation import Filed, Score, method_named, outcomes_of
from mailmind.mail.message import parse_message
from tests.support.mail import ME, Mailbox, compose, message_id

WORDS = [
    "notice",
    "hearing",
    "motion",
    "order",
    "brief",
    "reply",
    "date",
    "court",
    "filing",
    "copy",
    "party",
    "counsel",
    "deadline",
    "exhibit",
    "record",
    "merge",
    "review",
    "build",
    "branch",
    "release",
    "comment",
    "change",
    "patch",
    "test",
    "status",
    "owner",
    "label",
    "draft",
    "update",
    "check",
]


def chatter(choose, count=25):
    return " ".join(choose.choices(WORDS, k=count))


@pytest.fixture
def mailbox():
    """Some ordinary filing, which the case at hand must stand out from."""
    mailbox, choose = Mailbox(), random.Random(0)
    for number in range(60):
        path = ("Garden", "Garage", "Gym")[number % 3]
        mailbox.file(path, compose(f"{path}{number % 4}@{path}.example", chatter(choose, 3), chatter(choose)))
    mailbox.assistant.settle()
    return mailbox


def top1_where_known(filed):
    """Over the messages whose folder had been seen, as no method can know the others."""
    filed = [Filed(path, raw, parse_message(raw)) for path, raw in filed]
    outcomes = outcomes_of(method_named("default", [ME], order_only=True), filed, step=10)
    known = [o for n, o in enumerate(outcomes, 100) if o.folder in {one.folder for one in filed[: n - n % 10]}]
    return Score(known).top(1)


def test_the_sample_inbox_is_filed_right(sample):
    mailbox, asked = Mailbox(), sample.pop("Inbox")
    for path, raws in sample.items():
        mailbox.file(path, *raws)
    mailbox.assistant.settle()
    assert {parse_message(raw).subject: mailbox.best(raw).folder.path for raw in asked} == right_folders()


@pytest.mark.parametrize("in_subject", [True, False])
def test_one_court_writing_about_thirty_cases(in_subject):
    choose = random.Random(1)
    # Chamber, number and year all recur, so only the whole reference tells the cases apart.
    cases = [
        f"{chamber} O {number}/{year}" for chamber in (3, 12) for number in range(340, 345) for year in (24, 25, 26)
    ]
    cases = [case.replace("/", f"{n // 15}/") for n, case in enumerate(cases)]
    filed = []
    for case in choose.choices(range(30), k=300):
        subject = f"{choose.choice(['Ladung', 'Beschluss', 'Verfügung'])} {cases[case] * in_subject}"
        text = f"In dem Rechtsstreit, Az. {cases[case]}, {chatter(choose)}"
        filed.append(
            (f"Mandat {chr(65 + case % 26) * (2 + case // 26)}", compose("post@gericht.example", subject, text))
        )
    assert top1_where_known(filed) >= 0.95


@pytest.mark.parametrize("clue", ["list", "tag", "plus"])
def test_one_notification_address_serving_twenty_projects(clue):
    choose = random.Random(2)
    filed = []
    for project in choose.choices(range(20), k=300):
        name = f"p{chr(97 + project)}x"
        raw = compose(
            f"{choose.choice(['Al', 'Bo', 'Cy', 'Di'])} <notify@forge.example>",
            f"[{name}] " * (clue == "tag") + chatter(choose, 4),
            chatter(choose),
            to=ME.replace("@", f"+{name}@") if clue == "plus" else ME,
            List_Id=f"<{name}.forge.example>" if clue == "list" else None,
        )
        filed.append((f"Folder {project}", raw))
    assert top1_where_known(filed) >= 0.95


@pytest.mark.parametrize("header", ["References", "In_Reply_To"])
def test_a_reply_follows_its_conversation_whatever_its_subject(mailbox, header):
    root = compose("kim@club.example", "Boat", "Who has the key?")
    links = {"References": f"<{message_id(root)}>"}
    mailbox.file("Gym", root, *(compose(f"p{n}@club{n}.example", "Re: Boat", "Not me.", **links) for n in range(3)))
    mailbox.file("Garden", *(compose("lee@else.example", f"Roses {n}") for n in range(2)))
    best = mailbox.best(compose("new@far.example", "Found it", "Under my mat.", **{header: links["References"]}))
    assert (best.folder.path, best.reason) == ("Gym", "4 earlier messages of this conversation are here")


def test_the_receiving_identity_decides_for_a_stranger(mailbox):
    for number in range(6):
        for path, address in (("Club", "treasurer@club.example"), ("Shop", "orders@stall.example")):
            mailbox.file(path, compose(f"{path}{number}@x{number}{path}.example", to="list:;", Delivered_To=address))
    assert (
        mailbox.best(compose("new@far.example", to="list:;", Delivered_To="treasurer@club.example")).folder.path
        == "Club"
    )


def test_an_attachments_name_counts(mailbox):
    def scan(name):
        body = f"--b\n\nScan attached.\n--b\nContent-Type: application/pdf; name={name}\n\nx\n--b--"
        return compose("scanner@office.example", "Scan", body, Content_Type="multipart/mixed; boundary=b")

    for number in range(4):
        mailbox.file("Pay", scan(f"payslip-{number}.pdf"))
        mailbox.file("Flat", scan(f"lease-{number}.pdf"))
    assert [mailbox.best(scan(name)).folder.path for name in ("payslip-9.pdf", "lease-9.pdf")] == ["Pay", "Flat"]


def test_text_without_spaces(mailbox):
    bills = ("今月の請求書をお送りします", "请查收本月发票", "請求書の支払期限です", "发票已经寄出")
    trips = ("出張の新幹線を予約しました", "出差的机票已经订好", "新幹線の座席が決まりました", "机票价格上涨了")
    for bill, trip in zip(bills, trips, strict=True):
        mailbox.file("A", compose("jimu@kaisha.example", bill, bill))
        mailbox.file("B", compose("jimu@kaisha.example", trip, trip))
    asked = ("請求書の再発行について", "新幹線の予約変更", "发票需要重开", "机票改签")
    assert [mailbox.best(compose("jimu@kaisha.example", text, text)).folder.path for text in asked] == list("ABAB")


def test_sent_mail_is_judged_by_its_recipient(mailbox):
    choose = random.Random(3)
    mailbox.file("Landlord", *(compose("lou@flats.example", chatter(choose, 3), chatter(choose)) for _ in range(3)))
    mailbox.file("Gym", *(compose(ME, chatter(choose, 3), chatter(choose), to="gym1@gym.example") for _ in range(9)))
    best = mailbox.best(compose(ME, "Dripping tap", "Please send a plumber.", to="lou@flats.example"))
    assert (best.folder.path, best.reason) == ("Landlord", "All 3 messages to or from lou@flats.example are here")


def test_a_new_folder_leads_after_one_message(mailbox):
    mailbox.file("Boats", compose("kim@club.example", "Mooring", "The berth is free."))
    assert mailbox.best(compose("kim@club.example", "Paint", "Which colour?")).folder.path == "Boats"


def test_an_empty_folder_is_offered_by_its_name(mailbox):
    for path in ("Clients/Okapi", "Clients/Tapir", "Holidays"):
        mailbox.create(path)
    best = mailbox.best(compose("new@far.example", "Okapi kickoff", "Welcome to project Okapi."))
    assert (best.folder.path, best.reason) == ("Clients/Okapi", "The folder's name matches “okapi”")


@pytest.mark.parametrize("earlier", [5, 40, 300])
@pytest.mark.parametrize("new_folder", ["Elsewhere", "Garage"])
def test_a_senders_new_folder_leads_within_three_filings(mailbox, earlier, new_folder):
    choose = random.Random(4)

    def letter():
        return compose("kim@club.example", chatter(choose, 3), chatter(choose))

    mailbox.file("Before", *(letter() for _ in range(earlier)))
    mailbox.assistant.settle()
    assert mailbox.best(letter()).folder.path == "Before"
    for _ in range(3):
        mailbox.file(new_folder, letter())
    assert mailbox.best(letter()).folder.path == new_folder


def test_a_dormant_folder_fades(mailbox):
    mailbox.file("Boats", *(compose("kim@club.example", f"Mooring {n}") for n in range(5)))
    fresh = mailbox.probabilities(compose("new@club.example", "Mooring"))["Boats"]
    mailbox.file("Gym", *(compose(f"p{n % 9}@gym.example", f"Class {n}", "Bring a towel.") for n in range(400)))
    assert mailbox.probabilities(compose("new@club.example", "Mooring"))["Boats"] < fresh


def test_mail_stays_in_its_account_until_the_user_files_across():
    mailbox = Mailbox()
    mailbox.assistant.folders.set_own_addresses({"home": [ME], "work": ["me@firm.example"]})
    mailbox.create("Private", "home")
    mailbox.create("Office", "work")
    mailbox.file("Private", *(compose(f"p{n}@town.example", f"Fair {n}") for n in range(5)))
    mailbox.file("Office", *(compose("kim@club.example", f"Mooring {n}", to="me@firm.example") for n in range(2)))
    assert mailbox.best(compose("kim@club.example", "Mooring fees")).folder.path == "Office"
    assert mailbox.best(compose("kim@club.example", "Mooring fees"), account="home").folder.path == "Private"
    mailbox.file("Office", *(compose("kim@club.example", f"Berth {n}") for n in range(3)))
    assert mailbox.best(compose("kim@club.example", "Mooring fees"), account="home").folder.path == "Office"


def test_a_date_in_the_future_does_not_keep_a_folder_in_the_lead(mailbox):
    mailbox.file("Wrong", *(compose("kim@club.example", Date=formatdate(4e9 + n)) for n in range(2)))
    mailbox.file("Right", *(compose("kim@club.example") for _ in range(2)))
    assert mailbox.best(compose("kim@club.example", Date=None)).folder.path == "Right"


def test_it_says_when_it_has_no_good_guess(mailbox):
    assert mailbox.ranking(compose("new@far.example", "Zebra", "Quite unrelated.")).unsure
    assert not mailbox.ranking(compose("gym1@gym.example", "Zebra", "Quite unrelated.")).unsure


def test_the_ranker_adapts_to_a_user_who_files_against_its_habits():
    """This user never puts two messages in a row in one folder, where most people file in bursts."""
    mailbox = Mailbox()
    for number in range(300):
        mailbox.file("AB"[number % 2], compose())
    asked = compose()
    before = mailbox.probabilities(asked)["A"]
    mailbox.assistant.settle()
    assert before < mailbox.probabilities(asked)["A"] - 0.02
