import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailmind.mail.address import split_address
from mailmind.mail.features import extract_features, spell_terms
from mailmind.mail.message import parse_message
from mailmind.mail.terms import (
    Kind,
    kind_of,
)
from mailmind.mail.words import find_words
from tests.support.mail import compose


def terms(kind, **fields):
    (features,) = extract_features([parse_message(compose(**fields))])
    return {term for term in features.terms.tolist() if kind_of(term) == kind}


def words(text):
    found = find_words([text])
    return sorted(found.folded[start:end] for start, end in zip(found.starts, found.ends, strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Große STRASSE, a_b x2", ["grosse", "strasse", "x2"]),
        (unicodedata.normalize("NFD", "Café"), ["café"]),
        ("Счёт नमस्ते", ["счёт", "नमस्ते"]),
        ("請求書 ok", ["ok", "求書", "請求"]),
        ("🎉️🎉 " + "a" * 31, []),
    ],
)
def test_words_of_any_script(text, expected):
    assert words(text) == expected


@given(st.lists(st.text(max_size=30), min_size=1, max_size=5))
def test_a_word_hashes_the_same_wherever_it_stands(texts):
    together = find_words(texts)
    for number, text in enumerate(texts):
        assert together.hashes[together.text_numbers == number].tolist() == find_words([text]).hashes.tolist()


def test_a_batch_gives_what_single_messages_do(sample):
    messages = [parse_message(raw) for raw in sample["Inbox"]]
    alone = [extract_features([message])[0].terms.tolist() for message in messages]
    assert [features.terms.tolist() for features in extract_features(messages)] == alone


@pytest.mark.parametrize(
    "reply",
    [
        "Re: [dev] Plan",
        "[dev] RE: Plan",
        "AW: WG: [dev] plan",
        "Re[2]: [dev] Plan",
        "回复：[dev] Plan",
        "TR : [dev] Plan",
    ],
)
def test_reply_prefixes_do_not_change_the_topic(reply):
    assert terms(Kind.TOPIC, subject=reply) == terms(Kind.TOPIC, subject="[dev] Plan")
    assert terms(Kind.TOPIC, subject=reply) != terms(Kind.TOPIC, subject="[ops] Plan")


def test_reference_numbers_stay_whole():
    spelled = spell_terms(
        parse_message(compose(subject="Az. 12 O 345/26.", text="See 1:26-CV-01234 and #4711, not 7."))
    )
    numbers = {word for term, word in spelled.items() if kind_of(term) == Kind.NUMBER}
    assert numbers == {"12 O 345/26", "1:26-CV-01234", "4711"}


def test_a_senders_tag_is_ignored():
    assert terms(Kind.SENDER, sender="bot+a1@ci.example") == terms(Kind.SENDER, sender="bot+b2@ci.example")


@pytest.mark.parametrize(
    ("address", "parts"),
    [
        ("jo@mail.lab.shop.co.uk", ("jo", "mail.lab", "shop", "co.uk")),
        ("jo@shop.de", ("jo", "", "shop", "de")),
        ("jo@mx.bücher.example", ("jo", "mx", "bücher", "example")),
        ("root", ("root", "", "", "")),
        ("", ("", "", "", "")),
    ],
)
def test_an_address_has_four_parts(address, parts):
    assert split_address(address) == parts
