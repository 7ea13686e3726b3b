"""`mailmind explain` finds the text that Thunderbird shows."""

import base64

import pytest

from tests.support.mail import compose
from tests.support.programs import Host, mailmind_json

SHOWN = "The slipway opens on Friday"
PLAIN, HTML = f"Content-Type: text/plain\n\n{SHOWN}", f"Content-Type: text/html\n\n<p>{SHOWN}</p>"
PHOTO = "Content-Type: image/jpeg\nContent-Transfer-Encoding: base64\n\n" + base64.encodebytes(bytes(450_000)).decode()
INVITATION = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Work party\nDESCRIPTION:The slipway opens\n  on Friday\nEND:VEVENT"


def nested(kind, *parts):
    body = "".join(f"--{kind}\n{part}\n" for part in parts)
    return f"Content-Type: multipart/{kind}; boundary={kind}\n\n{body}--{kind}--"


def mail(body, subject=b"Hello"):
    return b"From: kim@club.example\nSubject: %s\n%s\n" % (subject, body if isinstance(body, bytes) else body.encode())


BODIES = {
    "a stub beside the HTML": nested("alternative", "\nOpen this in your browser.", HTML),
    "HTML before a list's footer": nested("mixed", HTML, "\nTo leave the list, write to us."),
    "an invitation": f"Content-Type: text/calendar; method=REQUEST\n\n{INVITATION}",
    "a mention of PGP": f"\n{SHOWN}. Mail that begins with -----BEGIN PGP MESSAGE----- is private.",
    "a semicolon after the encoding": "Content-Transfer-Encoding: base64;\n\n"
    + base64.b64encode(SHOWN.encode()).decode(),
    "a photo first": nested("mixed", PHOTO, PLAIN),
    "a style sheet first": f"Content-Type: text/html\n\n<style>{'p { margin: 0 } ' * 40_000}</style>{SHOWN}",
    "an inline picture first": f'Content-Type: text/html\n\n<img src="data:image/png;base64,{"A" * 600_000}">{SHOWN}',
    "hidden filler first": f'Content-Type: text/html\n\n<div style="display:none">{"x " * 50_000}</div>{SHOWN}',
    "related parts in an alternative": nested("alternative", "\nNo HTML?", nested("related", HTML, PHOTO)),
    "a signed message": nested("signed", PLAIN, "Content-Type: application/pgp-signature\n\nxyz"),
}
CHARSETS = {
    "cp932": ("cp932", "①請求書を送ります"),
    "shift_jis": ("cp932", "①請求書を送ります"),
    "gb2312": ("gbk", "發票已經寄出"),
    "ks_c_5601-1987": ("cp949", "똠방각하 청구서"),
    "iso-8859-1": ("cp1252", "„Zehn €“"),
}
SUBJECTS = {
    b"Re:=?utf-8?q?Gr=C3=BC=C3=9Fe?=, bis bald": "Re:Grüße, bis bald",
    b"=?iso-8859-1?q?Gro\xdfe_Pl=E4ne?=": "Große Pläne",
    b"=?utf-8?b?R3LD?= =?utf-8?b?vMOfZQ==?=": "Grüße",
    b"=?utf-8*de?q?K=C3=A4se?=": "Käse",
}


def explained(directory, raws):
    files = [directory / f"{number}.eml" for number in range(len(raws))]
    for file, raw in zip(files, raws, strict=True):
        file.write_bytes(raw)
    return [mailmind_json("explain", file)[0] for file in files]


@pytest.mark.parametrize("name", BODIES)
def test_the_text_is_the_one_that_is_shown(tmp_path, name):
    assert SHOWN in explained(tmp_path, [mail(BODIES[name])])[0]["text"]


@pytest.mark.parametrize("label", CHARSETS)
def test_a_charset_means_what_it_means_to_thunderbird(tmp_path, label):
    codec, text = CHARSETS[label]
    raw = mail(f"Content-Type: text/plain; charset={label}\n\n{text}".encode(codec))
    assert explained(tmp_path, [raw])[0]["text"] == text


@pytest.mark.parametrize("written", SUBJECTS)
def test_a_subject_with_a_slip_reads_as_it_was_meant(tmp_path, written):
    assert explained(tmp_path, [mail(PLAIN, written)])[0]["subject"] == SUBJECTS[written]


def test_the_port_takes_enough_of_a_message_to_reach_its_text():
    with Host() as host:
        limit = host.ask("hello", protocol=1, profile="test")["max_message_bytes"]
        host.ask("set_folders", folders=[{"key": path, "path": path} for path in ("Boats", "Choir")])
        host.teach("Boats", [compose("a@one.example", "One", SHOWN)])
        host.teach("Choir", [compose("b@two.example", "Two", "We sing carols.")])
        assert host.suggest(mail(BODIES["a style sheet first"])[:limit])[0]["path"] == "Boats"


def test_a_huge_header_is_cut_before_it_is_decoded(tmp_path):
    """Decoded first, it would shrink to its last word."""
    subject = b"Start " + b"=?utf-8?q??= " * 40_000 + b"end"
    read = explained(tmp_path, [mail(PLAIN, subject)])[0]
    assert (read["subject"][:5], "end" in read["subject"], read["text"]) == ("Start", False, SHOWN)
