import base64
import codecs
import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailmind.errors import Code, MailMindError
from mailmind.mail.features import extract_features
from mailmind.mail.headers import MAX_RECIPIENTS
from mailmind.mail.message import parse_message
from tests.support.mail import compose

HEAD = "From: Jörg Müller <Joerg@Shop.example>\nTo: me@home.example\nMessage-ID: <1@shop.example>\n"
CLEAN = f"{HEAD}Subject: Grüße\nContent-Type: text/plain; charset=utf-8\n\nSchöne Rechnung\nanbei".encode()


def with_body(headers, body):
    return f"{HEAD}Subject: Grüße\n{headers}\n\n".encode() + body


def multipart(kind, *parts):
    body = "".join(f"--b\n{part}\n" for part in parts) + "--b--\n"
    return with_body(f"Content-Type: multipart/{kind}; boundary=b", body.encode())


@pytest.mark.parametrize(
    "raw",
    [
        CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"\n", b"\r"),
        codecs.BOM_UTF8 + CLEAN,
        b"From - Mon Jan  1 00:00:00 2024\n" + CLEAN,
        CLEAN.replace(b"From:", b"FROM:").replace(b"Message-ID", b"message-id"),
        CLEAN.replace("Grüße".encode(), b"=?iso-8859-1?q?Gr=FC=DFe?="),
        with_body("Content-Type: text/plain; charset=iso-8859-1", "Schöne Rechnung\nanbei".encode("latin-1")),
        with_body(
            "Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: base64",
            base64.b64encode("Schöne Rechnung\nanbei".encode()),
        ),
        with_body(
            "Content-Type: text/html",
            b'<title>x</title><style>p{}</style><p title="a>b">Sch&ouml;ne <b>Rech</b>nung<br>anbei</p>',
        ),
        b"\n" + CLEAN,
        CLEAN.replace(b"charset=utf-8", b"charset=x-unheard-of"),
        CLEAN.replace(b"charset=utf-8", b"charset=us-ascii"),
        CLEAN.replace(b"; charset=utf-8", b""),
        with_body("Content-Type: text/plain", "Schöne Rechnung\nanbei".encode("latin-1")),
        with_body("Content-Type: text/plain; charset=unknown-8bit", "Schöne Rechnung\nanbei".encode("latin-1")),
        with_body("Content-Type: text/plain; charset=utf-8; format=flowed", "Schöne \nRechnung\n anbei".encode()),
        multipart(
            "mixed",
            "Content-Type: text/plain\nContent-Disposition: attachment\n\nNo \nbody",
            "Content-Type: text/plain; format=Flowed; DelSp=yes\n\nSchöne Rech \r\nnung\nanbei",
        ),
        multipart(
            "alternative", "Content-Type: text/plain\n\n ", "Content-Type: text/html\n\nSch&ouml;ne Rechnung<p>anbei"
        ),
    ],
)
def test_the_same_message_saved_another_way_reads_the_same(raw):
    assert parse_message(raw) == parse_message(CLEAN)
    assert parse_message(raw).text == "Schöne Rechnung\nanbei"


@pytest.mark.parametrize(
    ("header", "sender"),
    [
        ("Doe, Jo <Jo@Firm.example>", "jo@firm.example"),
        ("jo@firm.example (Jo)", "jo@firm.example"),
        ('"mum@home.example" <crook@far.example>', "crook@far.example"),
        ("mum@home.example <crook@far.example>", "crook@far.example"),
        ("Mailer Daemon", ""),
        ('<"x mum@home.example"@far.example>', '"x mum@home.example"@far.example'),
        ("Jo(the \\) boss) <jo(work)@firm.example(main)>", "jo@firm.example"),
        ("Jo <jo@firm (old) . example>", "jo@firm.example"),
        ("jo@firm.example al@firm.example", "jo@firm.example"),
        ("<@relay.example:jo@firm.example>", "jo@firm.example"),
        ("jo@xn--bcher-kva.example", "jo@bücher.example"),
        ("jo@BU\u0308CHER.example", "jo@bücher.example"),
    ],
)
def test_the_sender_is_the_address_and_never_the_display_name(header, sender):
    assert parse_message(compose(header)).sender == sender


def test_recipients_come_from_groups_broken_lists_and_the_delivery_header():
    raw = compose(to="team: a@x.example, b@x.example;", Cc="bob, c@x.example", Delivered_To="me+shop@home.example")
    assert parse_message(raw).recipients == ("a@x.example", "b@x.example", "c@x.example", "me+shop@home.example")


def test_a_message_forwarded_as_an_attachment_is_read_unless_it_is_encrypted():
    def forwarding(text):
        return multipart("mixed", "\nSee below.", f"Content-Type: message/rfc822\n\n{compose(text=text).decode()}")

    assert parse_message(forwarding("The berth is free.")).text.endswith("The berth is free.")
    secret = parse_message(forwarding("-----BEGIN PGP MESSAGE-----\n\nsecret"))
    assert secret.text.startswith("See below.")
    assert "secret" not in secret.text


def test_flowed_text_keeps_its_signature_and_quotes_apart():
    raw = with_body("Content-Type: text/plain; format=flowed", b"> one \n> two\nthree\n-- \nJo")
    assert parse_message(raw).text == "> one two\nthree\n-- \nJo"


def test_a_broken_body_leaves_the_headers():
    message = parse_message(with_body("Content-Transfer-Encoding: base64", b"!!not=base64"))
    assert (message.sender, message.subject, message.text) == ("joerg@shop.example", "Grüße", "")
    assert message.body_unreadable


@pytest.mark.parametrize(
    "raw",
    [
        multipart(
            "encrypted",
            "Content-Type: application/pgp-encrypted\n\nVersion: 1",
            'Content-Type: application/octet-stream; name="secret.asc"\n\nsecret',
        ),
        with_body('Content-Type: application/pkcs7-mime; smime-type=enveloped-data; name="secret.p7m"', b"secret"),
        with_body("MIME-Version: 1.0", b"-----BEGIN PGP MESSAGE-----\n\nsecret\n-----END PGP MESSAGE-----"),
    ],
)
def test_encrypted_content_is_not_read(raw):
    message = parse_message(raw)
    assert message.encrypted
    assert "secret" not in repr(message)


@pytest.mark.parametrize("date", ["soon", "Mon, 1 Jan 99999 00:00:00 +0000", None])
def test_an_impossible_date_is_no_date(date):
    assert parse_message(compose(Date=date)).date is None


@pytest.mark.parametrize("raw", [b"", b"Dear Jo,\nhello", b"\x89PNG\r\n\x1a\n\0\0", b" indented: line\n\n"])
def test_what_is_not_mail_is_refused(raw):
    with pytest.raises(MailMindError) as refusal:
        parse_message(raw)
    assert refusal.value.code == Code.NOT_MAIL


def test_a_huge_message_keeps_its_text_and_attachment_name():
    attachment = "Content-Type: video/mp4; name=film.mp4\nContent-Transfer-Encoding: base64\n\n"
    message = parse_message(multipart("mixed", "\nWatch this", attachment + "QUFB" * 500_000))
    assert (message.text, message.attachments) == ("Watch this", ("film.mp4",))


def test_recipients_are_cut_at_the_limit():
    raw = compose(to=", ".join(f"p{n}@crowd.example" for n in range(5000)))
    assert len(parse_message(raw).recipients) == MAX_RECIPIENTS


@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), st.binary(max_size=8)), max_size=10))
def test_a_mangled_message_is_read_or_refused(insertions):
    raw = CLEAN
    for position, junk in insertions:
        raw = raw[:position] + junk + raw[position:]
    with contextlib.suppress(MailMindError):
        (features,) = extract_features([parse_message(raw)])
        assert features.terms.tolist() == sorted(set(features.terms.tolist()))
