"""What a sender writes about himself proves nothing."""

import pytest

from tests.support.mail import ME, acquaintances, compose, now
from tests.support.programs import Host, as_messages

MUM, CROOK = "Edna Holt <edna@post.example>", "Sam Holt <sam.holt@gmail.example>"
PLEA = "Hi Mum,\n\nI have a new phone. Please send money.\n\nLove, your son"


def delivered(sender, text="See you.", days_ago=0, dmarc="pass", to=ME, **headers):
    trace = {"Received": f"from out.example by mx.home.example; {now(days_ago)}"}
    trace["Authentication_Results"] = f"mx.home.example; spf=pass; dmarc={dmarc} header.from=post.example"
    return compose(sender, "News", text, to, **{"Date": now(days_ago)} | trace | headers)


@pytest.fixture
def host():
    with Host() as host:
        host.greet()
        folders = [{"key": path, "path": path} for path in ("Inbox", "Sent", "Kept")]
        host.ask("set_folders", folders=folders, own_addresses={"": [ME]})
        for path, raws in acquaintances().items():
            host.teach(path, raws)
        host.teach("Inbox", [delivered(f"p{n}@crowd.example") for n in range(3)])
        host.ask("settings", tagging=True)
        yield host


def tag_of(host, raw):
    host.teach("Inbox", [raw])
    (message,) = as_messages([raw])
    tag = host.ask("arrived", folder="Inbox", message=message, announced=True)["tag"]
    return tag and tag["label"]


def test_a_date_in_the_past_makes_no_old_acquaintance(host):
    host.teach("Inbox", [delivered(CROOK, PLEA, Date=now(days)) for days in (40, 0, 0)])
    assert tag_of(host, delivered(CROOK, PLEA)) is None


def test_a_received_line_of_his_own_makes_none_either(host):
    old_trace = f"Received: from a.example by b.example; {now(400)}\nFrom:".encode()
    pleas = [delivered(CROOK, PLEA, Date=now(days)) for days in (400, 200, 40)]
    host.teach(
        "Inbox",
        [
            b"Received: by mx.home.example; %s\n%s" % (now().encode(), raw.replace(b"From:", old_trace, 1))
            for raw in pleas
        ],
    )
    assert tag_of(host, delivered(CROOK, PLEA)) is None


@pytest.mark.parametrize("folder", ["Inbox", "Kept"])
def test_mail_that_forges_the_users_address_is_no_answer(host, folder):
    host.teach("Inbox", [delivered(CROOK, PLEA) for _ in range(3)])
    host.teach(folder, [delivered(ME, "Hi son,\n\nOf course.\n\nLove, Mum", to=CROOK)])
    assert tag_of(host, delivered(CROOK, PLEA)) is None
    host.teach("Sent", [compose(ME, "Re: News", "Hi son,\n\nOf course.\n\nLove, Mum", CROOK)])
    assert tag_of(host, delivered(CROOK, PLEA)) == "Family"


def test_a_confirmed_address_gets_no_tag_where_the_users_server_says_that_it_is_forged(host):
    host.ask("confirm", address="edna@post.example", label="Mother")
    assert tag_of(host, delivered(MUM)) == "Mother"
    assert tag_of(host, delivered(MUM, dmarc="fail")) is None


def test_a_pass_that_the_forger_has_written_counts_for_nothing(host):
    host.ask("confirm", address="edna@post.example", label="Mother")
    own_pass = b"Authentication-Results: mx.home.example; dmarc=pass\nContent-Type:"
    forged = delivered(MUM, dmarc="fail")
    assert tag_of(host, forged.replace(b"Content-Type:", own_pass, 1)) is None
    assert (
        tag_of(host, forged.replace(b"\n\n", b"\nAuthentication-Results: mx.home.example; dmarc=pass\n\n", 1)) is None
    )


def test_a_failure_on_an_earlier_hop_is_set_aside_if_the_users_server_has_found_none(host):
    host.ask("confirm", address="edna@post.example", label="Mother")
    earlier = b"\nAuthentication-Results: relay.example; dmarc=fail\n\n"
    assert tag_of(host, delivered(MUM).replace(b"\n\n", earlier, 1)) == "Mother"


@pytest.mark.parametrize("written", ["{} via Choir", "'{}' via Choir", "{} über Chor", "{}"])
def test_people_who_post_from_one_address_are_not_one_friend(host, written):
    posts = [f'"{written.format(name)}" <choir@groups.example>' for name in ("Ann Orr", "Bo Vik", "Cy Lam", "Di Roe")]
    chat = "Hey dude, beers at the pub tonight? That gig was awesome haha"
    host.teach("Inbox", [delivered(poster, chat, 30 * n) for n, poster in enumerate(posts)])
    host.teach("Sent", [compose(ME, "Re: News", "Yeah mate, drinks lol", "choir@groups.example") for _ in range(2)])
    assert tag_of(host, delivered(posts[0], chat)) != "Friend"
