"""French and Japanese are each one file of words. The letters here are model-written."""

import pytest

from mailmind.languages import languages
from mailmind.mail.words import find_words
from tests.support.people import exchange

FRENCH = [
    ("À dimanche.\n\nBises, Maman", "Coucou Maman,\nà dimanche.", "Mother", "Family"),
    ("Ma chérie, tu passes à la crèche ce soir ?", "Oui mon amour.", "Spouse", "Family"),
    ("Salut mec, apéro avec les potes ce soir ?", "Ouais, partant pour une bière, mdr", "Friend", "Friend"),
    ("Madame,\nveuillez trouver notre devis.", "Monsieur,\nmerci pour le devis et la facture.", "Business", "Business"),
]
JAPANESE = [
    ("野菜を送りました。\n\n母より", "お母さんへ\n届きました。", "Mother", "Family"),
    ("日曜に行きます。", "待っています。\n\nおばあちゃんより", "Grandchild", "Family"),
    ("久しぶり！今度飲みに行こうぜ。", "マジで？いいじゃん、居酒屋で。", "Friend", "Friend"),
    ("お世話になっております。弊社の見積書です。", "お世話になります。御社に伺います。", "Business", "Business"),
]


@pytest.mark.parametrize(("theirs", "mine", "label", "tag"), FRENCH + JAPANESE)
def test_the_words_tell_what_someone_is(mailbox, theirs, mine, label, tag):
    person = exchange(mailbox, "Sam <sam@far.example>", theirs, mine, times=4)
    assert (person.label, person.tag) == (label, tag)


@pytest.mark.parametrize(
    "text",
    [
        "Comment va ta maman ? Bonjour à ton père",
        "Regarde :\n\nLe 1 févr. 2026 à 10:00, Jo a écrit :\nCoucou Maman,\nTon fils",
        "お母さんはお元気ですか。",
        "転送します。\n\n差出人: x\n\nお母さんへ\n\n娘より",
    ],
)
def test_kin_words_about_others_make_no_relative(mailbox, text):
    assert exchange(mailbox, "Sam <sam@far.example>", text, "OK.").tag != "Family"


def test_each_listed_word_is_one_that_mail_is_split_into():
    """Japanese is read in pairs of characters, so a longer word would never be met."""
    lists = [entry for language in languages() for entry in language.get("words", ())]
    words = {word for entry in lists for strength in entry.keys() - {"writers"} for word in entry[strength].split()}
    plain = [word for word in words if ":" not in word and "_" not in word]
    assert [word for word in plain if len(find_words([word]).hashes) != 1] == []
