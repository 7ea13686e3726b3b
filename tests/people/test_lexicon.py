import numpy as np
import pytest

from mailmind.assistant import Assistant
from mailmind.errors import MailMindError
from mailmind.mail.features import count_own_words, own_terms
from mailmind.mail.message import parse_message
from mailmind.people.classes import BUILT_IN, Classes
from mailmind.people.labelled import Labelled, trained, training_size
from mailmind.people.lexicon import Bag, Lexicon, OwnWords
from tests.support.mail import compose


def lexicon_of(*messages):
    return Lexicon(Classes(), OwnWords(trained=trained({}, messages)))


def best(lexicon, raw_sum=False, **words):
    shares = lexicon.score(Bag(own_terms(list(words)), np.array(list(words.values()))), raw_sum)
    assert shares.sum(axis=1) == pytest.approx([1, 1])
    return [lexicon.ranked(side)[0] for side in shares]


def test_there_are_the_posts_classes_and_eight_more():
    assert len(BUILT_IN) == 29 + 8


@pytest.mark.parametrize(
    ("messages", "percent", "size"), [(10_278, 88, 9045), (10, 85, 9), (100, 95, 95), (50, 57, 29)]
)
def test_half_a_message_goes_to_training(messages, percent, size):
    assert training_size(messages, percent) == size


def test_each_repeat_counts_for_each_label_and_in_part_for_what_it_implies():
    words = count_own_words(parse_message(compose(subject="Zorp", text="zorp zorp\n> zorp")))
    lexicon = lexicon_of(Labelled(words, (["Mother"], ["Son", "Daughter"])))
    sender, recipient = (
        {id_: count for id_, count in zip(BUILT_IN, side.tolist(), strict=True) if count}
        for side in lexicon.counts(own_terms(["zorp"]))[0]
    )
    assert sender == {"Mother": 3, "Parent": 1.5, "Family": 0.75}
    assert recipient == {"Son": 3, "Daughter": 3, "Child": 3, "Family": 1.5}


def test_common_words_elect_the_largest_class_only_in_the_raw_sum():
    lexicon = lexicon_of(
        Labelled({"zib": 900, "zonk": 100}, (["Colleague"], ["Colleague"])),
        Labelled({"zib": 90, "zorp": 10}, (["Friend"], ["Friend"])),
    )
    assert best(lexicon, raw_sum=True, zib=2, zorp=1)[0] == ("Colleague", pytest.approx(1800 / 1990))
    assert best(lexicon, zib=2, zorp=1)[0][0] == "Friend"
    assert best(lexicon, zorp=2)[0][1] > best(lexicon, zorp=1)[0][1]


def test_training_one_class_leaves_the_others():
    first = trained({}, [Labelled({"zib": 1}, (["Friend"], [])), Labelled({"zib": 2}, (["Aunt"], []))])
    assert trained(first, [Labelled({"zib": 5}, (["Aunt"], []))])["zib"] == ({"Friend": 1, "Aunt": 5}, {})


def test_edits_and_training_survive_export_and_import():
    words, other = Assistant(None).words, Assistant(None).words
    words.train([Labelled({"zorp": 4, "007": 1}, (["Mother"], ["Child"]))])
    words.edit("Dude", 0, "Friend", 0)
    words.edit("=cmd()", 1, "Aunt", 2.5)
    exported = words.export()
    assert not any(line[0] in "=+-@" for line in exported.splitlines())
    other.import_("file", exported.encode())
    for word in ("zorp", "007", "dude", "=cmd()", "hello:mum"):
        assert other.look_up(word) == words.look_up(word)
    assert other.export() == exported
    words.reset("dude")
    assert words.look_up("dude") == Assistant(None).words.look_up("dude") != other.look_up("dude")


@pytest.mark.parametrize("row", ["zorp;sender;1,234", "zorp;sender;-1", "zorp;sender;nan", "zorp;left;1", ";sender;1"])
def test_an_unclear_lexicon_is_refused_by_its_line_and_changes_nothing(row):
    words = Assistant(None).words
    before = words.export()
    with pytest.raises(MailMindError, match="line 3"):
        words.import_("file", f"word;side;Friend\nzib;sender;0,5\n{row}".encode())
    assert words.export() == before
